"""Crossovers and mutations to copy. docs/your-operators.md says what they are given, and return.

success-rates run multiplexer --set crossover=examples.variation:size_fair --runs 100

Each also works without `@njit`, only more slowly.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.random import Generator

Pair = tuple[np.ndarray, np.ndarray]


def plain_crossover(first: Any, second: Any, rng: Generator) -> Pair:
    """The built-in crossover in plain NumPy, with other random numbers."""
    parts = []
    for tree in first, second:
        at_function = rng.random() < 0.9 and len(tree.nodes) > 1
        points = (tree.arities if at_function else tree.arities == 0).nonzero()[0]
        start = points[int(rng.random() * len(points))]
        end = start + tree.sizes[start]
        parts.append((tree.nodes[:start], tree.nodes[start:end], tree.nodes[end:]))
    (a, cut, b), (c, graft, d) = parts
    return np.concatenate((a, graft, b)), np.concatenate((c, cut, d))


@njit(cache=True)
def subtree_crossover(first: Any, second: Any, rng: Generator, functions: float = 0.9) -> Pair:
    """The same in Numba, with an option."""
    here, there = pick_point(first, rng, functions), pick_point(second, rng, functions)
    return grafted(first, here, second, there), grafted(second, there, first, here)


@njit(cache=True)
def uniform_points(first: Any, second: Any, rng: Generator) -> Pair:
    """Swap two subtrees, with the same chance for every node."""
    here, there = rng.integers(0, len(first.nodes)), rng.integers(0, len(second.nodes))
    return grafted(first, here, second, there), grafted(second, there, first, here)


@njit(cache=True)
def size_fair(first: Any, second: Any, rng: Generator) -> Pair:
    """Against bloat (Langdon 2000): on average, a graft is as large as what it replaces."""
    return fair_child(first, second, rng), fair_child(second, first, rng)


@njit(cache=True)
def point_mutation(tree: Any, arities: np.ndarray, rng: Generator) -> np.ndarray:
    """Give one node any primitive of the same arity, which may be the one that it has."""
    point, child = pick_point(tree, rng, 0.9), tree.nodes.copy()
    child[point] = any_of(np.flatnonzero(arities == tree.arities[point]), rng)
    return child


@njit(cache=True)
def hoist_mutation(tree: Any, arities: np.ndarray, rng: Generator) -> np.ndarray:
    """Against bloat: replace a subtree by one of its own subtrees."""
    point = pick_point(tree, rng, 0.9)
    return grafted(tree, point, tree, point + rng.integers(0, tree.sizes[point]))


@njit(cache=True)
def fair_child(tree: Any, donor: Any, rng: Generator) -> np.ndarray:
    while True:  # a terminal always finds its like
        cut = pick_point(tree, rng, 0.9)
        growth = donor.sizes - tree.sizes[cut]
        same, smaller = np.flatnonzero(growth == 0), np.flatnonzero(growth < 0)
        larger = np.flatnonzero((growth > 0) & (growth <= tree.sizes[cut] + 1))
        can_balance = len(smaller) > 0 and len(larger) > 0
        if len(same) and (not can_balance or rng.random() < 1 / tree.sizes[cut]):
            return grafted(tree, cut, donor, any_of(same, rng))
        if can_balance:
            loss, gain = -growth[smaller].mean(), growth[larger].mean()
            side = larger if rng.random() < loss / (loss + gain) else smaller
            return grafted(tree, cut, donor, any_of(side, rng))


@njit(cache=True)
def pick_point(tree: Any, rng: Generator, functions: float) -> int:
    """A function node with the chance `functions`, if there is one, and otherwise a terminal."""
    at_function = rng.random() < functions and len(tree.nodes) > 1
    while True:
        point = int(rng.random() * len(tree.nodes))
        if (tree.arities[point] > 0) == at_function:
            return point


@njit(cache=True)
def grafted(tree: Any, cut: int, donor: Any, graft: int) -> np.ndarray:
    """The tree's nodes, with the donor's subtree at `graft` in place of its own at `cut`."""
    before, after = tree.nodes[:cut], tree.nodes[cut + tree.sizes[cut] :]
    return np.concatenate((before, donor.nodes[graft : graft + donor.sizes[graft]], after))


@njit(cache=True)
def any_of(choices: np.ndarray, rng: Generator) -> int:
    return choices[rng.integers(0, len(choices))]
