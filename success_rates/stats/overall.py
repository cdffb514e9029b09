"""Compare two algorithms over several problems at once."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtr, stdtrit

from success_rates.stats.arguments import Floats, fraction
from success_rates.stats.comparison import Comparison, checked_tables, settled, single
from success_rates.stats.limits import lower_limits
from success_rates.stats.paired import compare_paired_many

_HARMLESS_EXCESS = 1.1  # a variance this much over the one assumed leaves 94% coverage of 95%


def compare_overall(
    k1: ArrayLike, n1: ArrayLike, k2: ArrayLike, n2: ArrayLike, alpha: float = 0.05
) -> Comparison:
    """Compare two algorithms over several problems, from independent runs.

    The result is about these problems only: it treats them as fixed, not as a sample of others.
    A problem that no run solves, or that all do, counts as a difference of 0.

    Parameters
    ----------
    k1, n1 : array_like
        The successes and the runs of the first algorithm, with an entry for each problem. A single
        number stands for all problems.
    k2, n2 : array_like
        Those of the second.
    alpha : float
        1 minus the confidence level.

    Returns
    -------
    Comparison
        The Mantel-Haenszel `difference`, which is the mean of first minus second with the weights
        n1 n2 / (n1 + n2). The limits and the `p_value` both come from Miettinen and Nurminen's
        stratified score statistic, with a continuity correction.

    References
    ----------
    Mantel and Haenszel (1959), "Statistical aspects of the analysis of data from retrospective
    studies of disease", Journal of the National Cancer Institute 22(4).

    Miettinen and Nurminen (1985), "Comparative analysis of two rates", Statistics in Medicine 4(2).

    Examples
    --------
    >>> result = sr.compare_overall([23, 50, 0], 50, [14, 45, 0], 50)
    >>> print(f"{result.difference:.2f} [{result.lower:.2f}, {result.upper:.2f}]")
    0.09 [0.02, 0.18]
    >>> round(result.p_value, 3)
    0.011
    """
    tables = checked_tables(k1, n1, k2, n2)
    if tables.ndim > 2 or tables.size == 0:
        raise ValueError("the counts must have one entry for each problem, and at least one")
    k1, n1, k2, n2 = tables[:, None]
    return single(compare_overall_many(k1, n1, k2, n2, fraction(alpha, "alpha")))


def compare_overall_many(
    k1: ArrayLike,
    n1: ArrayLike,
    k2: ArrayLike,
    n2: ArrayLike,
    alpha: float = 0.05,
    stopped: bool = False,
) -> Comparison:
    """`compare_overall` for each row. A problem is left out where either side has 0 runs.

    `stopped` says that the experiments stopped at a width.
    """
    k1, n1, k2, n2 = tables = np.array(np.broadcast_arrays(k1, n1, k2, n2), float)
    tables = np.where(n1 * n2 > 0, tables, np.reshape([0, 1, 0, 1], (4, 1, 1)))
    return stratified(tables, n1 * n2 / np.maximum(1, n1 + n2), alpha, stopped)


def stratified(tables: Floats, weights: Floats, alpha: float, stopped: bool = False) -> Comparison:
    """The weighted mean difference. `tables` has the axes count, contest and problem."""
    # The upper limit is the lower one of the opposite difference, so each contest comes both ways.
    tables, contests = np.hstack([tables, tables[[2, 3, 0, 1]]]), len(weights)
    shares = np.tile(weights / weights.sum(axis=1, keepdims=True), (2, 1))
    k1, n1, k2, n2 = tables
    leads = k1 / n1 - k2 / n2
    difference = (shares * leads).sum(axis=1)
    corrected = difference - (shares / np.minimum(n1, n2)).max(axis=1) / 2
    if stopped:
        # Stopping biases a problem's lead by up to this, which many problems do not average out.
        corrected -= (shares * 2 / (n1 + n2)).sum(axis=1)

    # Assuming one common difference lets the sides with many runs dictate the rates of those with
    # few, which can understate the variance many times over, unless all runs weigh the same. Where
    # it does, the problems' own differences are tried too, all shifted alike to give the candidate.
    varied = shares * ((k1 + k2 > 0) & (k1 + k2 < n1 + n2) | (np.minimum(n1, n2) < 2))
    varied_share = np.maximum(varied.sum(axis=1), 1e-300)
    run_weights = np.hstack([varied / n1, varied / n2])
    lightest = run_weights.min(axis=1, where=run_weights > 0, initial=1)
    is_uneven = ~np.isclose(lightest, run_weights.max(axis=1), atol=0)
    common = _variance(tables, varied, (difference / varied_share)[:, None])
    is_uneven &= _variance(tables, varied, leads, common=False) > _HARMLESS_EXCESS * common
    is_uneven &= np.count_nonzero(varied, axis=1) > 1

    def deviation(candidates: Floats, cases: np.ndarray) -> Floats:
        variance = _variance(tables[:, cases], shares[cases], candidates[:, None])
        among = is_uneven[cases]
        uneven = cases[among]
        shift = (candidates[among] - difference[uneven]) / varied_share[uneven]
        shifted = leads[uneven] + shift[:, None]
        apart = _variance(tables[:, uneven], varied[uneven], shifted, common=False)
        variance[among] = np.maximum(variance[among], apart)
        return np.sqrt(np.maximum(variance, 1e-300))

    def tail(candidates: Floats, cases: np.ndarray) -> Floats:
        return ndtr((candidates - corrected[cases]) / deviation(candidates, cases))

    cases = np.arange(2 * contests)
    limits = lower_limits(tail, -1, corrected, deviation(corrected, cases), alpha)
    p_values = np.minimum(1, 2 * tail(np.zeros(cases.size), cases).reshape(2, -1).min(axis=0))
    return settled(difference[:contests], limits[:contests], -limits[contests:], p_values, alpha)


def allow_for_seeds(
    result: Comparison, won: ArrayLike, lost: ArrayLike, pairs: ArrayLike, alpha: float
) -> Comparison:
    """Widen overall results where each seed serves many problems, and may sway them all.

    A row is a contest and a column a seed. Of the `pairs` problems on which both ran that seed,
    only the first solved `won`, and only the second `lost`.
    """
    won, lost, pairs = np.asarray(won, float), np.asarray(lost, float), np.asarray(pairs, float)
    seeds, total = np.count_nonzero(pairs, axis=1), pairs.sum(axis=1)
    mean, freedom = (won - lost).sum(axis=1) / total, np.maximum(1, seeds - 1)
    squares = ((won - lost - mean[:, None] * pairs) ** 2).sum(axis=1) * seeds / freedom
    error = np.where(seeds > 1, np.maximum(np.sqrt(squares) / total, 1e-100), np.inf)
    margin = -stdtrit(freedom, alpha / 2) * error
    student = mean, mean - margin, mean + margin, 2 * stdtr(freedom, -abs(mean) / error)

    # Student's interval misses a rare seed that decides much. The pairs' interval does not, once
    # the counts are divided by the design effect: the seeds' variance over that of independent
    # pairs. One more win, as if shared by all problems, keeps a few wins from showing independence.
    problems = (pairs**2).sum(axis=1) / total
    independent = (won + lost).sum(axis=1) - total * mean**2
    excess = (squares + problems) / (independent + 1) - 1
    # Few seeds tend to show too little of it, so it is raised by two standard errors of a variance.
    effect = np.clip(1 + excess * (1 + 2 * np.sqrt(2 / freedom)), 1, problems)
    effective = compare_paired_many(
        won.sum(1) / effect, lost.sum(1) / effect, total / effect, alpha
    )

    _, lower, upper, p_values = np.stack([result, student, effective], axis=1)
    lower, upper = np.maximum(-1, lower.min(axis=0)), np.minimum(1, upper.max(axis=0))
    p_values = np.where(mean * result.difference > 0, p_values.max(axis=0), 1)
    return settled(result.difference, lower, upper, p_values, alpha)


def _variance(tables: Floats, shares: Floats, difference: Floats, common: bool = True) -> Floats:
    """Of the weighted mean difference, at each problem's likeliest two rates that differ so."""
    difference = np.clip(difference, -1, 1)
    k1, n1, k2, n2 = tables
    runs, successes = n1 + n2, k1 + k2
    # The second rate is the middle root of x³ + 3ax² + bx + c.
    a = ((runs + n2) * difference - runs - successes) / (3 * runs)
    b = ((n2 * difference - runs - 2 * k2) * difference + successes) / runs
    c = k2 * difference * (1 - difference) / runs
    radius = np.sqrt(np.maximum(a**2 - b / 3, 1e-100))
    cosine = np.clip((a**3 - a * b / 2 + c / 2) / radius**3, -1, 1)
    root = 2 * radius * np.cos((np.pi + np.arccos(cosine)) / 3) - a
    root = np.where(difference == 0, successes / runs, root)  # free of rounding
    rate2 = np.clip(root, np.maximum(0, -difference), np.minimum(1, 1 - difference))
    rate1 = rate2 + difference
    rates, sizes = np.array([rate1, rate2]), np.array([n1, n2])
    # Each fitted rate costs a run: a common difference leaves one rate to fit, and otherwise two.
    if common:
        variances = rates * (1 - rates) / sizes * runs / (runs - 1)
    else:  # a single run shows no spread, so it gets the most that is possible
        variances = np.where(sizes < 2, 0.25, rates * (1 - rates)) / np.maximum(sizes - 1, 1)
    return (shares**2 * variances).sum(axis=(0, 2))
