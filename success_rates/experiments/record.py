"""What is kept of a run: its row in a bank."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from gp_problems.history import History


@dataclass(frozen=True)
class Record:
    """The outcome of one run.

    Attributes
    ----------
    success : bool
    success_generation : int or None
        The first generation with a solution, from 0.
    best_fitness : float or None
        Over the whole run.
    mean_size : float or None
        The mean number of nodes in the last population.
    best_by_generation : list of float or None
    further : dict
        The other keys that a user's function returned, such as `trace`. For a problem with test
        cases, `test_error` and `generalizes`. With `programs`, `best_program`, `best_size` and
        `size_by_generation`. For a command with a time limit, `seconds` and `timed_out`.
    """

    success: bool
    success_generation: int | None = None
    best_fitness: float | None = None
    mean_size: float | None = None
    best_by_generation: list[float] | None = None
    further: dict[str, Any] = field(default_factory=dict)
    # The versions of packages and files that the run used, for its shard's metadata (loaded.py).
    loaded: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, history: History, programs: bool = False) -> Self:
        further: dict[str, Any] = {
            "test_error": history.test_error,
            "generalizes": history.generalizes,
        }
        if programs:
            further["best_program"] = history.best_text
            further["best_size"] = len(history.best_program)
            further["size_by_generation"] = history.mean_sizes
        return cls(
            success=history.success,
            success_generation=history.success_generation,
            best_fitness=min(history.best_errors),
            mean_size=history.mean_sizes[-1],
            best_by_generation=history.best_errors,
            further={key: value for key, value in further.items() if value is not None},
        )

    def by_column(self) -> dict[str, Any]:
        fixed = {
            key: value for key, value in vars(self).items() if key not in ("further", "loaded")
        }
        return fixed | self.further
