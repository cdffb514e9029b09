"""What an engine reports about a run."""

from dataclasses import dataclass

from deap import gp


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

    @property
    def success(self) -> bool:
        return self.success_generation is not None
