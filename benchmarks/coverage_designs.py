"""The designs that `benchmarks.coverage` simulates.

Each function returns the truth, and the estimates, limits and any p-values of many samples.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.stats import norm

import success_rates as sr
from success_rates.stats.comparison import Family
from success_rates.stats.curves import median_interval
from success_rates.stats.overall import allow_for_seeds, compare_overall_many
from success_rates.stats.paired import compare_paired_many
from success_rates.stats.ranks import compare_ranks
from success_rates.stats.stopping import StoppingRule, endings

Simulated = tuple[Any, Any]
Rates = Sequence[float]
Sampler = Callable[[Generator, Any], np.ndarray]


def overall(first: Rates, n1: Any, second: Rates, n2: Any, rng: Generator, size: int) -> Simulated:
    shape = (size, len(first))
    weights = np.broadcast_to(np.multiply(n1, n2) / np.add(n1, n2), len(first))
    k1, k2 = rng.binomial(n1, first, shape), rng.binomial(n2, second, shape)
    truth = np.average(np.subtract(first, second), weights=weights)
    return truth, compare_overall_many(k1, n1, k2, n2)


def stopped(rates: Rates, problems: int, half_width: float, rng: Generator, size: int) -> Simulated:
    counts = []
    for rate in rates:
        successes, runs, chances = endings(StoppingRule(half_width, 10_000), rate)
        ends = rng.choice(chances.size, (size, problems), p=chances / chances.sum())
        counts.append((successes[ends], runs[ends]))
    level = Family(0.05, 1, stopped_at_width=True).level
    *limits, p_values = compare_overall_many(*counts[0], *counts[1], level, stopped=True)
    return rates[0] - rates[1], (*limits, p_values * 0.05 / level)


def overall_pairs(won: Rates, lost: Rates, pairs: int, rng: Generator, size: int) -> Simulated:
    chances = np.transpose([won, lost, 1 - np.add(won, lost)])
    totals = rng.multinomial(pairs, chances, (size, len(won))).sum(axis=1)
    results = compare_paired_many(totals[:, 0], totals[:, 1], pairs * len(won))
    return np.mean(won) - np.mean(lost), results


def shared_seeds(
    rates: Rates, seeds: int, problems: int, shared: float, rng: Generator, size: int
) -> Simulated:
    """A share of a run's luck comes from its seed, and is the same on all problems."""
    luck = np.sqrt(shared) * rng.normal(size=(size, seeds, 1, 2))
    luck = luck + np.sqrt(1 - shared) * rng.normal(size=(size, seeds, problems, 2))
    leads = (luck < norm.ppf(rates)) @ [1, -1]
    won, lost = ((leads == sign).sum(axis=2) for sign in (1, -1))
    results = compare_paired_many(won.sum(axis=1), lost.sum(axis=1), seeds * problems)
    pairs = np.full((size, seeds), problems)
    return rates[0] - rates[1], allow_for_seeds(results, won, lost, pairs, 0.05)


def ranks(
    first: Sampler, n1: int, second: Sampler, n2: int, truth: float, rng: Generator, size: int
) -> Simulated:
    sides = zip(first(rng, (size, n1)), second(rng, (size, n2)), strict=True)
    return 2 * truth - 1, compare_ranks(sides)


def normal(mean: float = 0, spread: float = 1, rate: float = 1) -> Sampler:
    """Values past the standard normal's `rate` quantile are failures."""

    def sample(rng: Generator, shape: Any) -> np.ndarray:
        values = rng.normal(mean, spread, shape)
        return np.where(values < norm.ppf(rate), values, np.inf)

    return sample


def among(values: Rates, chances: Rates) -> Sampler:
    return lambda rng, shape: rng.choice(values, shape, p=chances)


def tasks(
    kinds: Sequence[Rates], shares: Rates, trials: list[int], r: int, rng: Generator, size: int
) -> Simulated:
    """Tasks are drawn anew for each sample. A kind of task has one rate, or one for each side."""
    rates = rng.choice(kinds, (size, len(trials)), p=shares)
    return _on_tasks(rates, trials, r, np.array(shares) @ (1 - np.subtract(1, kinds) ** r), rng)


