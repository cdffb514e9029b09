"""The loop of `deap_engine.evolve`, with each generation's work handed to compiled kernels."""

import math
import random

import numpy as np
from deap import gp

from gp_problems.ant import Ant
from gp_problems.boolean import BooleanProblem
from gp_problems.compiled import twister
from gp_problems.compiled.ant_walks import WalkScorer
from gp_problems.compiled.arena import Arena, write_prefix
from gp_problems.compiled.breeding import BIRTH, Rules, breed
from gp_problems.compiled.curves import CurveScorer
from gp_problems.compiled.scorer import Scorer
from gp_problems.compiled.seeding import Seeder
from gp_problems.compiled.truth_tables import TruthTableScorer
from gp_problems.history import History
from gp_problems.problem import MAX_INITIAL_DEPTH, Problem, functions_of, terminals_of
from gp_problems.regression import Regression

# Keeps every count and index within the 32 bits that it is stored in.
MAX_POPULATION_NODES = 500_000_000


class CompiledEngine:
    """Evolves one problem run after run, in the same storage."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        primitive_set = problem.primitive_set()
        functions, terminals = functions_of(primitive_set), terminals_of(primitive_set)
        self.primitives = functions + terminals
        self.arena = Arena(len(functions), len(terminals))
        self.seeder = Seeder([node.arity for node in self.primitives], problem.population)
        self.scorer = _make_scorer(problem)
        binary = all(function.arity <= 2 for function in functions)
        self.rules = Rules(
            problem.tournament_size, problem.crossover_rate, problem.max_depth, binary
        )
        longest_path = max(problem.max_depth, MAX_INITIAL_DEPTH)
        self.paths = np.empty((2, longest_path, 2), np.uint32)
        self.most_new_nodes = problem.population * longest_path
        self.roots, self.spare_roots = np.empty((2, problem.population), np.uint32)
        self.births = np.empty(problem.population, BIRTH)
        self.errors = np.empty(problem.population, np.float32)

    def evolve(self, seed: int) -> History:
        generator = random.Random(seed)
        self.scorer.start_run(generator)
        stream = twister.take_over(generator)
        best_errors, mean_sizes, lowest_error = [], [], math.inf
        for generation in range(self.problem.generations + 1):
            total_size = self._breed(stream) if generation else self._seed(stream)
            if total_size > MAX_POPULATION_NODES:
                raise ValueError(
                    f"generation {generation} has more than {MAX_POPULATION_NODES:,} nodes: "
                    "lower population, generations or max_depth"
                )
            births = self.births if generation else None
            self.scorer.score(self.arena, self.roots, births, self.errors)
            champion = self.errors.argmin()
            best_errors.append(self.errors.item(champion))
            mean_sizes.append(total_size / self.problem.population)
            if best_errors[-1] < lowest_error:
                lowest_error, best_program = (
                    best_errors[-1],
                    self._prefix(self.roots.item(champion)),
                )
            if success := self.problem.is_solved(best_errors[-1]):
                break
        tree = gp.PrimitiveTree([self.primitives[number] for number in best_program.tolist()])
        return History(success, best_errors, mean_sizes, tree)

    def _seed(self, stream: np.ndarray) -> int:
        total_size = self.seeder.draw(stream)
        self.arena.clear()
        self._reserve(total_size, self.roots[:0])
        self.arena.used = self.seeder.plant(self.arena.nodes, self.arena.used, self.roots)
        return total_size

    def _breed(self, stream: np.ndarray) -> int:
        self._reserve(self.most_new_nodes, self.roots)
        parents, children = self.roots, self.spare_roots
        self.arena.used, total_size = breed(
            stream,
            self.arena.nodes,
            self.arena.used,
            parents,
            self.errors,
            self.rules,
            self.paths,
            children,
            self.births,
        )
        self.roots, self.spare_roots = children, parents
        return total_size

    def _reserve(self, nodes: int, roots: np.ndarray) -> None:
        """Kernels check no bounds, so room for their worst case is made before they are called."""
        if not self.arena.has_room(nodes):
            self.arena.make_room(nodes, roots)
            self.scorer.forget_nodes()

    def _prefix(self, root: int) -> np.ndarray:
        primitives = np.empty(sum(self.arena.nodes["count"][root].tolist()), np.uint32)
        write_prefix(self.arena.nodes, root, primitives)
        return primitives


def _make_scorer(problem: Problem) -> Scorer:
    match problem:
        case Ant():
            return WalkScorer(problem)
        case BooleanProblem():
            return TruthTableScorer(problem)
        case Regression():
            return CurveScorer(problem)
    raise ValueError(f"the compiled engine cannot evolve {problem.name!r}")
