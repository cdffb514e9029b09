"""The questions that are answered by rank: speed, fitness, and each measure of the runs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from success_rates.logs import RunTable
from success_rates.stats.arguments import Floats
from success_rates.stats.curves import median_interval
from success_rates.stats.ranks import compare_ranks
from success_rates.stats.tasks import compare_task_leads
from success_rates.summary.design import Design, Question, judged


@dataclass
class Ranking(Question):
    """`name` is the unit of time, or the column of a measure.

    `values` has an entry for each row of `RunTable.runs`, and `known` marks the groups with any.
    `scores` gives the values of some rows as two groups' comparison takes them: the lower wins,
    and NaN takes no part. `pairs` are those that can be compared. Groups of different `budgets`
    have medians that do not compare.
    """

    design: Design
    kind: str
    name: str
    values: Floats
    known: np.ndarray
    scores: Callable[[np.ndarray, int, int], Floats]
    pairs: np.ndarray
    budgets: Floats | None = None
    statistic, effect, null = "median", "superiority", 0.5

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """Of each group's runs or, where the task is the unit, of its tasks' medians."""
        design, groups, found = self.design, np.flatnonzero(self.known), []
        for group in groups:
            rows = design.pairing.rows[group]
            rows = rows[~np.isnan(self.values[rows])]
            units = self.values[rows]
            if design.table.tasks is not None:
                units = pd.Series(units).groupby(design.pairing.task_of_run[rows]).median().values
            median = map(float, median_interval(units, design.alpha))
            found.append((design.roles.name[group], self.name, *median, rows.size))
        columns = ["group", "measure", "median", "lower", "upper", "runs"]
        medians = pd.DataFrame(found, groups, columns)
        if self.kind == "speed":
            medians["lower"] = medians["lower"].clip(lower=0)
            medians = medians.join(design.table.groups[["successes", "target"]])
        return design.with_valid_limits(medians, of_runs=False)

    @cached_property
    def tests(self) -> pd.DataFrame:
        design, pairs = self.design, self.pairs[self.known[self.pairs].all(axis=1)]
        if np.isnan(self.values).any() and not design.has_too_many_to_rank:
            pairs = pairs[[self._sides(*two)[0].size > 0 for two in pairs]]
        if not len(pairs) or design.has_too_many_to_rank:
            return pd.DataFrame()
        family = design.family(len(pairs))
        if design.table.tasks is not None:
            leads = (self._leads_on_tasks(*two) for two in pairs)
            numbers = np.transpose([compare_task_leads(lead, family.level) for lead in leads])
        else:
            sides = (self._sides(*two)[:2] for two in pairs)
            paired, anytime = bool(design.pairing.column), design.pairing.anytime
            numbers = np.array(compare_ranks(sides, family.level, paired=paired, anytime=anytime))
        numbers[:3] = (1 + numbers[:3]) / 2  # from a lead between −1 and 1 to a chance
        result = dict(zip(["superiority", "lower", "upper", "p_value"], numbers, strict=True))
        names = design.table.groups["name"] if self.kind == "speed" else design.roles.name
        tests = judged(pairs, names, result, family)
        medians = self.estimates["median"][pairs.ravel()].to_numpy().reshape(-1, 2)
        if self.budgets is not None:
            medians = np.where(self.budgets[pairs] == self.budgets[pairs[:, ::-1]], medians, np.nan)
        if self.kind == "measure":
            tests.insert(0, "measure", self.name)
        return tests.assign(first_median=medians[:, 0], second_median=medians[:, 1])

    def _sides(self, first: int, second: int) -> tuple[Floats, Floats, np.ndarray]:
        """The scores of the runs that meet, and the rows of both sides."""
        design = self.design
        rows = design.pairing.sides(first, second)
        x, y = (self.scores(side, first, second) for side in rows)
        has_x, has_y = ~np.isnan(x), ~np.isnan(y)
        if design.table.tasks is not None:
            task_x, task_y = (design.pairing.task_of_run[side] for side in rows)
            shared = np.intersect1d(task_x[has_x], task_y[has_y])
            has_x, has_y = has_x & np.isin(task_x, shared), has_y & np.isin(task_y, shared)
        elif design.pairing.column:
            has_x = has_y = has_x & has_y
        return x[has_x], y[has_y], np.concatenate([rows[0][has_x], rows[1][has_y]])

    def _leads_on_tasks(self, first: int, second: int) -> Floats:
        """On each task, how often the first's trial beats the second's, less the reverse."""
        x, y, rows = self._sides(first, second)
        task = pd.factorize(self.design.pairing.task_of_run[rows])[0]
        ranks = pd.Series(np.concatenate([x, y])).groupby(task).rank().to_numpy()
        n1, n2 = np.bincount(task[: x.size]), np.bincount(task[x.size :])
        lost = np.bincount(task[: x.size], ranks[: x.size]) - n1 * (n1 + 1) / 2
        return 1 - 2 * lost / (n1 * n2)


def speed(design: Design, unit: str) -> Ranking:
    """A run's time to success, or infinity if it had none within the lesser budget."""
    table, groups = design.table, design.table.groups
    times = table.runs[f"success_{unit}"].fillna(np.inf).to_numpy(float)
    # A group whose runs all succeeded would have had the same times under any larger budget.
    budgets = np.where(groups["successes"] < groups["runs"], _budgets(table, unit), np.inf)

    def scores(rows: np.ndarray, first: int, second: int) -> Floats:
        return np.where(times[rows] <= min(budgets[first], budgets[second]), times[rows], np.inf)

    timed = groups[f"last_{unit}"].notna().to_numpy()
    name = table.cost_unit if unit == "evaluations" else unit
    return Ranking(design, "speed", name, times, timed, scores, design.pairs)


