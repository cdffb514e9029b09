"""The loop of `deap_engine.evolve`, with each generation's work handed to compiled kernels."""

import math
import random
from typing import Any

import numpy as np
from deap import gp

from gp_problems.algorithm import Algorithm
from gp_problems.compiled import twister
from gp_problems.compiled.arena import Arena, write_prefix
from gp_problems.compiled.breeding import Breeder
from gp_problems.compiled.brood import start_from_roots
from gp_problems.compiled.initialization import Grammar, InitialPopulation
from gp_problems.compiled.scorers import make_scorer
from gp_problems.compiled.selection import elites, lexicase_selector, tournament_selector
from gp_problems.history import History
from gp_problems.problem import Problem, functions_of, terminals_of

# Keeps every count and index within the 32 bits that it is stored in.
MAX_POPULATION_NODES = 500_000_000
REMEDY = "lower population, generations or max_depth"
NO_ELITES = np.empty(0, np.int64)


class CompiledEngine:
    """Evolves one problem run after run, in the same storage."""

    def __init__(self, problem: Problem, algorithm: Algorithm) -> None:
        self.problem, self.algorithm = problem, algorithm
        self.scorer = make_scorer(problem, algorithm)
        primitive_set = problem.primitive_set()
        functions, terminals = functions_of(primitive_set), terminals_of(primitive_set)
        self.primitives = functions + terminals
        grammar = Grammar.of([node.arity for node in self.primitives])
        self.arena = Arena(len(functions), len(terminals), self.scorer.bytes_per_node)
        self.initial_population = InitialPopulation(grammar, algorithm.population)
        self.breeder = Breeder(algorithm, grammar, self.arena)
        self.tournament, self.errors = tournament_selector(
            algorithm.population, algorithm.tournament_size
        )
        self.best_root = 0

    def evolve(self, seed: int) -> History:
        try:
            return self._evolve(random.Random(seed))
        except MemoryError:
            raise ValueError(f"the run has outgrown this machine's memory: {REMEDY}") from None

    def _evolve(self, generator: random.Random) -> History:
        self.scorer.start_run(generator)
        stream = twister.take_over(generator)
        best_errors, mean_sizes, lowest_error = [], [], math.inf
        for generation in range(self.algorithm.generations + 1):
            total_size = self._next_generation(stream) if generation else self._generation_0(stream)
            champion = int(self.errors.argmin())
            best_errors.append(self.errors.item(champion))
            mean_sizes.append(total_size / self.algorithm.population)
            if best_errors[-1] < lowest_error:
                lowest_error, self.best_root = best_errors[-1], self.breeder.built(champion)
            if success := self.problem.is_solved(best_errors[-1]):
                break
        return History(success, best_errors, mean_sizes, self._tree(self.best_root))

    def _generation_0(self, stream: np.ndarray) -> int:
        """Make and score it. Returns its number of nodes, as `_next_generation` does."""
        brood = self.breeder.brood
        self.arena.clear()
        total_size = _checked(self.initial_population.make(stream, self.arena, brood.roots))
        start_from_roots(self.arena.nodes, brood)
        self.scorer.score_initial(self.arena, brood, self.errors)
        return total_size

    def _next_generation(self, stream: np.ndarray) -> int:
        count = self.algorithm.elites
        best = elites(self.errors, count) if count else NO_ELITES
        total_size = _checked(self.breeder.breed(stream, self._selector(), best))
        if self.arena.is_full():
            self.best_root = self.breeder.compact(self.best_root)
            self.scorer.forget_nodes()
        self.scorer.score(self.arena, self.breeder.brood, self.errors)
        return total_size

    def _selector(self) -> Any:
        if self.algorithm.selection == "lexicase":
            return lexicase_selector(self.scorer.case_errors())
        return self.tournament

    def _tree(self, root: int) -> gp.PrimitiveTree:
        numbers = np.empty(sum(self.arena.nodes["count"][root].tolist()), np.uint32)
        write_prefix(self.arena.nodes, root, numbers)
        return gp.PrimitiveTree([self.primitives[number] for number in numbers.tolist()])


def _checked(total_size: int) -> int:
    if total_size > MAX_POPULATION_NODES:
        raise ValueError(f"a generation has more than {MAX_POPULATION_NODES:,} nodes: {REMEDY}")
    return total_size
