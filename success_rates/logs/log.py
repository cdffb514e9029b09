"""What every format is parsed into: a frame of steps, and a record of what the format declares."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from success_rates.tables.sheet import Column, Flags, Sheet
from success_rates.tables.text import Origin

UNITS = ("generation", "evaluations")
ALLOW = "or add --allow-uneven to count it as failed"
CUT_SHORT = ("Its log may have been cut short", f"repeat it, set a lower --budget, {ALLOW}")


def steps_of(run: Any, line: Any, **columns: Any) -> pd.DataFrame:
    """A row for each step, in order of run (from 0) and time. A bare outcome is one step.

    The `columns` are those that are known of `fitness`, `label`, `generation`, `evaluations`,
    `timed_out`, `known_until` (how far a failure is certain, if further than the step's own time)
    and `is_doubtful` (its run may have succeeded unseen). Counts have `successes` and `runs`.
    """
    known = {name: column for name, column in columns.items() if column is not None}
    return pd.DataFrame({"run": run, "line": line, **known}, copy=False)


def differences(definitions: list[dict[str, Any]]) -> list[str]:
    """The keys in which some of them differ."""
    keys = dict.fromkeys(key for definition in definitions for key in definition)
    return [k for k in keys if any(other.get(k) != definitions[0].get(k) for other in definitions)]


@dataclass(frozen=True, kw_only=True)
class Declared:
    form: str  # what was taken for a run, in words
    judged: str  # the name of the fitness, or else the words that follow "A run succeeds if"
    when: str = ""  # which steps that is said of, as in ", in any generation"
    maximize: bool | None = None
    by: tuple[str, ...] = ()  # the format's own grouping columns
    has_progress: bool = True  # as opposed to outcomes alone
    clocks: tuple[str, ...] = UNITS  # the units in which a budget and a curve may be measured
    cost_unit: str = "evaluations"  # what the column of that name counts
    budget: dict[str, float] = field(default_factory=dict)  # what a run was allowed, by unit
    population: int | None = None
    early_end: tuple[str, str] | None = CUT_SHORT  # the cause and remedy, if it needs one
    doubt: tuple[str, str] = ("", "")  # likewise, for `is_doubtful`
    digits: int | None = None  # to which the fitness was rounded
    definition: dict[str, Any] = field(default_factory=dict)  # what must agree within a group
    measures: tuple[str, ...] = ()  # the columns that are compared unasked
    settings: tuple[str, ...] = ()  # the columns that are settings
    bank: dict[str, Any] | None = None  # its metadata, which is handed on unread


@dataclass(frozen=True)
class Log:
    """One file, parsed but not yet judged."""

    declared: Declared
    runs: Sheet  # a row for each run, with the columns for --by, --where, --paired and --measure
    steps: pd.DataFrame  # what is judged
    history: pd.DataFrame | None = None  # the steps whose fitness is plotted, mostly the same
    sizes: pd.DataFrame | None = None  # steps with the mean `size` of the programs
    ids: list[Column] = field(default_factory=list)  # what tells its runs from all others

    @property
    def origin(self) -> Origin:
        return self.runs.origin

    @property
    def has_counts(self) -> bool:
        return "runs" in self.steps

    @property
    def size(self) -> int:
        """The number of runs."""
        return int(self.steps["runs"].sum()) if self.has_counts else len(self.runs)

    @property
    def clocks(self) -> list[str]:
        """The last of them is the unit of a budget."""
        return [unit for unit in self.declared.clocks if unit in self.steps]

    def of_runs(self, kept: Flags) -> "Log":
        def renumbered(steps: Any) -> Any:
            if steps is None:
                return None
            steps = steps[kept[steps["run"]]].reset_index(drop=True)
            return steps.assign(run=kept.cumsum()[steps["run"]] - 1)

        frames = {name: renumbered(getattr(self, name)) for name in ("steps", "history", "sizes")}
        return replace(self, runs=self.runs.take(kept.nonzero()[0]), **frames)
