"""A run's row in a bank."""

from dataclasses import dataclass
from typing import Self

from gp_problems.history import History


@dataclass(frozen=True)
class Record:
    success: bool
    success_generation: int | None = None
    best_fitness: float | None = None  # over the whole run
    mean_size: float | None = None  # nodes, in the last population
    best_by_generation: list[float] | None = None

    @classmethod
    def of(cls, history: History) -> Self:
        return cls(
            success=history.success,
            success_generation=len(history.best_errors) - 1 if history.success else None,
            best_fitness=min(history.best_errors),
            mean_size=history.mean_sizes[-1],
            best_by_generation=history.best_errors,
        )
