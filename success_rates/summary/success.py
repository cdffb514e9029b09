"""How often each group succeeds, and the differences between the groups of one problem."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from success_rates.stats.arguments import Floats
from success_rates.stats.comparison import Comparison, compare_many
from success_rates.stats.intervals import interval
from success_rates.stats.overall import allow_for_seeds
from success_rates.stats.paired import compare_paired_many
from success_rates.stats.tasks import compare_tasks, task_rate
from success_rates.summary.design import Design, Question, judged

VERDICT = ["lower", "upper", "p_value", "p_adjusted", "significant"]


class Success(Question):
    """Where the run is the unit. `method` names the interval of a rate."""

    kind = name = "success"

    def __init__(self, design: Design) -> None:
        self.design = design
        self.method = "anytime" if design.pairing.anytime else design.options.method
        self.counts = design.table.groups[["successes", "runs"]].to_numpy("int64")

    @cached_property
    def estimates(self) -> pd.DataFrame:
        (successes, runs), alpha = self.counts.T, self.design.alpha
        if self.method == "anytime":  # a rate is the lead of successes over failures, rescaled
            lead = compare_paired_many(successes, runs - successes, runs, alpha, anytime=True)[1:3]
            lower, upper = (1 + np.array(lead)) / 2
        else:
            lower, upper = interval(successes, runs, self.method, alpha)
        return pd.DataFrame({"rate": successes / runs, "lower": lower, "upper": upper})

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A race's decision is the only verdict on the success of its cells, under every target."""
        design, pairing, names = self.design, self.design.pairing, self.design.roles.name
        race_of = np.arange(len(names))
        for race in design.races:
            race_of[names.isin(names[race.looks.index])] = -1 - race.looks.index[0]
        pairs = design.pairs[np.diff(race_of[design.pairs])[:, 0] != 0]
        if not len(pairs):
            return pd.DataFrame()
        family, further = design.family(len(pairs)), {}
        if pairing.column:
            won, lost, both, n1 = np.transpose([pairing.counts(*two) for two in pairs.tolist()])
            k1, k2, n2 = won + both, lost + both, n1
            further = {"only_first": won, "only_second": lost, "pairs": n1}
            result = compare_paired_many(won, lost, n1, family.level, anytime=pairing.anytime)
        else:
            k1, n1, k2, n2 = self.counts[pairs].reshape(-1, 4).T
            result = compare_many(k1, n1, k2, n2, family.level)
        tests = judged(pairs, design.table.groups["name"], result._asdict(), family)
        return with_margin(tests.assign(**further, first_rate=k1 / n1, second_rate=k2 / n2), design)


class SuccessOnTasks(Question):
    """The chance that one of so many `trials` solves a task, where the task is the unit.

    Limits and verdicts are for tasks like these. With the prefix these_, they are for these tasks.
    `solved` and `tried` have a row for each group and a column for each task.
    """

    method = "bounded-mean"

    def __init__(self, design: Design, tasks: pd.DataFrame, trials: int = 1) -> None:
        self.design, self.trials, self.name = design, trials, f"pass@{trials}"
        self.kind = "success" if trials == 1 else "pass_at"
        group, task, runs = tasks.iloc[tasks["runs"].argmin()][["group", "task", "runs"]]
        if runs < trials:
            raise ValueError(
                f"pass@{trials} needs {trials} trials of every task, and "
                f"{design.table.groups['name'][group]!r} has {runs} of {task!r}: "
                f"add trials, or ask for at most --pass-at {runs}"
            )
        column, names = pd.factorize(tasks["task"])
        self.solved, self.tried = counts = np.zeros((2, len(design.table.groups), len(names)), int)
        counts[:, tasks["group"], column] = tasks[["successes", "runs"]].to_numpy(int).T

    @cached_property
    def estimates(self) -> pd.DataFrame:
        rows, alpha = [], self.design.alpha
        for k, n in zip(self.solved, self.tried, strict=True):
            like_these, these = (
                task_rate(k[n > 0], n[n > 0], alpha, pass_at=self.trials, these_tasks=very)
                for very in (False, True)
            )
            rows.append((*like_these, np.count_nonzero(n), these.lower, these.upper))
        columns = ["rate", "lower", "upper", "tasks", "these_lower", "these_upper"]
        return pd.DataFrame(rows, columns=columns)

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Over the tasks that both have."""
        design, trials = self.design, self.trials
        shared = (self.tried > 0)[design.pairs].all(axis=1)
        pairs, shared = design.pairs[shared.any(axis=1)], shared[shared.any(axis=1)]
        if not len(pairs):
            return pd.DataFrame()
        family, found, rates = design.family(len(pairs)), [], []
        for two, both in zip(pairs, shared, strict=True):
            (k1, k2), (n1, n2) = self.solved[two][:, both], self.tried[two][:, both]
            like_these, these = (
                compare_tasks(k1, n1, k2, n2, family.level, pass_at=trials, these_tasks=very)
                for very in (False, True)
            )
            rate = task_rate(k2, n2, pass_at=trials, these_tasks=True).estimate
            found.append((like_these, these))
            rates.append((both.sum(), rate + these.difference, rate))
        results = [Comparison(*numbers) for numbers in np.transpose(found, (1, 2, 0))]
        if trials == 1 and (seeds := design.pairing.rates_by_seed_over_tasks()) is not None:
            tasks = self.tried.shape[1]
            results = [with_seeds(x, seeds, pairs[:, None], family.level, tasks) for x in results]
        tests, on_these = (
            judged(pairs, design.table.groups["name"], one._asdict(), family) for one in results
        )
        tests[["tasks", "first_rate", "second_rate"]] = pd.DataFrame(rates, tests.index)
        if trials > 1:
            tests.insert(0, "trials", trials)
        return with_margin(tests.join(on_these[VERDICT].add_prefix("these_")), design)


def with_seeds(
    result: Comparison, seeds: Floats, contests: Iterable[np.ndarray], alpha: float, tasks: int = 1
) -> Comparison:
    """Allow for seeds that tie runs together. Each rate in `seeds` is over so many `tasks`.

    A contest has a pair of groups for each problem.
    """
    leads = (seeds[contest[:, 0]] - seeds[contest[:, 1]] for contest in contests)
    counts = [np.sum([np.fmax(x, 0), np.fmax(-x, 0), np.isfinite(x)], axis=1) for x in leads]
    won, lost, pairs = tasks * np.transpose(counts, (1, 0, 2))
    return allow_for_seeds(result, won, lost, pairs, alpha)


def with_margin(tests: pd.DataFrame, design: Design) -> pd.DataFrame:
    if (margin := design.options.margin) is None:
        return tests
    is_within = np.maximum(-tests["lower"], tests["upper"]) < margin
    return tests.assign(margin=margin, equivalent=is_within)
