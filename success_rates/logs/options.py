"""What a researcher says about their runs: what counts as success, and what forms a group."""

import math
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each field is the `summarize` option of the same name, described in docs/formats.md.

    Where a tuple is expected, a list or a single name will do, and for `where` a dict too.
    """

    by: tuple[str, ...] = ()
    success: str | None = None
    fitness: str | None = None
    target: float | None = None
    targets: tuple[float, ...] = ()
    maximize: bool = False
    successes: str | None = None
    runs: str | None = None
    run_id: tuple[str, ...] = ()
    generation: str | None = None
    evaluations: str | None = None
    budget: float | None = None
    paired: str | None = None
    rows: str | None = None  # "runs" or "steps"
    names: tuple[str, ...] = ()
    wide: bool = False
    where: tuple[str, ...] = ()  # each "COL=VALUE"
    sheet: str | None = None
    folder_per_run: bool = False
    allow_uneven: bool = False

    def __post_init__(self) -> None:
        for field in ("by", "targets", "run_id", "names", "where"):
            object.__setattr__(self, field, _as_tuple(getattr(self, field)))
        targets, by = self.all_targets, [name.casefold() for name in self.by]
        criteria = (self.success, self.target, self.targets or None, self.successes)
        faults = {
            "--by names the same column twice": len(set(by)) < len(by),
            "--successes and --runs go together: they name two columns of counts": (
                (self.successes is None) != (self.runs is None)
            ),
            "--fitness, --maximize and --wide need --target, the fitness that succeeds": (
                not targets and (self.fitness is not None or self.maximize or self.wide)
            ),
            "a target must be a finite number": not all(map(math.isfinite, targets)),
            "--targets names the same target twice": len(set(targets)) < len(targets),
            "--targets adds the column 'target', so --by cannot name another of that name": (
                self.targets and "target" in by
            ),
            "choose one of --success, --target, --targets, and --successes with --runs": (
                sum(way is not None for way in criteria) > 1
            ),
            "--budget must be a finite number from 0": (
                self.budget is not None and not 0 <= self.budget < math.inf
            ),
            f"--rows is runs or steps, not {self.rows!r}": self.rows not in (None, "runs", "steps"),
            "--wide reads each column as a run and each row as a step, so --rows runs, --run-id "
            "and --fitness cannot go with it": (
                self.wide and (self.rows == "runs" or self.run_id or self.fitness)
            ),
            "--where takes a column and a value, as in --where problem=ant": (
                any("=" not in condition[1:] for condition in self.where)
            ),
        }
        for fault, is_present in faults.items():
            if is_present:
                raise ValueError(fault)

    @property
    def all_targets(self) -> tuple[float, ...]:
        return self.targets if self.target is None else (self.target,)

    @property
    def conditions(self) -> dict[str, list[str]]:
        """The values that `where` allows in each column."""
        allowed: dict[str, list[str]] = {}
        for condition in self.where:
            column, _, value = condition.partition("=")
            allowed.setdefault(column.strip(), []).append(value.strip())
        return allowed


def _as_tuple(given: object) -> tuple[object, ...]:
    if isinstance(given, Mapping):
        return tuple(f"{name}={v}" for name, values in given.items() for v in _as_tuple(values))
    if isinstance(given, str) or not hasattr(given, "__iter__"):
        return () if given is None else (given,)
    return tuple(given)
