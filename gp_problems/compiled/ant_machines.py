"""An ant's program as a state machine, spliced together from its parents' machines.

Only leaves take time, and which leaf comes next depends on nothing but the last one and on whether
there is food ahead. So a machine has a row for the start of the program and one for each leaf, in
prefix order, and a row holds two steps: without food ahead, and with it. A step is the row of the
next leaf, shifted left, plus that leaf's action; step 0 means that the program has ended.
"""

from typing import NamedTuple

import numpy as np

from gp_problems.compiled.arena import FUNCTIONS, MAX_ARITY, TERMINALS, child, count
from gp_problems.compiled.brood import NO_DONOR
from gp_problems.compiled.jit import inline, kernel

ACTION_BITS = 2
LEFT, MOVE, RIGHT = range(3)
ACTION_OF_NODE = np.array([0, LEFT, RIGHT, MOVE])  # the terminals are nodes 1 to 3

# Loops over machines run on to a multiple of this, so that they are all vector instructions. They
# go from front to back, and what spills over one part is overwritten by the next.
PADDING = 64


class Machines(NamedTuple):
    """The machines of one population, back to back."""

    starts: np.ndarray  # each machine's first row, and then the number of rows
    steps: np.ndarray  # two for each row
    executed: np.ndarray  # for each row, whether the ant's walk reached it


@kernel
def lay_out(nodes: np.ndarray, roots: np.ndarray, starts: np.ndarray) -> int:
    for ant in range(len(roots)):
        starts[ant + 1] = starts[ant] + 1 + count(nodes, roots[ant], TERMINALS)
    return starts[-1]


@kernel
def lay_out_children(
    nodes: np.ndarray, births: np.ndarray, old_starts: np.ndarray, starts: np.ndarray
) -> int:
    for ant, birth in enumerate(births):
        rows = old_starts[birth.parent + 1] - old_starts[birth.parent]
        growth = count(nodes, birth.graft, TERMINALS) - count(nodes, birth.cut, TERMINALS)
        starts[ant + 1] = starts[ant] + rows + growth
    return starts[-1]


@inline
def _first_step(nodes: np.ndarray, sensor: int, node: int, row: int, food_ahead: bool) -> int:
    """The step into a subtree whose first leaf has that row."""
    while count(nodes, node, FUNCTIONS):
        slot = (nodes[node].primitive == sensor) & (not food_ahead)
        row += slot * count(nodes, child(nodes, node, 0), TERMINALS)
        node = child(nodes, node, int(slot))
    return (row << ACTION_BITS) + ACTION_OF_NODE[node]


@inline
def _first_steps(nodes: np.ndarray, sensor: int, node: int, row: int) -> tuple[int, int]:
    return _first_step(nodes, sensor, node, row, False), _first_step(nodes, sensor, node, row, True)


@kernel
def build(
    nodes: np.ndarray, sensor: int, roots: np.ndarray, machines: Machines, stack: np.ndarray
) -> None:
    """Wire up generation 0. `sensor` is the number of the primitive `if_food_ahead`."""
    for ant in range(len(roots)):
        steps = machines.steps[2 * machines.starts[ant] :]
        steps[0], steps[1] = _first_steps(nodes, sensor, roots[ant], 1)
        _wire(nodes, sensor, roots[ant], np.int64(1), (np.uint32(0), np.uint32(0)), steps, stack)


@kernel
def _wire(
    nodes: np.ndarray,
    sensor: int,
    root: int,
    first_row: int,
    onward: tuple[np.uint32, np.uint32],
    steps: np.ndarray,
    stack: np.ndarray,
) -> None:
    """Fill in a subtree's rows. The stack holds subtrees: node, first row, and two steps after."""
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = root, first_row, onward[0], onward[1]
    waiting = 1
    while waiting:
        waiting -= 1
        node, row = stack[waiting, 0], stack[waiting, 1]
        after = stack[waiting, 2], stack[waiting, 3]
        if not count(nodes, node, FUNCTIONS):
            steps[2 * row], steps[2 * row + 1] = after
            continue
        row += count(nodes, node, TERMINALS)
        for slot in range(MAX_ARITY - 1, -1, -1):
            branch = child(nodes, node, slot)
            if branch:
                row -= count(nodes, branch, TERMINALS)
                stack[waiting, 0], stack[waiting, 1] = branch, row
                stack[waiting, 2], stack[waiting, 3] = after
                waiting += 1
                if slot and nodes[node].primitive != sensor:
                    after = _first_steps(nodes, sensor, branch, row)