def these_tasks(
    kinds: Sequence[Rates], trials: list[int], r: int, rng: Generator, size: int
) -> Simulated:
    rates = np.tile(kinds, (size, len(trials) // len(kinds), 1))
    return _on_tasks(rates, trials, r, (1 - (1 - rates[0]) ** r).mean(axis=0), rng, fixed=True)


def _on_tasks(
    rates: np.ndarray, n: list[int], r: int, truths: Rates, rng: Generator, fixed: bool = False
) -> Simulated:
    samples = rng.binomial(n, rates.swapaxes(1, 2))
    options: dict[str, Any] = {"pass_at": r, "these_tasks": fixed}
    if len(truths) == 1:
        return truths[0], np.transpose([sr.task_rate(k, n, **options) for (k,) in samples])
    results = [sr.compare_tasks(k1, n, k2, n, **options) for k1, k2 in samples]
    return truths[0] - truths[1], np.transpose(results)


def running_time(
    costs: Rates, chances: Rates, runs: int, budget: float | None, rng: Generator, size: int
) -> Simulated:
    """A negative cost is that of a failure."""
    samples = rng.choice(costs, (size, runs), p=chances)
    results = [sr.expected_running_time(abs(x), x > 0, budget=budget) for x in samples]
    return np.abs(costs) @ chances / (np.greater(costs, 0) @ chances), np.transpose(results)


def median(values: Sampler, runs: int, truth: float, rng: Generator, size: int) -> Simulated:
    return truth, median_interval(values(rng, (runs, size)))


def effort(chances: Rates, runs: int, last: int | None, rng: Generator, size: int) -> Simulated:
    """`chances` are those of a first success in each generation."""
    lengths = np.arange(1, len(chances) + 1)
    with np.errstate(divide="ignore"):
        truth = (lengths * np.ceil(np.log(0.01) / np.log1p(-np.cumsum(chances)))).min()
    samples = rng.choice([*lengths - 1, np.nan], (size, runs), p=[*chances, 1 - sum(chances)])
    return truth, np.transpose([sr.koza_effort(x, 1, last_generation=last)[:3] for x in samples])


# A design is a function above, with its arguments.
OVERALL = {
    "0.05 twice, 30 runs and 1,000": (overall, [0.05] * 2, 30, [0.05] * 2, 1000),
    "0.005 twice, 10 runs and 1,000": (overall, [0.005] * 2, 10, [0.005] * 2, 1000),
    "0.5 on 24 problems, 3 runs": (overall, [0.5] * 24, 3, [0.5] * 24, 3),
    "0.5 on 100 problems, 1 run": (overall, [0.5] * 100, 1, [0.5] * 100, 1),
    "0.9 against 0.1 on 50 problems, 1 run": (overall, [0.9] * 50, 1, [0.1] * 50, 1),
    "Leads of ±0.8, 15 runs": (overall, [0.9, 0.1], 15, [0.1, 0.9], 15),
    "Leads of ±0.4, 30 runs and 1,000": (overall, [0.5] * 2, 30, [0.1, 0.9], 1000),
    "24 of ±0.18, 3 runs and 30": (overall, [0.2, 0.8] * 12, 3, [0.02, 0.98] * 12, 30),
    "24 of ±0.48, 1 run and 30": (overall, [0.5] * 24, 1, [0.02, 0.98] * 12, 30),
    "24 of ±0.48, 2 runs and 30": (overall, [0.5] * 24, 2, [0.02, 0.98] * 12, 30),
    "Leads of 0.4 and 0, 10 runs and 100": (overall, [0.5, 0], 10, [0.1, 0], 100),
    "Opposite sizes": (overall, [0.5, 0.02], [5, 200], [0.02, 0.5], [200, 5]),
    "Leads of ±0.3, 15 pairs": (overall_pairs, [0.35, 0.05], [0.05, 0.35], 15),
    "Rare leads, 24 problems, 5 pairs": (overall_pairs, [0.01] * 24, [0.001] * 24, 5),
}
STOPPED = {
    "0.13 twice, 24 problems, ±0.05": (stopped, [0.13, 0.13], 24, 0.05),
    "0.13 twice, 2 problems, ±0.05": (stopped, [0.13, 0.13], 2, 0.05),
    "0.1 and 0.5, 24 problems, ±0.05": (stopped, [0.1, 0.5], 24, 0.05),
    "0.1 and 0.02, 24 problems, ±0.05": (stopped, [0.1, 0.02], 24, 0.05),
    "0.15 and 0.85, 100 problems, ±0.1": (stopped, [0.15, 0.85], 100, 0.1),
    "0.15 and 0.02, 100 problems, ±0.1": (stopped, [0.15, 0.02], 100, 0.1),
    "0.2 and 0.8, 100 problems, ±0.2": (stopped, [0.2, 0.8], 100, 0.2),
}
SHARED_SEEDS = {
    "30 seeds, 24 problems, 30% shared": (shared_seeds, [0.5, 0.5], 30, 24, 0.3),
    "30 seeds, 24 problems, all shared": (shared_seeds, [0.5, 0.5], 30, 24, 1),
    "10 seeds, 5 problems, all shared": (shared_seeds, [0.5, 0.5], 10, 5, 1),
    "5 seeds, 24 problems, half shared": (shared_seeds, [0.5, 0.5], 5, 24, 0.5),
    "3 seeds, 24 problems, half shared": (shared_seeds, [0.5, 0.5], 3, 24, 0.5),
    "3 seeds, 24 problems, all shared": (shared_seeds, [0.5, 0.5], 3, 24, 1),
    "15 seeds, 0.05 twice, 80% shared": (shared_seeds, [0.05, 0.05], 15, 24, 0.8),
    "15 seeds, 0.6 and 0.4, half shared": (shared_seeds, [0.6, 0.4], 15, 24, 0.5),
    "15 seeds, 0.1 and 0.01, a tenth shared": (shared_seeds, [0.1, 0.01], 15, 24, 0.1),
    "15 seeds, 0.1 and 0.01, half shared": (shared_seeds, [0.1, 0.01], 15, 24, 0.5),
    "15 seeds, 0.1 and 0.01, all shared": (shared_seeds, [0.1, 0.01], 15, 24, 1),
    "10 seeds, 0.9 and 0.2, 80% shared": (shared_seeds, [0.9, 0.2], 10, 24, 0.8),
    "10 seeds, 100 problems, 0.2 and 0.001": (shared_seeds, [0.2, 0.001], 10, 100, 0.7),
    "20 seeds, 100 problems, 0.1 and 0.001": (shared_seeds, [0.1, 0.001], 20, 100, 0.7),
}
PLAIN, STEADY, NEVER = normal(), among([1], [1]), among([np.inf], [1])
SUPERIORITY = {
    "8 runs": (ranks, PLAIN, 8, PLAIN, 8, 0.5),
    "100 runs": (ranks, PLAIN, 100, PLAIN, 100, 0.5),
    "A = 0.98, 15 runs": (ranks, normal(-3), 15, PLAIN, 15, norm.cdf(3 / 2**0.5)),
    "99% fail, 10 runs and 1,000": (ranks, normal(rate=0.01), 10, normal(rate=0.01), 1000, 0.5),
    "70% fail, 30 runs": (ranks, normal(rate=0.3), 30, normal(rate=0.3), 30, 0.5),
    "10 runs with 5 times the spread of 100": (ranks, normal(0, 5), 10, PLAIN, 100, 0.5),
    "7 with 100 times the spread of 300": (ranks, normal(0, 100), 7, PLAIN, 300, 0.5),
    "30 with 100 times the spread of 30": (ranks, normal(0, 100), 30, PLAIN, 30, 0.5),
    "Quick or never, against steady": (ranks, among([0, np.inf], [0.5, 0.5]), 17, STEADY, 50, 0.5),
    "Rarely quick, 20 runs and 500": (ranks, among([0, 2], [0.05, 0.95]), 20, STEADY, 500, 0.05),
    "Rarely slow, 20 runs and 500": (ranks, among([0, 2], [0.88, 0.12]), 20, STEADY, 500, 0.88),
    "Mostly quick, 8 runs and 500": (ranks, among([0, 2], [0.7, 0.3]), 8, STEADY, 500, 0.7),
    "15% succeed against none, 15 runs": (ranks, normal(rate=0.15), 15, NEVER, 15, 0.575),
    "1% succeed against none, 300 runs": (ranks, normal(rate=0.01), 300, NEVER, 300, 0.505),
}
TASKS = {
    "40 tasks at 0.02 or 0.98, 10 trials": (tasks, [[0.02], [0.98]], [0.5, 0.5], [10] * 40, 1),
    "A rare easy task, 2 or 50 trials": (tasks, [[0.05], [1]], [0.95, 0.05], [2, 50] * 15, 1),
    "pass@5 of 200 tasks": (tasks, [[0], [0.1], [0.9]], [0.4, 0.3, 0.3], [10] * 200, 5),
    "Opposite strengths": (tasks, [[0.9, 0.1], [0.1, 0.9]], [0.5, 0.5], [10] * 40, 1),
    "Small leads, rare routs": (tasks, [[0.55, 0.5], [0, 0.95]], [0.95, 0.05], [50] * 40, 1),
}
A_TENTH_TRIED_ONCE = [1, *[50] * 9] * 10
THESE_TASKS = {
    "0.5 on 20 tasks, 1 or 50 trials": (these_tasks, [[0.5]], [1, 50] * 10, 1),
    "Only the least tried can succeed": (these_tasks, [[0.1], [0]], [1, 50] * 10, 1),
    "The same, for a tenth of the tasks": (these_tasks, [[0.5], *[[0]] * 9], A_TENTH_TRIED_ONCE, 1),
    "pass@5 of 5 trials": (these_tasks, [[0.13]], [5] * 100, 5),
    "0.5 twice, 1 or 50 trials": (these_tasks, [[0.5, 0.5]], [1, 50] * 20, 1),
    "Opposite leads, 2 or 50 trials": (these_tasks, [[0.5, 0.1], [0.1, 0.5]], [2, 50] * 20, 1),
    "Leads where trials are many": (these_tasks, [[0.5, 0.5], [1, 0]], [2, 50] * 20, 1),
    "The same, on nine tenths": (these_tasks, [[0.5, 0.5], *[[1, 0]] * 9], A_TENTH_TRIED_ONCE, 1),
    "pass@3 of 4 trials, twice": (these_tasks, [[0.2, 0.2]], [4] * 60, 3),
}
ERT = {
    "A rare failure, 15 runs": (running_time, [1, 2, -100], [0.5, 0.45, 0.05], 15, 100),
    "The same, without a budget": (running_time, [1, 2, -100], [0.5, 0.45, 0.05], 15, None),
    "Rare quick runs": (running_time, [1, 99, -100], [0.1, 0.89, 0.01], 15, 100),
    "Rare successes, 50 runs": (running_time, [99, -100], [0.1, 0.9], 50, None),
    "Failures give up early": (running_time, [1, 5, -2, -500], [0.3, 0.3, 0.37, 0.03], 30, None),
}
MEDIAN = {
    "17 runs": (median, PLAIN, 17, 0),
    "40% fail, 50 runs": (median, normal(rate=0.6), 50, 0),
    "Tied values, 9 runs": (median, among([0, 1, 9], [0.45, 0.1, 0.45]), 9, 1),
}
EFFORT = {
    "50 runs at 0.3, evenly over time": (effort, [0.006] * 50, 50, 49),
    "The same, with no last generation": (effort, [0.006] * 50, 50, None),
    "Every length nearly as good, 200 runs": (effort, 0.02 * 0.98 ** np.arange(100), 200, 99),
    "A rare success at once, 20 runs": (effort, [0.05, *[1e-9] * 48, 0.5], 20, 49),
    "One sharp peak, 1,000 runs": (effort, [*[1e-9] * 24, 0.1, *[1e-9] * 25], 1000, None),
}
DESIGNS: dict[str, Mapping[str, tuple]] = {
    "Overall": OVERALL,
    "Overall, seeds shared among problems": SHARED_SEEDS,
    "Overall, stopped at a width": STOPPED,
    "Tasks like these": TASKS,
    "These very tasks": THESE_TASKS,
    "Superiority": SUPERIORITY,
    "Median": MEDIAN,
    "ERT": ERT,
    "Koza's effort": EFFORT,
}
