"""The differences in success between the groups of one problem: by run, or by task."""

import numpy as np
import pandas as pd

from success_rates.stats.anytime import anytime_p
from success_rates.stats.arguments import Floats
from success_rates.stats.comparison import Comparison, compare_many, fisher_p
from success_rates.stats.overall import allow_for_seeds
from success_rates.stats.paired import compare_paired_many, sign_p
from success_rates.stats.tasks import compare_tasks, task_rate
from success_rates.summary.design import MOST_INTERVALS, Design
from success_rates.summary.pairing import rates_in_cells

THESE = ["lower", "upper", "p_value", "p_adjusted", "significant"]  # get the prefix these_


def by_run(design: Design) -> pd.DataFrame:
    """First minus second, for the pairs that no race has decided."""
    pairing, pairs = design.pairing, _undecided_pairs(design)
    if not len(pairs):
        return pd.DataFrame()
    family, has_intervals = design.family(len(pairs)), len(pairs) <= MOST_INTERVALS
    further = {}
    if pairing.column:
        won, lost, both, n1 = np.transpose([pairing.counts(*two) for two in pairs.tolist()])
        k1, k2, n2 = won + both, lost + both, n1
        further = {"only_first": won, "only_second": lost, "pairs": n1}
    else:
        counts = design.table.groups[["successes", "runs"]].to_numpy(int)
        k1, n1, k2, n2 = counts[pairs].reshape(-1, 4).T
    if not has_intervals:
        test = anytime_p if pairing.anytime else sign_p
        p = test(won, lost) if pairing.column else fisher_p(k1, n1, k2, n2)
        result = Comparison(k1 / n1 - k2 / n2, p * np.nan, p * np.nan, p)
    elif pairing.column:
        result = compare_paired_many(won, lost, n1, family.level, anytime=pairing.anytime)
    else:
        result = compare_many(k1, n1, k2, n2, family.level)
    tests = design.judged(pairs, result._asdict(), family)
    return with_margin(tests.assign(**further, first_rate=k1 / n1, second_rate=k2 / n2), design)


def by_task(design: Design, trials: int = 1) -> pd.DataFrame:
    """First minus second in pass@`trials`, over the tasks that both have."""
    solved, tried = task_matrices(design)
    pairs = design.pairs[[(tried[two] > 0).all(axis=0).any() for two in design.pairs]]
    if not len(pairs):
        return pd.DataFrame()
    family, found, rates = design.family(len(pairs)), [], []
    for two in pairs:
        shared = (tried[two] > 0).all(axis=0)
        (k1, k2), (n1, n2) = solved[two][:, shared], tried[two][:, shared]
        found.append(
            [
                compare_tasks(k1, n1, k2, n2, family.level, pass_at=trials, these_tasks=very)
                for very in (False, True)
            ]
        )
        rate = task_rate(k2, n2, family.level, pass_at=trials, these_tasks=True).estimate
        rates.append((shared.sum(), rate + found[-1][0].difference, rate))
    results = [Comparison(*numbers) for numbers in np.transpose(found, (1, 2, 0))]
    if design.pairing.column and trials == 1 and (seeds := _rates_by_seed(design)) is not None:
        results = [
            with_seeds(result, seeds, pairs[:, None], family.level, tried.shape[1])
            for result in results
        ]
    tests, these = (design.judged(pairs, result._asdict(), family) for result in results)
    further = pd.DataFrame(rates, tests.index, ["tasks", "first_rate", "second_rate"])
    return with_margin(
        pd.concat([tests, further, these[THESE].add_prefix("these_")], axis=1), design
    )


def task_matrices(design: Design) -> tuple[np.ndarray, np.ndarray]:
    """The successes and the trials, with a row for each group and a column for each task."""
    tasks = design.table.tasks
    assert tasks is not None
    task, names = pd.factorize(tasks["task"])
    counts = np.zeros((2, len(design.table.groups), len(names)), int)
    counts[:, tasks["group"], task] = tasks[["successes", "runs"]].to_numpy(int).T
    return counts[0], counts[1]


def with_seeds(
    result: Comparison,
    seeds: Floats,
    contests: list[np.ndarray] | np.ndarray,
    alpha: float,
    tasks: int = 1,
) -> Comparison:
    """Allow for seeds that tie runs together. A contest has a pair of groups for each problem.

    Each rate in `seeds` is over so many `tasks`.
    """
    counts = np.zeros((3, len(contests), seeds.shape[1]))
    for row, contest in enumerate(contests):
        leads = seeds[contest[:, 0]] - seeds[contest[:, 1]]
        counts[:, row] = np.sum([np.fmax(leads, 0), np.fmax(-leads, 0), np.isfinite(leads)], axis=1)
    won, lost, pairs = tasks * counts
    return allow_for_seeds(result, won, lost, pairs, alpha)


def with_margin(tests: pd.DataFrame, design: Design) -> pd.DataFrame:
    if (margin := design.options.margin) is None:
        return tests
    return tests.assign(
        margin=margin, equivalent=np.maximum(-tests["lower"], tests["upper"]) < margin
    )


def _undecided_pairs(design: Design) -> np.ndarray:
    """A race's decision is the only verdict on the success of its cells, under every target."""
    names, race = design.roles.name_without_target, np.arange(len(design.table.groups))
    for replay in design.races:
        race[names.isin(names[replay.looks.index])] = -1 - replay.looks.index[0]
    return design.pairs[np.diff(race[design.pairs])[:, 0] != 0]


def _rates_by_seed(design: Design) -> Floats | None:
    """As `Pairing.rates_by_seed`, if the values of `--paired` recur from task to task."""
    runs = design.table.runs
    seed = pd.factorize(runs["pair"], use_na_sentinel=False)[0]
    if not seed.any() or pd.Series(design.task_of_run).groupby(seed).nunique().max() < 2:
        return None
    return rates_in_cells(runs["group"].to_numpy(), seed, runs["success"].to_numpy())
