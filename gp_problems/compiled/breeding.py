"""One generation from the last: the twin of `deap_engine.breed`."""

from typing import Any, NamedTuple

import numpy as np

from gp_problems.algorithm import MAX_INITIAL_DEPTH, MUTATION_DEPTH, Algorithm
from gp_problems.compiled.arena import Arena
from gp_problems.compiled.brood import BIRTH, Brood, build
from gp_problems.compiled.initialization import Grammar, largest_tree
from gp_problems.compiled.jit import kernel, unsigned
from gp_problems.compiled.selection import select
from gp_problems.compiled.twister import uniform
from gp_problems.compiled.variation import (
    POINT,
    Mutagen,
    crossover,
    find_points,
    mutation,
    record_births,
    reproduction,
)


class Rates(NamedTuple):
    crossover: float
    mutation: float


class Breeder:
    """Holds the present generation, as `brood`, and replaces it by the next in two steps."""

    def __init__(self, algorithm: Algorithm, grammar: Grammar, arena: Arena) -> None:
        self.algorithm, self.grammar, self.arena = algorithm, grammar, arena
        self.rates = Rates(algorithm.crossover_rate, algorithm.mutation_rate)
        size, arity = algorithm.population, int(grammar.arities.max())
        self.binary = arity <= 2  # then the later child slots need no look
        self.longest_path = max(algorithm.max_depth, MAX_INITIAL_DEPTH)
        self.row = np.empty(largest_tree(arity, MUTATION_DEPTH), np.uint8)
        new_tree = largest_tree(arity, MUTATION_DEPTH - 1) if algorithm.mutation_rate else 0
        self.most_new_nodes = size * (self.longest_path + new_tree)
        # One more than the population: the last crossover may have a place for only one child.
        self.points = np.zeros(size + 1, POINT)
        self.listed = np.empty(size + 1, np.uint32)
        paths = np.empty((size + 1, self.longest_path), np.uint32)
        self.brood = Brood(np.zeros(size, BIRTH), paths, np.zeros(size, np.uint32))

    def choose_parents(self, stream: np.ndarray, selector: Any, elites: np.ndarray) -> None:
        """Take all of a generation's draws, and build the trees of the parents."""
        arena, brood = self.arena, self.brood
        arena.reserve(self.most_new_nodes)
        mutagen = Mutagen(self.grammar, self.row, arena.nodes)
        arena.used = breed(
            stream, selector, self.rates, elites, brood.births, self.points, mutagen, arena.used
        )
        parents = _list_parents(self.points, brood.roots, self.listed)
        arena.used = build(arena.nodes, arena.used, brood, self.listed[:parents], self.binary)

    def live_trees(self) -> list[np.ndarray]:
        """The roots of all that `make_children` needs."""
        return [self.brood.roots, self.points["new_tree"]]

    def make_children(self) -> int:
        """Returns their total size."""
        nodes = self.arena.nodes
        find_points(nodes, self.brood, self.points, self.listed, self.binary)
        return record_births(nodes, self.brood, self.points, self.algorithm.max_depth)

    def built(self, individual: int) -> int:
        """The root of one individual's tree."""
        arena = self.arena
        arena.reserve(self.longest_path)
        self.listed[0] = individual
        arena.used = build(arena.nodes, arena.used, self.brood, self.listed[:1], self.binary)
        return self.brood.roots.item(individual)


@kernel
def breed(
    stream: np.ndarray,
    selector: Any,
    rates: Rates,
    elites: np.ndarray,
    births: np.ndarray,
    points: np.ndarray,
    mutagen: Mutagen,
    used: int,
) -> int:
    """Fill in `points`. Returns the number of nodes in use, with those that mutations made."""
    places, born = len(births) - len(elites), 0
    reproduction(points, places, 0)
    while born < places:
        chance = uniform(stream)
        parent = select(selector, stream)
        if chance < rates.crossover:
            crossover(stream, births, points, born, parent, select(selector, stream))
            born += 1
        elif chance < rates.crossover + rates.mutation:
            used = mutation(stream, births, points, born, parent, mutagen, used)
        else:
            reproduction(points, born, parent)
        born += 1
    points[len(births)] = points[places]  # the child that found no place makes way for the elites
    if born > places:
        points[places - 1].partner = len(births)
    for rank, elite in enumerate(elites):
        reproduction(points, places + rank, elite)
    return used


@kernel
def _list_parents(points: np.ndarray, roots: np.ndarray, listed: np.ndarray) -> int:
    """List each parent once, and leave 0 as the root of all who are not parents."""
    roots[:] = 0
    for point in points:
        roots[point.parent] = 1
    parents = 0
    for individual in range(len(roots)):
        listed[unsigned(parents)] = individual
        parents += roots[individual] != 0
    return parents
