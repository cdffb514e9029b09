"""What an engine reports about a run."""

from collections.abc import Callable
from dataclasses import dataclass, field

from deap import gp

from gp_problems.fit import Line


@dataclass(frozen=True)
class History:
    """A run, from generation 0 to its last."""

    success_generation: int | None  # the first with a solution
    best_errors: list[float]  # of each generation; without elitism they can rise again
    mean_sizes: list[float]
    best_program: gp.PrimitiveTree  # the earliest with the lowest error of the run
    # With test cases: that program's error on them, and whether it solves them as well.
    test_error: float | None = None
    generalizes: bool | None = None
    scaling: Line | None = None  # that the program's outputs pass through, with `linear_scaling`
    write_formula: Callable[[], str] | None = field(default=None, compare=False, repr=False)

    @property
    def success(self) -> bool:
        return self.success_generation is not None

    @property
    def best_text(self) -> str:
        """The best program. That of a regression is a formula for SymPy, with its scaling."""
        return self.write_formula() if self.write_formula else str(self.best_program)
