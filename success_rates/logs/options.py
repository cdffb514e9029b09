"""What a researcher says about their files: what counts as success, and what forms a group."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from success_rates.stats.intervals import Floats

PLACES = ("file", "folder")  # usable like columns, in files that have no column of that name


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each field is the `summarize` option of the same name, described in docs/statistics.md."""

    by: tuple[str, ...] = ()
    success: str | None = None
    fitness: str | None = None
    target: float | None = None
    maximize: bool = False
    successes: str | None = None
    runs: str | None = None
    run_id: tuple[str, ...] = ()
    generation: str | None = None
    folder_per_run: bool = False
    allow_uneven: bool = False
    rows: str | None = None  # "runs" or "steps"
    names: tuple[str, ...] = ()
    wide: bool = False
    where: tuple[str, ...] = ()  # each "COL=VALUE"
    sheet: str | None = None
    evaluations: str | None = None
    budget: float | None = None
    targets: tuple[float, ...] = ()
    paired: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.by, str) or isinstance(self.run_id, str):
            raise TypeError("by and run_id are tuples of column names, such as ('variant',)")
        if len({name.casefold() for name in self.by}) < len(self.by):
            raise ValueError("--by names the same column twice")
        if (self.successes is None) != (self.runs is None):
            raise ValueError("--successes and --runs go together: they name two columns of counts")
        if self.target is None and (self.fitness is not None or self.maximize):
            raise ValueError("--fitness and --maximize need --target, the fitness that succeeds")
        if self.target is not None and not math.isfinite(self.target):
            raise ValueError(f"--target must be a finite number, not {self.target}")
        if sum(way is not None for way in (self.success, self.target, self.successes)) > 1:
            raise ValueError("choose one of --success, --target, and --successes with --runs")

    def meets_target(self, fitness: Floats) -> NDArray[np.bool_]:
        """NaN meets no target."""
        assert self.target is not None
        return fitness >= self.target if self.maximize else fitness <= self.target

    def target_condition(self, fitness_name: str) -> str:
        return f"{fitness_name} {'≥' if self.maximize else '≤'} {self.target:.15g}"

    def place(self, name: str, path: Path) -> Path | None:
        """The value that the pseudo-column `name` has for this file, if `name` is one."""
        path = path.parent.resolve() / path.name
        folder = path.parent.parent if self.folder_per_run else path.parent
        return {"file": path, "folder": folder}.get(name.casefold())

    def places(self, path: Path, form: str) -> tuple[Path, ...]:
        """The group of a log, which has no columns to be grouped by."""
        places = [self.place(name, path) for name in self.by or ("folder",)]
        if None in places:
            raise ValueError(
                f"{path}: {form} has no column {self.by[places.index(None)]!r}; "
                "logs are grouped by their folder"
            )
        return tuple(place for place in places if place is not None)
