"""All the numbers of one summary, each worked out when it is first needed."""

from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from success_rates.logs import RunTable, SummaryOptions
from success_rates.summary import per_group, rankings
from success_rates.summary.curves import Curves
from success_rates.summary.design import Design
from success_rates.summary.overall import Overall
from success_rates.summary.rankings import Ranking
from success_rates.summary.success import Success, SuccessOnTasks


class Results(Design):
    """The tables are indexed by the rows of `table.groups`. One that does not apply is empty."""

    def __init__(self, table: RunTable, options: SummaryOptions) -> None:
        super().__init__(table, options)
        self.success: Success | SuccessOnTasks
        if table.tasks is not None:
            self.success = SuccessOnTasks(self, table.tasks)
            self.passes = [SuccessOnTasks(self, table.tasks, int(r)) for r in options.pass_at]
        elif options.pass_at:
            raise ValueError(
                "--pass-at needs tasks that were each tried some times: add --tasks COL"
            )
        else:
            self.success, self.passes = Success(self), []
        self.overall = Overall(self.success)
        if self.pairing.column:
            _ = self.success.tests  # a missing partner is an error now, and not later

    @cached_property
    def rankings(self) -> list[Ranking]:
        """The questions beyond success that the runs can answer."""
        table, unit = self.table, self.curves.time
        found = [rankings.speed(self, unit)]
        has_direction = self.options.all_targets or table.maximize
        if table.runs["best_fitness"].notna().any() and (
            has_direction or rankings.is_better_when_lower(table.runs)
        ):
            found.append(rankings.fitness(self, unit))
        found += [rankings.measure(self, column) for column in table.measures.columns]
        return [ranking for ranking in found if ranking.known.any()]

    @cached_property
    def rates(self) -> pd.DataFrame:
        """Each group's name and key, its counts, and the rate with its interval."""
        by, groups, estimates = self.table.by, self.table.groups, self.success.estimates
        numbers = {
            **groups[["successes", "runs"]].astype("int64"),
            **estimates[["rate", "lower", "upper"]],
            "nan_runs": groups["nan_runs"],
            "interval": self.success.method,
            "confidence": round(1 - self.alpha, 12),
            "criterion": groups["criterion"],
            **estimates,
        }
        if groups["timed_out"].any():
            numbers["timed_out"] = groups["timed_out"]
        taken = {*numbers, "group"} if len(by) > 1 else set(numbers)
        keys = {f"by_{name}" if name in taken else name: self.roles.keys[name] for name in by}
        return pd.DataFrame({"group": groups["name"], **keys, **numbers})

    @property
    def pass_at(self) -> pd.DataFrame:
        whose = self.table.groups["name"].to_frame("group")
        return stacked(whose.assign(trials=one.trials).join(one.estimates) for one in self.passes)

    @property
    def decision(self) -> pd.DataFrame:
        columns = ["group", "status", "runs", "difference", "lower", "upper", "rival", "race"]
        rows, names = stacked(one.last.assign(race=one.name) for one in self.races), self.roles.name
        if rows.empty:
            return pd.DataFrame(columns=columns)
        return rows.assign(group=names, rival=rows["rival"].map(names))[columns]

    @cached_property
    def ert(self) -> pd.DataFrame:
        rows = per_group.running_times(self.table, self.roles.name, self.alpha)
        return self.with_valid_limits(rows)

    @cached_property
    def effort(self) -> pd.DataFrame:
        rows = per_group.efforts(self.table, self.alpha, self.options.population)
        return self.with_valid_limits(rows)

    @cached_property
    def curves(self) -> Curves:
        return Curves(self)


def stacked(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([rows for rows in frames if len(rows)] or [pd.DataFrame()])
