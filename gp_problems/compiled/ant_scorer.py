"""The ant's errors: make each child's state machine, and walk those that are new to the run."""

import numpy as np

from gp_problems.algorithm import Algorithm
from gp_problems.ant import FOOD, Ant
from gp_problems.compiled.ant_machines import ERROR, FIRST_MACHINE, LEFT, LINKS, NO_MACHINE, ROWS
from gp_problems.compiled.ant_matches import find_errors
from gp_problems.compiled.ant_splicing import NO_ROOM, Ants, splice
from gp_problems.compiled.ant_vectors import WIDTH
from gp_problems.compiled.ant_walks import Lanes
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
        self.lists = np.empty((3, population), np.uint32)
        self.first_births = np.zeros(population, BIRTH)
        self.first_births["cut"] = LEFT
        self.splice, self.find_errors = pinned(splice), pinned(find_errors)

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
        while True:
            generations, new = (self.ants, self.spare), self.lists[0]
            added, used = self.splice(
                nodes, births, *generations, self.wiring, self.pool, self.used, new
            )
            if added != NO_ROOM:
                break
            self._make_room(nodes, births)
        self.ants, self.spare, self.used = self.spare, self.ants, used
        self.find_errors(self.pool, self.by_hash, self.lists, added, self.lanes)
        errors[:] = self.pool[ERROR:].take(self.ants.machines)

    def _make_room(self, nodes: np.ndarray, births: np.ndarray) -> None:
        """For the worst case, in which no row is cut out and every leaf of every graft can run."""
        parents_rows = self.pool[self.ants.machines + ROWS]
        grafted = nodes["count"][births["graft"], TERMINALS]
        rows = int(parents_rows[births["parent"]].sum() + grafted.sum()) + WIDTH
        self.spare = self.spare._replace(positions=with_room(self.spare.positions, rows))
        needed = LINKS * len(births) + 2 * rows
        if self.used + needed > len(self.pool):
            # Move the present ants' machines to the front, and forget all others.
            lengths = LINKS + 2 * parents_rows.astype(np.int64)
            kept = [self.pool[m : m + n] for m, n in zip(self.ants.machines, lengths, strict=True)]
            self.used = FIRST_MACHINE + int(lengths.sum())
            self.pool = with_room(self.pool, self.used + 2 * needed)
            self.pool[FIRST_MACHINE : self.used] = np.concatenate(kept)
            self.ants.machines[:] = FIRST_MACHINE + lengths.cumsum() - lengths
            self.by_hash.fill(NO_MACHINE)
