"""An ant's program as a state machine, spliced together from its parents' machines.

Only leaves take time, and which leaf comes next depends on nothing but the last one and on whether
there is food ahead. So a machine has a row for the start of the program and one for each leaf, in
prefix order, and a row holds two steps: without food ahead, and with it. A step is the row of the
next leaf, shifted left, plus that leaf's action; step 0 means that the program has ended.
"""

from typing import NamedTuple

import numpy as np

from gp_problems.compiled.arena import FUNCTIONS, MAX_ARITY, TERMINALS, child, count
from gp_problems.compiled.jit import inline, kernel

IF_FOOD_AHEAD = 0  # the first function of Ant.primitive_set
ACTION_BITS = 2  # an action is its terminal's node: 1 left, 2 right, 3 move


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


@inline
def _first_step(nodes: np.ndarray, node: int, row: int, food_ahead: bool) -> int:
    """The step into a subtree whose first leaf has that row."""
    while count(nodes, node, FUNCTIONS):
        slot = (nodes[node].primitive == IF_FOOD_AHEAD) & (not food_ahead)
        row += slot * count(nodes, child(nodes, node, 0), TERMINALS)
        node = child(nodes, node, int(slot))
    return (row << ACTION_BITS) + node


@inline
def _first_steps(nodes: np.ndarray, node: int, row: int) -> tuple[int, int]:
    return _first_step(nodes, node, row, False), _first_step(nodes, node, row, True)


@kernel
def build(nodes: np.ndarray, roots: np.ndarray, machines: Machines, stack: np.ndarray) -> None:
    """Wire up generation 0. The stack holds subtrees: node, first row, and the two steps after."""
    for ant in range(len(roots)):
        steps = machines.steps[2 * machines.starts[ant] :]
        steps[0], steps[1] = _first_steps(nodes, roots[ant], 1)
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = roots[ant], 1, 0, 0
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
                    if slot and nodes[node].primitive != IF_FOOD_AHEAD:
                        after = _first_steps(nodes, branch, row)


@kernel
def splice(
    nodes: np.ndarray,
    births: np.ndarray,
    parents: Machines,
    children: Machines,
    to_walk: np.ndarray,
) -> int:
    """Make each child's machine, and list in `to_walk` those that may walk unlike their parent.

    A child behaves as its parent does until it reaches the graft. If the parent never executed the
    subtree that was cut out, the child never does reach it. Returns the length of the list.
    """
    listed = 0
    for ant in range(len(births)):
        birth = births[ant]
        old = parents.starts[birth.parent]
        new = children.starts[ant]
        cut_row = 1 + birth.leaves_before_cut
        cut_stop = cut_row + count(nodes, birth.cut, TERMINALS)
        graft_rows = count(nodes, birth.graft, TERMINALS)
        growth = cut_row + graft_rows - cut_stop
        rows = parents.starts[birth.parent + 1] - old

        old_steps, new_steps = parents.steps[2 * old :], children.steps[2 * new :]
        entry = _first_steps(nodes, birth.graft, cut_row)
        _renumber(old_steps[: 2 * cut_row], new_steps, cut_row, cut_stop, growth, entry)
        # A subtree's last leaf always leaves it, so that row shows where the graft must lead.
        last = 2 * (cut_stop - 1)
        onward = new_steps[last + 2 * growth :]
        _renumber(old_steps[last : 2 * rows], onward, cut_row, cut_stop, growth, entry)
        graft_row = 1 + birth.leaves_before_graft
        graft = parents.steps[2 * (parents.starts[birth.donor] + graft_row) :][: 2 * graft_rows]
        _transplant(graft, new_steps[2 * cut_row :], graft_row, cut_row, (onward[0], onward[1]))

        was_executed, executed = parents.executed[old : old + rows], children.executed[new:]
        if birth.cut == birth.graft:
            _copy(was_executed, executed)
        elif _any(was_executed[cut_row:cut_stop]):
            to_walk[listed] = ant
            listed += 1
        else:
            _copy(was_executed[:cut_row], executed)
            _copy(was_executed[cut_stop:], executed[cut_stop + growth :])
    return listed


@inline
def _renumber(
    old: np.ndarray,
    new: np.ndarray,
    cut_row: int,
    cut_stop: int,
    growth: int,
    entry: tuple[int, int],
) -> None:
    """Copy steps from outside the cut. Those into it enter the graft, and those past it shift."""
    into, past = np.uint32(cut_row << ACTION_BITS), np.uint32(cut_stop << ACTION_BITS)
    for i in range(len(old)):
        step = old[i]
        entering = np.uint32(entry[1] if i & 1 else entry[0])
        shifted = np.uint32(step + (growth << ACTION_BITS))
        new[i] = step if step < into else entering if step < past else shifted


@inline
def _transplant(
    old: np.ndarray, new: np.ndarray, old_row: int, new_row: int, onward: tuple[int, int]
) -> None:
    """Copy the graft's steps. Those within it shift, and those that leave it lead `onward`."""
    past = np.uint32((old_row + len(old) // 2) << ACTION_BITS)
    for i in range(len(old)):
        step = old[i]
        leaving = np.uint32(onward[1] if i & 1 else onward[0])
        shifted = np.uint32(step + ((new_row - old_row) << ACTION_BITS))
        new[i] = shifted if (step != 0) & (step < past) else leaving


@inline
def _copy(source: np.ndarray, destination: np.ndarray) -> None:
    for i in range(len(source)):
        destination[i] = source[i]


@inline
def _any(flags: np.ndarray) -> bool:
    found = False
    for i in range(len(flags)):
        found |= flags[i]
    return found
