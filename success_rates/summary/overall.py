"""Each two algorithms' success over all the problems that both have."""

from functools import cached_property

import numpy as np
import pandas as pd

from success_rates.stats.arguments import Floats
from success_rates.stats.comparison import Comparison, Family
from success_rates.stats.overall import compare_overall_many
from success_rates.stats.paired import compare_paired_many, sign_p
from success_rates.stats.tasks import compare_task_leads
from success_rates.summary.design import Question, judged, sides_of
from success_rates.summary.pairing import Pairing
from success_rates.summary.success import Success, SuccessOnTasks, with_margin, with_seeds

Contests = list[np.ndarray]  # for each two algorithms, their pair of groups on each problem
Found = tuple[Comparison, Floats]  # and the second's rate, with problems weighed the same way


class Overall(Question):
    """Several targets are reached by the same runs, so they are never pooled: each has its rows.

    The index of `tests` has the two algorithms' groups on their first problem.
    """

    kind = name = "overall"

    def __init__(self, success: Success | SuccessOnTasks) -> None:
        self.design, self.success = success.design, success

    @cached_property
    def tests(self) -> pd.DataFrame:
        design, success, roles = self.design, self.success, self.design.roles
        if not set(roles.within) - set(roles.target) or success.tests.empty:
            return pd.DataFrame()
        pairing, pairs = design.pairing, sides_of(success.tests)
        algorithm = pd.factorize(roles.algorithm)[0]
        # Problems may list their algorithms in different orders.
        is_turned = (np.diff(algorithm[pairs])[:, 0] < 0) & (roles.baseline is None)
        pairs, sign = np.where(is_turned[:, None], pairs[:, ::-1], pairs), 1 - 2 * is_turned
        keys = [*algorithm[pairs].T, design.hardness[pairs[:, 0]]]
        number = pd.Series(sign).groupby(keys, sort=False).ngroup().to_numpy()
        sizes = np.bincount(number)
        contests = np.split(pairs[np.argsort(number, kind="stable")], sizes.cumsum()[:-1])

        family, seeds = design.family(len(contests)), None
        if isinstance(success, SuccessOnTasks):
            result, second_rate = _over_tasks(success, contests, family.level)
        else:
            seeds = pairing.rates_by_seed(roles.algorithm, roles.problem_label)
            result, second_rate = (
                _over_pairs(pairing, contests, family.level, seeds is not None)
                if pairing.column
                else _over_runs(success.counts, contests, family)
            )
        if seeds is not None and not pairing.anytime:
            result = with_seeds(result, seeds, contests, family.level)

        won, lead = sign * success.outcomes, sign * success.tests["difference"].to_numpy()
        wins, ties, losses, ahead, behind = (
            np.bincount(number[rows], minlength=len(contests))
            for rows in (won > 0, won == 0, won < 0, lead > 0, lead < 0)
        )
        firsts = np.array([contest[0] for contest in contests])
        numbers = {"wins": wins, "ties": ties, "losses": losses, **result._asdict()}
        tests = judged(firsts, roles.algorithm, numbers, family)
        if roles.target:
            tests.insert(2, "target", design.table.groups["target"].to_numpy()[firsts[:, 0]])
        p = np.full(len(contests), np.nan) if pairing.anytime else sign_p(ahead, behind)
        if seeds is not None or pairing.design == "tasks":  # one seed or task may sway all signs
            p = np.maximum(p, result.p_value)
        tests = tests.assign(problems=sizes, ahead=ahead, behind=behind, p_problems=p)
        tests["p_problems_adjusted"] = family.adjusted(p)
        tests = tests.assign(first_rate=second_rate + result.difference, second_rate=second_rate)
        return with_margin(tests, design)


def _over_runs(counts: np.ndarray, contests: Contests, family: Family) -> Found:
    tables = np.zeros((len(contests), max(map(len, contests)), 4), int)
    for row, contest in zip(tables, contests, strict=True):
        row[: len(contest)] = counts[contest].reshape(-1, 4)
    k1, n1, k2, n2 = tables.transpose(2, 0, 1)
    share = n1 / np.maximum(n1 + n2, 1)
    result = compare_overall_many(k1, n1, k2, n2, family.level, family.stopped_at_width)
    return result, (share * k2).sum(1) / (share * n2).sum(1)


def _over_pairs(pairing: Pairing, contests: Contests, alpha: float, shares_seeds: bool) -> Found:
    totals = []
    for contest in map(np.ndarray.tolist, contests):
        # Stopping gives the closest contests the most runs, so each problem counts with as many.
        most = min(pairing.counts(*two)[3] for two in contest) if pairing.anytime else None
        counts = np.array([pairing.counts(a, b, most) for a, b in contest])
        # If a seed serves all problems, the anytime bet is spread over them, as on one pair.
        totals.append(counts.mean(0) if pairing.anytime and shares_seeds else counts.sum(0))
    won, lost, both, pairs = np.transpose(totals)
    result = compare_paired_many(won, lost, pairs, alpha, anytime=pairing.anytime)
    return result, (lost + both) / pairs


def _over_tasks(success: SuccessOnTasks, contests: Contests, alpha: float) -> Found:
    """A task that several problems share is one unit."""
    rates, found = success.solved / np.where(success.tried > 0, success.tried, np.nan), []
    for contest in contests:
        first, second = (pd.DataFrame(rates[side]) for side in contest.T)
        leads = (first - second).mean().dropna().to_numpy()
        found.append((*compare_task_leads(leads, alpha), second[first.notna()].mean().mean()))
    *numbers, second_rate = np.transpose(found)
    return Comparison(*numbers), second_rate
