"""Each two algorithms over all the problems that both have."""

import numpy as np
import pandas as pd

from success_rates.stats.arguments import Floats
from success_rates.stats.comparison import Comparison
from success_rates.stats.overall import compare_overall_many
from success_rates.stats.paired import compare_paired_many, sign_p
from success_rates.stats.tasks import compare_task_leads
from success_rates.summary.comparisons import task_matrices, with_margin, with_seeds
from success_rates.summary.design import Design, outcomes, sides_of

Contests = list[np.ndarray]  # for each two algorithms, their pair of groups on each problem


def overall(design: Design, comparisons: pd.DataFrame) -> pd.DataFrame:
    """Several targets are reached by the same runs, so they are never pooled: each has its rows.

    The index has the two algorithms' groups on their first problem.
    """
    roles, pairing, pairs = design.roles, design.pairing, sides_of(comparisons)
    algorithm, targets = pd.factorize(roles.algorithm)[0], design.table.groups["target"].to_numpy()
    # Problems may list their algorithms in different orders.
    is_turned = (np.diff(algorithm[pairs])[:, 0] < 0) & (roles.baseline is None)
    pairs, sign = np.where(is_turned[:, None], pairs[:, ::-1], pairs), 1 - 2 * is_turned
    keys = [*algorithm[pairs].T, targets[pairs[:, 0]] if roles.target else np.zeros(len(pairs))]
    number = pd.Series(sign).groupby(keys, sort=False).ngroup().to_numpy()
    order, sizes = np.argsort(number, kind="stable"), np.bincount(number)
    contests = np.split(pairs[order], sizes.cumsum()[:-1])

    family, seeds = design.family(len(contests)), None
    if pairing.design == "tasks":
        result, second_rate = _over_tasks(design, contests, family.level)
    else:
        seeds = pairing.rates_by_seed(roles.algorithm, roles.problem_label)
        method = _over_pairs if pairing.column else _over_runs
        result, second_rate = method(design, contests, family.level, seeds)
    if seeds is not None and not pairing.anytime:
        result = with_seeds(result, seeds, contests, family.level)

    def counted(rows: np.ndarray) -> np.ndarray:
        return np.bincount(number[rows], minlength=len(contests))

    won, leads = sign * outcomes(comparisons), sign * comparisons["difference"].round(12).to_numpy()
    tally = {"wins": counted(won > 0), "ties": counted(won == 0), "losses": counted(won < 0)}
    firsts = np.array([contest[0] for contest in contests])
    tests = design.judged(firsts, tally | result._asdict(), family, roles.algorithm)
    if roles.target:
        tests.insert(2, "target", targets[firsts[:, 0]])
    ahead, behind = counted(leads > 0), counted(leads < 0)
    p = np.full(len(contests), np.nan) if pairing.anytime else sign_p(ahead, behind)
    if seeds is not None or pairing.design == "tasks":  # one seed or task may sway all the signs
        p = np.maximum(p, result.p_value)
    tests = tests.assign(problems=sizes, ahead=ahead, behind=behind, p_problems=p)
    tests = tests.assign(p_problems_adjusted=family.adjusted(p))
    tests = tests.assign(first_rate=second_rate + result.difference, second_rate=second_rate)
    return with_margin(tests, design)


def _over_runs(
    design: Design, contests: Contests, alpha: float, seeds: Floats | None
) -> tuple[Comparison, Floats]:
    """The comparisons, and the second's rate with the problems weighed as in the difference."""
    counts = design.table.groups[["successes", "runs"]].to_numpy(int)
    tables = np.zeros((len(contests), max(map(len, contests)), 4), int)
    for row, contest in zip(tables, contests, strict=True):
        row[: len(contest)] = counts[contest].reshape(-1, 4)
    k1, n1, k2, n2 = tables.transpose(2, 0, 1)
    share = n1 / np.maximum(n1 + n2, 1)
    result = compare_overall_many(k1, n1, k2, n2, alpha, design.family(1).stopped_at_width)
    return result, (share * k2).sum(1) / (share * n2).sum(1)


def _over_pairs(
    design: Design, contests: Contests, alpha: float, seeds: Floats | None
) -> tuple[Comparison, Floats]:
    pairing, totals = design.pairing, []
    for contest in map(np.ndarray.tolist, contests):
        # Stopping gives the closest contests the most runs, so each problem counts with as many.
        most = min(pairing.counts(*two)[3] for two in contest) if pairing.anytime else None
        counts = np.array([pairing.counts(a, b, most) for a, b in contest])
        # If a seed serves all problems, the anytime bet is spread over them, as on one pair.
        totals.append(counts.mean(0) if pairing.anytime and seeds is not None else counts.sum(0))
    won, lost, both, pairs = np.transpose(totals)
    result = compare_paired_many(won, lost, pairs, alpha, anytime=pairing.anytime)
    return result, (lost + both) / pairs


def _over_tasks(design: Design, contests: Contests, alpha: float) -> tuple[Comparison, Floats]:
    """A task that several problems share is one unit."""
    solved, tried = task_matrices(design)
    rates, found = np.where(tried > 0, solved / np.maximum(tried, 1), np.nan), []
    for contest in contests:
        first, second = (pd.DataFrame(rates[side]) for side in contest.T)
        leads = (first - second).mean().dropna().to_numpy()
        found.append((*compare_task_leads(leads, alpha), second[first.notna()].mean().mean()))
    *numbers, second_rate = np.transpose(found)
    return Comparison(*numbers), second_rate
