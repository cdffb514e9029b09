"""A machine that equals an earlier one of the run, its match, takes its error and need not walk."""

import numpy as np

from gp_problems.compiled.ant_machines import ERROR, LINKS, NO_MACHINE, rows_of
from gp_problems.compiled.ant_vectors import WIDTH, bits, indices, load, total
from gp_problems.compiled.ant_walks import Lanes, walk_all
from gp_problems.compiled.jit import inline, kernel, unsigned


@kernel
def find_errors(
    pool: np.ndarray, by_hash: np.ndarray, lists: np.ndarray, added: int, lanes: Lanes
) -> int:
    """Fill in the errors of the `added` machines in the first list. Returns how many have walked.

    `by_hash` holds the latest machine that had each hash. Earlier machines are seldom in the
    processor's cache, and the short second loop lets it fetch many of them at once.
    """
    new, matches, to_walk, walkers = lists[0], lists[1], lists[2], 0
    for i in range(added):
        matches[i] = _hash(pool, new[i]) & (len(by_hash) - 1)
    for i in range(added):
        earlier, by_hash[matches[i]] = by_hash[matches[i]], new[i]
        matches[i] = earlier * (rows_of(pool, earlier) == rows_of(pool, new[i]))
    for i in range(added):
        if matches[i] == NO_MACHINE or not _same_links(pool, new[i], matches[i]):
            matches[i] = to_walk[unsigned(walkers)] = new[i]
            walkers += 1
    walk_all(pool, to_walk[:walkers], lanes)
    for i in range(added):
        pool[unsigned(new[i] + ERROR)] = pool[unsigned(matches[i] + ERROR)]
    return walkers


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
