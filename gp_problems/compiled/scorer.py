"""What the compiled engine asks of a problem."""

import random
from abc import ABC, abstractmethod

import numpy as np

from gp_problems.compiled.arena import Arena


class Scorer(ABC):
    """Computes errors, reusing what it learnt from earlier generations of the same run."""

    def start_run(self, generator: random.Random) -> None:
        """Take the draws that `Problem.error_function` takes."""
        self.forget_nodes()

    @abstractmethod
    def forget_nodes(self) -> None:
        """The arena's nodes have been renumbered."""

    @abstractmethod
    def score(
        self, arena: Arena, roots: np.ndarray, births: np.ndarray | None, errors: np.ndarray
    ) -> None:
        """Replace the last generation's `errors` by this one's. Generation 0 has no `births`."""