def measure(design: Design, column: str) -> Ranking:
    table, values = design.table, design.table.measures[column].to_numpy(float)
    counts = np.bincount(table.runs["group"], ~np.isnan(values), len(table.groups))
    known = (counts > 0) & design.at_hardest_target
    return Ranking(design, "measure", column, values, known, lambda r, *_: values[r], design.pairs)


def fitness(design: Design, unit: str) -> Ranking:
    """A run's best fitness within the lesser budget. The hardest target stands for all."""
    table, roles = design.table, design.roles
    groups, runs, sign = table.groups, table.runs, -1 if table.maximize else 1
    times, finals = runs[f"success_{unit}"], sign * runs["best_fitness"].to_numpy(float)
    steps = pd.DataFrame(columns=["run", unit, "fitness"]) if table.steps is None else table.steps

    def of_runs(values: pd.Series, how: str) -> Floats:
        """Steps are kept under the first target only."""
        copies = max(1, len(table.targets))
        found = values.groupby(steps["run"]).agg(how).reindex(range(len(runs) // copies))
        return np.tile(found.to_numpy(float), copies)

    def in_groups(values: object, how: str) -> np.ndarray:
        return pd.Series(values).groupby(runs["group"]).agg(how).reindex(groups.index).to_numpy()

    logged_ends, stated = of_runs(steps[unit], "max"), _budgets(table, unit)
    is_logged = in_groups(~np.isnan(logged_ends), "sum") == groups["runs"].to_numpy()
    ends = times.mask(is_logged[runs["group"]], logged_ends)
    seen = np.where(in_groups(ends, "count") == groups["runs"], in_groups(ends, "max"), np.inf)
    lasts = np.where(np.isinf(stated), seen, stated)
    stops = in_groups((ends == times) & (times < lasts[runs["group"]]), "sum") > 0
    budgets = np.where(stops, stated, lasts)

    @cache
    def logged_best(budget: float) -> Floats:
        return of_runs(sign * steps["fitness"].where(steps[unit] <= budget), "min")

    owner, success, solved_at = map(np.asarray, (runs["group"], runs["success"], times))

    def scores(rows: np.ndarray, first: int, second: int) -> Floats:
        group, budget = owner[rows[0]], min(budgets[first], budgets[second])
        best = logged_best(budget)[rows] if is_logged[group] else finals[rows]
        best = np.fmin(best, finals[rows] if budgets[group] == budget else np.inf)
        # How far a run that was stopped at its success would have gone on is not known.
        tied = success[rows] & ~(solved_at[rows] > budget)
        return np.where(tied & (stops[first] | stops[second]), -np.inf, np.fmin(best, np.inf))

    known = (is_logged | (in_groups(finals, "count") > 0)) & design.at_hardest_target
    pairs = design.pairs
    # The errors of two different problems have no common scale.
    problems = groups["banks"].map(lambda banks: str(sorted({bank["problem"] for bank in banks})))
    problem = pd.factorize(problems + roles.joined(roles.undeclared_problems))[0][pairs]
    is_cut = (budgets[pairs] > budgets[pairs[:, ::-1]]) & np.isfinite(budgets[pairs])
    can_meet = (problem[:, 0] == problem[:, 1]) & (is_logged[pairs] | ~is_cut).all(axis=1)
    values = sign * np.fmin(finals, np.inf)  # a NaN is the worst
    return Ranking(design, "fitness", "fitness", values, known, scores, pairs[can_meet], budgets)


def is_better_when_lower(runs: pd.DataFrame) -> bool:
    """Labels do not say which way fitness goes, but successes that lie higher speak against it."""
    medians = runs.groupby(["group", "success"])["best_fitness"].median().unstack()
    return medians.shape[1] < 2 or not (medians[True] > medians[False]).any()


def _budgets(table: RunTable, unit: str) -> Floats:
    """The stated budget, or else how long a group's runs are seen to last, or else infinity."""
    groups, runs = table.groups, table.runs
    if unit == "evaluations":
        stated = groups["budget_evaluations"]
        seen = groups.index.isin(runs["group"][~runs["success"] & runs["evaluations"].notna()])
    else:
        stated, seen = groups["budget_generations"], np.zeros(len(groups), bool)
    if table.steps is not None:
        seen |= (groups["successes"] < groups["runs"]).to_numpy()
    return stated.fillna(groups[f"last_{unit}"].where(seen)).to_numpy(float, na_value=np.inf)
