"""A machine that equals an earlier one of the run, its match, takes its error and need not walk."""

import numpy as np

from gp_problems.compiled.ant_machines import ERROR, LINKS, NO_MACHINE, rows_of
from gp_problems.compiled.ant_vectors import WIDTH, bits, indices, load, total
from gp_problems.compiled.jit import inline, kernel, unsigned


@kernel
def find_matches(
    pool: np.ndarray, by_hash: np.ndarray, new: np.ndarray, matches: np.ndarray, to_walk: np.ndarray
) -> int:
    """Give each new machine a match: itself, if none is found. List those, and return their number.

    `by_hash` holds the latest machine that had each hash. Earlier machines are seldom in the
    processor's cache, and the short second loop lets it fetch many of them at once.
    """
    slots = to_walk  # which is free until the last loop
    for i, machine in enumerate(new):
        slots[i] = _hash(pool, machine) & (len(by_hash) - 1)
    for i, machine in enumerate(new):
        earlier, by_hash[slots[i]] = by_hash[slots[i]], machine
        matches[i] = earlier * (rows_of(pool, earlier) == rows_of(pool, machine))
    listed = 0
    for i, machine in enumerate(new):
        if matches[i] == NO_MACHINE or not _same_links(pool, machine, matches[i]):
            matches[i] = to_walk[unsigned(listed)] = machine
            listed += 1
    return listed


@kernel
def hand_out_errors(
    pool: np.ndarray, new: np.ndarray, matches: np.ndarray, machines: np.ndarray, errors: np.ndarray
) -> None:
    """From matches to the new machines, and from machines to the ants that have them."""
    for i, machine in enumerate(new):
        pool[unsigned(machine + ERROR)] = pool[unsigned(matches[i] + ERROR)]
    for ant, machine in enumerate(machines):
        errors[ant] = pool[unsigned(machine + ERROR)]


@inline
def _hash(pool: np.ndarray, machine: int) -> int:
    length, sums = 2 * rows_of(pool, machine), indices()
    for i in range(0, length, WIDTH):
        places = indices() + i
        mixed = (load(pool, machine + LINKS + i) + (places << 12)) * 0x9E3779B1
        sums = sums + mixed * (mixed >> 15) * (places < length)
    return int(np.int64(total(sums))) >> 8


@inline
def _same_links(pool: np.ndarray, first: int, second: int) -> bool:
    length, differences = 2 * rows_of(pool, first), 0
    for i in range(0, length, WIDTH):
        differs = load(pool, first + LINKS + i) != load(pool, second + LINKS + i)
        differences |= bits(differs & (indices() + i < length))
    return differences == 0
