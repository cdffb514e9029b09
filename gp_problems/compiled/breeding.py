"""One generation from the last: the twin of `deap_engine.breed`."""

from typing import Any

import numpy as np

from gp_problems.algorithm import MUTATION_DEPTH, Algorithm
from gp_problems.compiled.arena import FUNCTIONS, Arena
from gp_problems.compiled.brood import BIRTH, Brood, build, renumber
from gp_problems.compiled.grafting import Grafter
from gp_problems.compiled.initialization import Grammar, largest_tree
from gp_problems.compiled.jit import kernel, pinned, unsigned
from gp_problems.compiled.selection import select
from gp_problems.compiled.twister import uniform
from gp_problems.compiled.variation import (
    BY_HOOK,
    POINT,
    Plan,
    crossover,
    find_points,
    mutation,
    record_births,
    reproduction,
)
from gp_problems.hooks import Hook
from gp_problems.primitives import Primitives

OWN_CROSSOVER, OWN_MUTATION = BY_HOOK["crossover"], BY_HOOK["mutation"]


class Breeder:
    """Holds the present generation, as `brood`, and replaces it by the next."""

    def __init__(
        self, algorithm: Algorithm, primitives: Primitives, grammar: Grammar, arena: Arena
    ) -> None:
        self.arena, size = arena, algorithm.population
        self.longest_path = algorithm.deepest
        largest = largest_tree(len(arena.slots), MUTATION_DEPTH - (not primitives.constant_range))
        self.most_new_nodes = size * (self.longest_path + largest * (algorithm.mutation_rate > 0))
        are_hooks = callable(algorithm.crossover), callable(algorithm.mutation)
        self.operators = algorithm.crossover_rate, algorithm.mutation_rate, *are_hooks
        self.limits = algorithm.max_depth, algorithm.most_nodes
        self.lists = np.empty(2 * (size + 1), np.uint32)
        self._breed, self._make_children = pinned(breed), pinned(_make_children)
        self._list_parents, self._build = pinned(_list_parents), pinned(build)
        paths = np.zeros((self.longest_path, size + 1), np.uint32)
        self.brood = Brood(np.zeros(size, BIRTH), paths, np.zeros(size, np.uint32))
        self.plan = Plan(self.brood.births, np.zeros(size + 1, POINT), grammar)
        self.grafter = (
            Grafter(arena, self.plan, primitives.arities, algorithm) if any(are_hooks) else None
        )

    def breed(
        self, stream: np.ndarray, selector: Any, elites: np.ndarray, hooks: dict[str, Hook]
    ) -> int:
        """Returns the children's total size."""
        arena, brood, plan = self.arena, self.brood, self.plan
        arena.reserve(self.most_new_nodes)
        used = self._breed(stream, selector, self.operators, elites, plan, arena.nodes, arena.used)
        parents = self.lists[: self._list_parents(plan.points, brood.roots, self.lists)]
        arena.used = self._build(arena.nodes, used, brood, parents, arena.slots)
        if self.grafter:
            self.grafter.vary(hooks, brood.roots)
        return self._make_children(
            arena.nodes, brood, plan.points, self.lists, self.limits, arena.slots
        )

    def built(self, individual: int) -> int:
        """The root of one individual's tree."""
        arena, listed = self.arena, self.lists[:1]
        arena.reserve(self.longest_path)
        listed[0] = individual
        arena.used = self._build(arena.nodes, arena.used, self.brood, listed, arena.slots)
        return self.brood.roots.item(individual)

    def compact(self, kept_root: int) -> int:
        """Just after `breed`, drop the nodes that neither the children nor one more tree need.

        Returns that tree's new root.
        """
        places = self.arena.compact(self.brood.roots, self.brood.births["graft"], [kept_root])
        renumber(self.brood, places)
        return places.item(kept_root)


@kernel
def breed(
    stream: np.ndarray,
    selector: Any,
    operators: tuple[float, float, bool, bool],
    elites: np.ndarray,
    plan: Plan,
    nodes: np.ndarray,
    used: int,
) -> int:
    """Take a generation's draws into `plan`. Returns the nodes in use, with mutations' trees."""
    crossover_rate, mutation_rate, has_own_crossover, has_own_mutation = operators
    points, population = plan.points, len(plan.births)
    places, born = population - len(elites), 0
    reproduction(points, places, 0, FUNCTIONS)
    while born < places:
        chance = uniform(stream)
        parent = select(selector, stream)
        if chance < crossover_rate:
            mate = select(selector, stream)
            if has_own_crossover:
                reproduction(points, born, parent, OWN_CROSSOVER)
                reproduction(points, born + 1, mate, OWN_CROSSOVER)
            else:
                crossover(stream, plan, born, parent, mate)
            born += 1
        elif chance >= crossover_rate + mutation_rate:
            reproduction(points, born, parent, FUNCTIONS)
        elif has_own_mutation:
            reproduction(points, born, parent, OWN_MUTATION)
        else:
            used = mutation(stream, plan, born, parent, nodes, used)
        born += 1
    points[population] = points[places]  # a child that found no place makes way for the elites
    if born > places:
        points[places - 1].partner = population
    for rank in range(len(elites)):
        reproduction(points, places + rank, elites[rank], FUNCTIONS)
    return used


@kernel
def _make_children(
    nodes: np.ndarray,
    brood: Brood,
    points: np.ndarray,
    lists: np.ndarray,
    limits: tuple[int, int],
    slots: tuple[int, ...],
) -> int:
    """Returns their total size."""
    find_points(nodes, brood, points, lists, slots)
    return record_births(nodes, brood, points, limits, slots)


@kernel
def _list_parents(points: np.ndarray, roots: np.ndarray, listed: np.ndarray) -> int:
    """List each parent once, and leave 0 as the root of all who are not parents."""
    for individual in range(len(roots)):
        roots[individual] = 0
    for place in range(len(points)):
        roots[points[place].parent] = 1
    parents = 0
    for individual in range(len(roots)):
        listed[unsigned(parents)] = individual
        parents += roots[individual] != 0
    return parents
