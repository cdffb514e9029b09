"""The ant's errors: make each child's state machine, and walk those that are new to the run."""

import numpy as np

from gp_problems.algorithm import Algorithm
from gp_problems.ant import FOOD, Ant
from gp_problems.compiled.ant_machines import (
    FIRST_MACHINE,
    LEFT,
    LINKS,
    NO_MACHINE,
    ROWS,
    move_machines,
)
from gp_problems.compiled.ant_matches import find_matches, hand_out_errors
from gp_problems.compiled.ant_splicing import NO_ROOM, Ants, splice
from gp_problems.compiled.ant_vectors import WIDTH
from gp_problems.compiled.ant_walks import Lanes, walk_all
from gp_problems.compiled.ant_wiring import Wiring
from gp_problems.compiled.arena import TERMINALS, Arena, with_room
from gp_problems.compiled.brood import BIRTH, Brood
from gp_problems.compiled.jit import pinned
from gp_problems.compiled.scorer import Scorer
from gp_problems.problem import functions_of

SMALLEST_POOL = 1 << 21  # 8 MB, which holds most runs at the paper's settings whole
HASHES = 1 << 15

# The program `left`: two rows, its error, a leaf that ends it, and a start that leads to that leaf.
LEFT_MACHINE, LEFT_POSITIONS = (2, len(FOOD), 0, 0, LEFT, LEFT), (0, 1)


class WalkScorer(Scorer):
    replaces = (*Scorer.replaces, "all_functions")

    def __init__(self, problem: Ant, algorithm: Algorithm) -> None:
        population = algorithm.population
        names = [function.name for function in functions_of(problem.primitive_set())]
        self.wiring = Wiring.of(names, algorithm.deepest)
        self.lanes = Lanes.of(problem.steps - 1)  # the very last step eats nothing
        self.ants, self.spare = Ants.of(population), Ants.of(population)
        self.pool = np.zeros(SMALLEST_POOL + 2 * WIDTH, np.uint32)
        self.by_hash = np.zeros(HASHES, np.uint32)
        self.new, self.matches, self.to_walk = np.empty((3, population), np.uint32)
        self.first_births = np.zeros(population, BIRTH)
        self.first_births["cut"] = LEFT
        self.splice, self.walk_all = pinned(splice), pinned(walk_all)

    def score_initial(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        """Treat each tree as a graft that replaces the whole of the program `left`."""
        self.used = FIRST_MACHINE + len(LEFT_MACHINE)
        self.pool[FIRST_MACHINE : self.used] = LEFT_MACHINE
        self.by_hash.fill(NO_MACHINE)
        self.ants.machines.fill(FIRST_MACHINE)
        self.ants.starts[1], self.ants.positions[:2] = len(LEFT_POSITIONS), LEFT_POSITIONS
        self.first_births["graft"] = brood.roots
        self._score(arena.nodes, self.first_births, errors)

    def score(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        self._score(arena.nodes, brood.births, errors)

    def _score(self, nodes: np.ndarray, births: np.ndarray, errors: np.ndarray) -> None:
        new = self._splice(nodes, births)
        listed = find_matches(self.pool, self.by_hash, new, self.matches, self.to_walk)
        self.walk_all(self.pool, self.to_walk[:listed], self.lanes)
        hand_out_errors(self.pool, new, self.matches, self.ants.machines, errors)

    def _splice(self, nodes: np.ndarray, births: np.ndarray) -> np.ndarray:
        """Make the children the present generation, and return the machines made for them."""
        while True:
            added, used = self.splice(
                nodes, births, self.ants, self.spare, self.wiring, self.pool, self.used, self.new
            )
            if added != NO_ROOM:
                self.ants, self.spare, self.used = self.spare, self.ants, used
                return self.new[:added]
            self._make_room(nodes, births)

    def _make_room(self, nodes: np.ndarray, births: np.ndarray) -> None:
        """For the worst case, in which no row is cut out and every leaf of every graft can run."""
        parents_rows = self.pool[self.ants.machines + ROWS]
        grafted = nodes["count"][births["graft"], TERMINALS]
        rows = int(parents_rows[births["parent"]].sum() + grafted.sum()) + WIDTH
        self.spare = self.spare._replace(positions=with_room(self.spare.positions, rows))
        needed = LINKS * len(births) + 2 * rows
        if self.used + needed > len(self.pool):
            self._forget_earlier_generations(int(parents_rows.sum()))
            self.pool = with_room(self.pool, self.used + 2 * needed, keep=self.used)

    def _forget_earlier_generations(self, rows: int) -> None:
        """Leave in the pool only the present ants' machines, which have that many rows in all."""
        machines = self.ants.machines
        kept = np.zeros(FIRST_MACHINE + LINKS * len(machines) + 2 * rows + WIDTH, np.uint32)
        self.used = move_machines(machines, self.pool, kept)
        self.pool = with_room(self.pool, len(kept))
        self.pool[: len(kept)] = kept
        self.by_hash.fill(NO_MACHINE)
