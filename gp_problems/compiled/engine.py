"""The loop of `deap_engine.evolve`, with each generation's work handed to compiled kernels."""

import math
import random
from typing import Any

import numpy as np
from deap import gp

from gp_problems.algorithm import Algorithm
from gp_problems.compiled import twister
from gp_problems.compiled.arena import Arena
from gp_problems.compiled.breeding import Breeder
from gp_problems.compiled.brood import BIRTH, Brood, start_from_roots
from gp_problems.compiled.initialization import MAX_POPULATION_NODES, Grammar, InitialPopulation
from gp_problems.compiled.scorers import make_scorer
from gp_problems.compiled.selection import Chosen, elites, lexicase_selector, tournament_selector
from gp_problems.history import History
from gp_problems.hooks import Population, hooks_of
from gp_problems.primitives import Primitives
from gp_problems.problem import Problem

REMEDY = "lower population, generations, max_depth or initial_depth, or set max_size"
NO_ELITES = np.empty(0, np.int64)


class CompiledEngine:
    """Evolves one problem run after run, in the same storage."""

    def __init__(self, problem: Problem, algorithm: Algorithm) -> None:
        self.problem, self.algorithm = problem, algorithm
        self.scorer = make_scorer(problem, algorithm)
        self.primitives = Primitives(problem)
        grammar = Grammar.of(self.primitives, algorithm)
        self.arena = Arena(self.primitives, self.scorer.bytes_per_node)
        self.initial_population = InitialPopulation(grammar, algorithm)
        self.breeder = Breeder(algorithm, self.primitives, grammar, self.arena)
        self.tournament, self.errors = tournament_selector(algorithm)
        self.best_root = 0
        self.held_out = problem.held_out()
        if self.held_out:
            self.test_scorer = make_scorer(self.held_out, Algorithm(population=1))
            self.test_scorer.start_run(random.Random())  # a table of cases takes no draws

    def evolve(self, seed: int) -> History:
        try:
            return self._evolve(seed)
        except MemoryError:
            raise ValueError(f"the run has outgrown this machine's memory: {REMEDY}") from None

    def _evolve(self, seed: int) -> History:
        generator, self.hooks = random.Random(seed), hooks_of(self.algorithm, seed)
        self.primitives.start_run(seed)
        self.scorer.start_run(generator)
        stream = twister.take_over(generator)
        best_errors, mean_sizes, lowest_error, solved_in = [], [], math.inf, None
        for generation in range(self.algorithm.generations + 1):
            if generation:
                for hook in self.hooks.values():
                    hook.generation = generation - 1
                total_size = self._next_generation(stream, self._selector(generation - 1))
            else:
                total_size = self._generation_0(stream)
            champion = int(self.errors.argmin())
            best_errors.append(self.errors.item(champion))
            mean_sizes.append(total_size / self.algorithm.population)
            if best_errors[-1] < lowest_error:
                lowest_error, self.best_root = best_errors[-1], self.breeder.built(champion)
            if solved_in is None and self.problem.is_solved(best_errors[-1]):
                solved_in = generation
                if self.algorithm.stop_at_success:
                    break
        history = History(solved_in, best_errors, mean_sizes, self._tree(self.best_root))
        history = self.problem.finished(history, seed)
        if self.held_out:
            test_error = self._test_error(history)
            return self.problem.tested(history, test_error, self.held_out.case_count())
        return history

    def _generation_0(self, stream: np.ndarray) -> int:
        """Make and score it. Returns its number of nodes, as `_next_generation` does."""
        brood = self.breeder.brood
        self.arena.clear()
        total_size = _checked(self.initial_population.draw(stream))
        self.initial_population.plant(self.arena, brood.roots)
        self.arena.constants = self.primitives.constants()
        start_from_roots(self.arena.nodes, brood)
        self.scorer.score_initial(self.arena, brood, self.errors)
        return total_size

    def _next_generation(self, stream: np.ndarray, selector: Any) -> int:
        count = self.algorithm.elites
        best = elites(self.errors, count) if count else NO_ELITES
        total_size = _checked(self.breeder.breed(stream, selector, best, self.hooks))
        self.arena.constants = self.primitives.constants()
        if self.arena.is_full():
            self.best_root = self.breeder.compact(self.best_root)
        self.scorer.score(self.arena, self.breeder.brood, self.errors)
        return total_size

    def _selector(self, generation: int) -> Any:
        algorithm = self.algorithm
        if not callable(algorithm.selection):
            is_lexicase = algorithm.selection == "lexicase"
            return lexicase_selector(self._case_errors()) if is_lexicase else self.tournament
        case_errors = self._case_errors if self.problem.has_cases else None
        population = Population(generation, self.errors, self.breeder.brood.sizes(), case_errors)
        count = algorithm.population - algorithm.elites
        parents = self.hooks["selection"].choose_parents(population, count)
        return Chosen(parents, np.zeros(1, np.int64))

    def _case_errors(self) -> np.ndarray:
        return self.scorer.case_errors(self.arena, self.breeder.brood)

    def _test_error(self, history: History) -> float:
        """Score the best program as a population of one. That drops all other nodes."""
        roots = self.arena.compact([self.best_root])[[self.best_root]]
        alone = Brood(np.zeros(1, BIRTH), np.zeros((1, 1), np.uint32), roots)
        start_from_roots(self.arena.nodes, alone)
        return self.test_scorer.score_alone(self.arena, alone, history.scaling)

    def _tree(self, root: int) -> gp.PrimitiveTree:
        return gp.PrimitiveTree(map(self.primitives.node, self.arena.numbers(root)))


def _checked(total_size: int) -> int:
    if total_size > MAX_POPULATION_NODES:
        raise ValueError(f"a generation has more than {MAX_POPULATION_NODES:,} nodes: {REMEDY}")
    return total_size
