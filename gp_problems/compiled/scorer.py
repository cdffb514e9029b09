"""What the compiled engine asks of a problem."""

import random
from abc import ABC, abstractmethod

import numpy as np

from gp_problems.compiled.arena import Arena
from gp_problems.compiled.brood import Brood
from gp_problems.fit import Line


class NotReplayable(ValueError):
    """The compiled engine would not give the runs that the DEAP engine does."""

    def __init__(self, problem: object, reason: str) -> None:
        super().__init__(
            f"the compiled engine cannot replay {type(problem).__name__}, because {reason}: "
            "use the deap engine"
        )


class Scorer(ABC):
    """The twin of a problem's `error_function`, made from the problem and the algorithm.

    It reuses what it learnt from earlier generations of the same run.
    """

    # It asks the problem for all else, so a subclass of that may override any other method.
    replaces: tuple[str, ...] = ("error_function", "primitive_set", "terminal_set")
    bytes_per_node = 0  # the more it keeps for each node, the sooner dead nodes are dropped

    def start_run(self, generator: random.Random) -> None:  # noqa: B027
        """Take the draws that `Problem.error_function` takes."""

    def score_initial(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        """Fill in the `errors` of generation 0, whose trees are all built."""
        self.score(arena, brood, errors)

    @abstractmethod
    def score(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        """Replace the parents' `errors` by those of their children."""

    def score_alone(self, arena: Arena, brood: Brood, scaling: Line | None) -> float:
        """The error of a brood of one built tree, whose outputs pass through a given line."""
        error = np.empty(1, np.float32)
        self.score(arena, brood, error)
        return error.item()

    def case_errors(self, arena: Arena, brood: Brood) -> np.ndarray:
        """The errors behind the last `score`, as (individuals, cases)."""
        raise NotImplementedError
