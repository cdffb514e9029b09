"""All the numbers of one summary, each worked out when it is first needed."""

from functools import cached_property

import numpy as np
import pandas as pd

from success_rates.logs import RunTable, SummaryOptions
from success_rates.summary import comparisons, curves, per_group, races, rankings
from success_rates.summary.design import Design
from success_rates.summary.overall import overall
from success_rates.summary.rankings import Ranking


class Results(Design):
    """The tables keep the index of `table.groups`. One that does not apply is empty."""

    def __init__(self, table: RunTable, options: SummaryOptions) -> None:
        super().__init__(table, options)
        self.method = per_group.ANYTIME if self.pairing.anytime else options.method
        if table.tasks is not None:
            self.method = per_group.OVER_TASKS
        if options.pass_at:
            _check_trials(table, max(options.pass_at))
        if self.roles.baseline is not None or self.pairing.column:
            _ = self.comparisons  # a missing baseline or partner is an error now, and not later

    @cached_property
    def over_evaluations(self) -> bool:
        return curves.is_over_evaluations(self.table)

    @cached_property
    def rates(self) -> pd.DataFrame:
        return per_group.rates(self.table, self.method, self.alpha)

    @property
    def runs(self) -> pd.DataFrame:
        return per_group.counted_runs(self.table)

    @cached_property
    def decision(self) -> pd.DataFrame:
        return races.decision(self.races, self.roles.name_without_target)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return comparisons.by_run(self) if self.table.tasks is None else comparisons.by_task(self)

    @cached_property
    def overall(self) -> pd.DataFrame:
        if not set(self.roles.within) - set(self.roles.target) or self.comparisons.empty:
            return pd.DataFrame()
        return overall(self, self.comparisons)

    @cached_property
    def pass_at(self) -> pd.DataFrame:
        if (tasks := self.table.tasks) is None:
            return pd.DataFrame()
        rates = {r: per_group.over_tasks(tasks, self.alpha, r) for r in self.options.pass_at}
        return _stacked(rates, "trials", self.table.groups["name"])

    @cached_property
    def pass_at_comparisons(self) -> pd.DataFrame:
        trials = [r for r in self.options.pass_at if r > 1]  # pass@1 is the success rate
        return _stacked({r: comparisons.by_task(self, r) for r in trials}, "trials")

    @cached_property
    def is_direction_unknown(self) -> bool:
        """Whether nothing says which fitness is better, and successes have the higher."""
        is_stated = self.options.all_targets or self.table.maximize
        return not (is_stated or rankings.is_better_when_lower(self.table.runs))

    @cached_property
    def rankings(self) -> list[Ranking]:
        """The questions beyond success that the runs can answer."""
        table, unit = self.table, "evaluations" if self.over_evaluations else "generation"
        found = [rankings.speed(self, unit)]
        if table.runs["best_fitness"].notna().any() and not self.is_direction_unknown:
            found.append(rankings.fitness(self, unit))
        found += [rankings.measure(self, column) for column in table.measures.columns]
        return [ranking for ranking in found if ranking.groups.size]

    def ranking(self, question: str) -> Ranking | None:
        return next((ranking for ranking in self.rankings if ranking.question == question), None)

    @property
    def speed(self) -> pd.DataFrame:
        return speed.tests if (speed := self.ranking("speed")) else pd.DataFrame()

    @property
    def fitness(self) -> pd.DataFrame:
        return fitness.tests if (fitness := self.ranking("fitness")) else pd.DataFrame()

    @cached_property
    def measures(self) -> pd.DataFrame:
        tests = {one.name: one.tests for one in self.rankings if one.question == "measure"}
        return _stacked(tests, "measure")

    @cached_property
    def medians(self) -> pd.DataFrame:
        medians = {one.name: one.medians for one in self.rankings if one.question != "speed"}
        return self._if_fixed(_stacked(medians, "measure", self.roles.name_without_target))

    @cached_property
    def times(self) -> pd.DataFrame:
        if (speed := self.ranking("speed")) is None:
            return pd.DataFrame()
        medians = self._if_fixed(speed.medians.drop(columns="runs"))
        rows = per_group.of_times(medians, self.table, self.roles.name_without_target)
        return rows.assign(unit=speed.name)

    @cached_property
    def ert(self) -> pd.DataFrame:
        names = self.roles.name_without_target
        return self._of_runs(per_group.running_times(self.table, names, self.alpha))

    @cached_property
    def effort(self) -> pd.DataFrame:
        return self._of_runs(per_group.efforts(self.table, self.alpha, self.options.population))

    @cached_property
    def success_curves(self) -> pd.DataFrame:
        return self._of_runs(curves.success_curves(self.table, self.alpha, self.over_evaluations))

    @cached_property
    def fitness_curves(self) -> pd.DataFrame:
        names, over = self.roles.name_without_target, self.over_evaluations
        return self._of_runs(curves.fitness_curves(self.table, names, self.alpha, over))

    @cached_property
    def size_curves(self) -> pd.DataFrame:
        names = self.roles.name_without_target
        return self._of_runs(curves.size_curves(self.table, names, self.alpha))

    @cached_property
    def ecdf(self) -> pd.DataFrame:
        if not self.roles.target:
            return pd.DataFrame()
        names = self.roles.name_without_target
        return self._of_runs(curves.target_shares(self.table, names, self.over_evaluations))

    @cached_property
    def pooled_ecdf(self) -> pd.DataFrame:
        return self._of_runs(curves.pooled_shares(self.table, self.roles, self.over_evaluations))

    def _if_fixed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows, whose intervals are kept only if the number of runs was fixed beforehand."""
        return _without_limits(rows) if self.pairing.anytime else rows

    def _of_runs(self, rows: pd.DataFrame) -> pd.DataFrame:
        """As `_if_fixed`, for intervals that also take the runs as independent."""
        rows = rows.rename(columns={"evaluations": self.table.cost_unit})
        return self._if_fixed(rows) if self.table.tasks is None else _without_limits(rows)


def _without_limits(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**{n: np.nan for n in rows.columns if n.endswith(("lower", "upper"))})


def _stacked(
    parts: dict[str, pd.DataFrame] | dict[int, pd.DataFrame],
    column: str,
    names: pd.Series | None = None,
) -> pd.DataFrame:
    """One table, which begins with the groups' `names` and a `column` for the parts' keys."""
    frames = [
        rows.assign(**{column: key})[[column, *rows]] for key, rows in parts.items() if len(rows)
    ]
    rows = pd.concat(frames) if frames else pd.DataFrame()
    if frames and names is not None:
        rows.insert(0, "group", names.array.take(rows.index))
    return rows


def _check_trials(table: RunTable, trials: int) -> None:
    if table.tasks is None:
        raise ValueError("--pass-at needs tasks that were each tried some times: add --tasks COL")
    if len(few := table.tasks[table.tasks["runs"] < trials]):
        group, task, runs = few.sort_values("runs")[["group", "task", "runs"]].iloc[0]
        name = table.groups["name"][group]
        raise ValueError(
            f"pass@{trials} needs {trials} trials of every task, and {name!r} "
            f"has {runs} of {task!r}: add trials, or ask for at most --pass-at {runs}"
        )
