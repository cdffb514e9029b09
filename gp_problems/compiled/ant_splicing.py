"""A child's machine is its parent's, with the rows of the cut replaced by those of the graft.

Whether a leaf can run depends only on its ancestors, so no other row comes or goes. A cut that has
no rows could never run, nor can the graft in its place: that child shares its parent's machine.
"""

from typing import NamedTuple, Self

import numpy as np

from gp_problems.compiled.ant_machines import ACTION_BITS, LINKS, ROWS
from gp_problems.compiled.ant_vectors import WIDTH, Vector, bits, indices, load, store, where
from gp_problems.compiled.ant_wiring import AFTER_GRAFT, BEFORE_GRAFT, FOOD, NO_FOOD, Wiring, wire
from gp_problems.compiled.arena import TERMINALS, count
from gp_problems.compiled.jit import count_ones, inline, kernel, unsigned

NO_ROOM = -1
EVEN_BITS = 0x5555_5555_5555_5555  # those of the links for no food ahead


class Ants(NamedTuple):
    """One generation: each ant's machine, and which leaves of its tree the rows stand for.

    A leaf's position is the number of leaves after it. The start's is the number of all leaves.
    """

    machines: np.ndarray
    starts: np.ndarray  # where each ant's positions begin, and then where the last one's end
    positions: np.ndarray  # one for each row

    @classmethod
    def of(cls, population: int) -> Self:
        machines, starts = np.zeros(population, np.uint32), np.zeros(population + 1, np.int64)
        return cls(machines, starts, np.zeros(2 * WIDTH, np.uint32))


@kernel
def splice(
    nodes: np.ndarray,
    births: np.ndarray,
    parents: Ants,
    children: Ants,
    wiring: Wiring,
    pool: np.ndarray,
    used: int,
    new_machines: np.ndarray,
) -> tuple[int, int]:
    """Fill in `children`, and list the machines that this adds to the pool.

    Returns the length of the list, or NO_ROOM, and how much of the pool is then in use.
    """
    added = 0
    for ant in range(len(births)):
        birth = births[ant]
        machine = int(np.int64(parents.machines[birth.parent]))
        old, new = parents.starts[birth.parent], children.starts[ant]
        rows = parents.starts[birth.parent + 1] - old
        cut_leaves = count(nodes, birth.cut, TERMINALS)
        graft_leaves = count(nodes, birth.graft, TERMINALS)
        most_rows = rows + graft_leaves + WIDTH
        if new + most_rows > len(children.positions) or used + LINKS + 2 * most_rows > len(pool):
            return NO_ROOM, 0

        # Find the cut's rows. Leaves before the cut will have `growth` more leaves after them.
        past_cut = np.int64(parents.positions[unsigned(old + rows - 1)]) - birth.leaves_before_cut
        in_cut, growth = past_cut - cut_leaves, graft_leaves - cut_leaves
        start = stop = 0
        for i in range(0, rows, WIDTH):
            positions, is_row = load(parents.positions, old + i), indices() + i < rows
            start += count_ones(bits(is_row & (positions < in_cut)))
            stop += count_ones(bits(is_row & (positions < past_cut)))
            positions = where(positions < past_cut, positions, positions + growth)
            store(children.positions, new + i, positions)

        if (start < stop) & (birth.graft != birth.cut):
            # Rows run backwards: first the leaves after the cut, then the graft, then those before.
            old_links, links = machine + LINKS, used + LINKS
            for i in range(0, 2 * start, WIDTH):
                store(pool, links + i, load(pool, old_links + i))
            # A subtree's last leaf always leaves it, so that row shows where the graft must lead.
            wiring.joints[AFTER_GRAFT, 0] = pool[unsigned(old_links + 2 * start)]
            wiring.joints[AFTER_GRAFT, 1] = pool[unsigned(old_links + 2 * start + 1)]
            earlier, length = old_links + 2 * stop, 2 * (rows - stop)
            graft = birth.graft, _ahead_on_entry(pool, earlier, length, start, stop), in_cut
            end = wire(wiring, nodes, graft, start, pool[links:], children.positions[new:])
            _redirect(pool, earlier, links + 2 * end, length, (start, stop, end), wiring.joints)
            for i in range(0, rows - stop, WIDTH):
                positions = load(parents.positions, old + stop + i)
                store(children.positions, new + end + i, positions + growth)
            machine, rows = used, rows - stop + end
            pool[unsigned(machine + ROWS)], new_machines[unsigned(added)] = rows, machine
            added, used = added + 1, links + 2 * rows
        children.machines[ant], children.starts[ant + 1] = machine, new + rows
    return added, used


@inline
def _ahead_on_entry(pool: np.ndarray, links: int, length: int, start: int, stop: int) -> int:
    """What may lie ahead when one of these links leads to a row from `start` to `stop`."""
    entering = 0
    for i in range(0, length, WIDTH):
        leads_in = _leads_to(load(pool, links + i), start, stop)
        entering |= bits(leads_in & (indices() + i < length))
    return NO_FOOD * (entering & EVEN_BITS != 0) + FOOD * (entering & ~EVEN_BITS != 0)


@inline
def _redirect(
    pool: np.ndarray, old: int, new: int, length: int, cut: tuple[int, int, int], joints: np.ndarray
) -> None:
    """Copy the links of the leaves before the cut, whose rows move from `stop` to `end`."""
    start, stop, end = cut
    into_graft = where(indices() & 1, joints[BEFORE_GRAFT, 1], joints[BEFORE_GRAFT, 0])
    for i in range(0, length, WIDTH):
        links = load(pool, old + i)
        moved = where(links < (stop << ACTION_BITS), links, links + ((end - stop) << ACTION_BITS))
        store(pool, new + i, where(_leads_to(links, start, stop), into_graft, moved))


@inline
def _leads_to(links: Vector, start: int, stop: int) -> Vector:
    """Actions count from 1, so link 0 leads to no row. Lower links wrap around to huge numbers."""
    return links - ((start << ACTION_BITS) + 1) < (stop - start) << ACTION_BITS