class Cut(NamedTuple):
    """The rows that a graft replaces, how many more it has, and the two steps into it."""

    start: int
    stop: int
    growth: int
    entry: tuple[int, int]


@kernel
def splice(
    nodes: np.ndarray,
    sensor: int,
    births: np.ndarray,
    parents: Machines,
    children: Machines,
    to_walk: np.ndarray,
    stack: np.ndarray,
) -> int:
    """Make each child's machine, and list in `to_walk` those that may walk unlike their parent.

    A child behaves as its parent does until it reaches the graft. If the parent never executed the
    subtree that was cut out, the child never does reach it. Returns the length of the list.
    """
    listed = 0
    for ant in range(len(births)):
        birth = births[ant]
        old, new = parents.starts[birth.parent], children.starts[ant]
        rows = parents.starts[birth.parent + 1] - old
        old_steps, steps = parents.steps[2 * old :], children.steps[2 * new :]
        was_executed, executed = parents.executed[old:], children.executed[new:]
        if birth.cut == birth.graft:
            _copy(old_steps, steps, 2 * rows)
            _copy(was_executed, executed, rows)
            continue

        start = 1 + birth.leaves_before_cut
        stop = start + count(nodes, birth.cut, TERMINALS)
        graft_stop = start + count(nodes, birth.graft, TERMINALS)
        cut = Cut(start, stop, graft_stop - stop, _first_steps(nodes, sensor, birth.graft, start))
        # A subtree's last leaf always leaves it, so that row shows where the graft must lead.
        last = 2 * (stop - 1)
        onward = _around(cut, old_steps[last], 0), _around(cut, old_steps[last + 1], 1)
        _copy_around(cut, old_steps, steps, start)
        if birth.donor == NO_DONOR:
            _wire(nodes, sensor, birth.graft, start, onward, steps, stack)
        else:
            graft_row = 1 + birth.leaves_before_graft
            graft = parents.steps[2 * (parents.starts[birth.donor] + graft_row) :]
            _transplant(cut, graft, steps[2 * start :], graft_row, onward)
        _copy_around(cut, old_steps[2 * stop :], steps[2 * graft_stop :], rows - stop)

        if _any(was_executed[start:], stop - start):
            to_walk[listed] = ant
            listed += 1
        else:
            _copy(was_executed, executed, start)
            executed[start:graft_stop] = False
            _copy(was_executed[stop:], executed[graft_stop:], rows - stop)
    return listed


@inline
def _around(cut: Cut, step: int, food_ahead: int) -> np.uint32:
    """A step from outside the cut: one into it now enters the graft, and one past it shifts."""
    into, past = np.uint32(cut.start << ACTION_BITS), np.uint32(cut.stop << ACTION_BITS)
    entering = np.uint32(cut.entry[1] if food_ahead else cut.entry[0])
    shifted = np.uint32(step + (cut.growth << ACTION_BITS))
    return np.uint32(step) if step < into else entering if step < past else shifted


@inline
def _copy_around(cut: Cut, old: np.ndarray, new: np.ndarray, rows: int) -> None:
    for i in range(padded(2 * rows)):
        new[i] = _around(cut, old[i], i & 1)


@inline
def _transplant(
    cut: Cut, old: np.ndarray, new: np.ndarray, old_row: int, onward: tuple[np.uint32, np.uint32]
) -> None:
    """Copy the graft's steps. Those within it shift, and those that leave it lead `onward`."""
    rows = cut.stop + cut.growth - cut.start
    past = np.uint32((old_row + rows) << ACTION_BITS)
    for i in range(padded(2 * rows)):
        step = old[i]
        leaving = onward[1] if i & 1 else onward[0]
        shifted = np.uint32(step + ((cut.start - old_row) << ACTION_BITS))
        new[i] = shifted if (step != 0) & (step < past) else leaving


@inline
def padded(length: int) -> int:
    return (length + PADDING - 1) & -PADDING


@inline
def _copy(source: np.ndarray, destination: np.ndarray, length: int) -> None:
    for i in range(padded(length)):
        destination[i] = source[i]


@inline
def _any(flags: np.ndarray, length: int) -> bool:
    seen = 0
    while seen < length and not flags[seen]:
        seen += 1
    return seen < length
