"""The one table of runs that every source becomes, and that every statistic starts from."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class RunTable:
    """Judged runs in their groups. What the source does not record is NaN or NA.

    Attributes
    ----------
    by : tuple of str
        The grouping columns, as the user named them or the format supplies them, and last
        "target" if there are several. Empty if groups are named after files, folders or banks.
    within : tuple of str
        The columns that name a problem: those of `--within`, or those that `--matrix` implies.
    groups : DataFrame
        A row for each group: `name`, `key` (a tuple of text that follows `by`, or holds just the
        name), `successes`, `runs`, `nan_runs` (failed runs with a NaN fitness), `criterion`,
        `target`, `population`, `mixed_populations` and `banks` (the metadata of each of its banks).
        `last_generation` and `last_evaluations` say how far its curve goes, and are NA unless each
        of its successes has a time in that unit. `budget_generations` and `budget_evaluations` say
        what a failed run is allowed, where `--budget`, the banks or the logs show it. `timed_out`
        counts the runs that were ended at their time limit.
    runs : DataFrame
        A row for each run and target: `group` (a row of `groups`), `name` (empty if nothing names
        the run), `success`, `success_generation`, `success_evaluations`, `evaluations` (spent
        until the success, or else until the run's end or the budget), `best_fitness` (within the
        budget), `pair` (the value of `--paired`), `file`, `line`, and `origin` for `source`.
        Tables of counts have no rows here.
    steps : DataFrame or None
        The logged fitness, in order of run and time, up to the budget: `run` (a row of `runs`,
        under the first target), `generation`, `evaluations` and `fitness`. A group has steps for
        all of its runs or for none.
    tasks : DataFrame or None
        A row for each group and task, also from tables of counts: `group`, `task` (text),
        `successes` and `runs`. None unless the task is the unit.
    task_column : str or None
        The name of the column of tasks.
    measures : DataFrame
        The rows of `runs`, with a column of numbers for each `--measure`, and for the `best_size`
        of banks. A run with steps has the value of its last step within the budget.
    sizes : DataFrame or None
        The mean size of programs, from banks: `run` (as in `steps`), `generation` and `size`.
    cost_unit : str
        What the columns with `evaluations` in their names count: "evaluations", or "seconds" for
        banks that have no other time.
    maximize : bool
        Whether a larger fitness is better.
    targets : tuple of float
        The several targets, if "target" is the last of `by`.
    settings : tuple of str
        Those of `by` that are settings of banks. A bank that lacks one has "–" in its key.
    files : list of Path
        The files that were read.
    origins : list of str
        For each file or DataFrame, its name and its word for a row, such as "runs.csv, line".
    notes, warnings : list of str
        How the source was understood, and what may be wrong with it.
    """

    by: tuple[str, ...]
    within: tuple[str, ...]
    groups: "pd.DataFrame"
    runs: "pd.DataFrame"
    steps: "pd.DataFrame | None"
    tasks: "pd.DataFrame | None"
    task_column: str | None
    measures: "pd.DataFrame"
    sizes: "pd.DataFrame | None"
    cost_unit: str
    maximize: bool
    targets: tuple[float, ...]
    settings: tuple[str, ...]
    files: list[Path]
    origins: list[str]
    notes: list[str]
    warnings: list[str]

    def source(self, run: int) -> str:
        """Where a row of `runs` came from, for a message: "runs.csv, line 12"."""
        return f"{self.origins[self.runs['origin'].iloc[run]]} {self.runs['line'].iloc[run]}"
