"""Olson's advice on intervals of the mean ± `z` standard errors, for normal data."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import norm, t

from analysis.claims.verdicts import ALIKE, Finding, graded, strict
from analysis.exact_grids import ALPHA, NOMINAL
from success_rates.stats.comparison import compare
from success_rates.stats.intervals import critical_z, interval
from success_rates.wording import listing, p_equals


def standard_errors_give_a_95_percent_interval(z: float, runs: Sequence[int]) -> Finding:
    coverage = 1 - 2 * t.sf(z, np.subtract(runs, 1))
    return Finding(
        graded(abs(coverage - NOMINAL) <= ALIKE),
        f"It covers {listing(f'{share:.3f}' for share in coverage)} at N = {listing(runs)}. The "
        "post asks for 30 runs or more; Student's t is exact at any N.",
    )


def separate_intervals_are_significant(z: float) -> Finding:
    ratios = np.geomspace(1, 1000, 100)  # of the two standard errors
    false_alarms = 2 * norm.sf(z * (1 + ratios) / np.hypot(1, ratios))
    return Finding(
        strict(false_alarms <= ALPHA),
        f"With no true difference, two intervals separate with probability {false_alarms[0]:.4f} "
        f"if their standard errors are equal, and at most {false_alarms.max():.4f} if one is up to "
        f"{ratios[-1]:,.0f} times the other.",
    )


def overlap_means_no_difference(z: float, example: tuple[int, int, int, int]) -> Finding:
    """`example` is k₁, n₁, k₂, n₂."""
    threshold = z * np.sqrt(2)  # the z statistic at which two equal intervals just touch
    test_power = 0.8
    rule_power = norm.sf(threshold - critical_z(ALPHA) - norm.ppf(test_power))
    k1, n1, k2, n2 = example
    lower, upper = interval([k1, k2], [n1, n2])
    relation = "overlap" if lower.max() <= upper.min() else "do not overlap"
    return Finding(
        strict(threshold <= critical_z(ALPHA)),
        f"As a test, the rule has α = {2 * norm.sf(threshold):.4f}, and finds {rule_power:.0%} of "
        f"the differences of which a z-test finds {test_power:.0%}. The Wilson intervals of "
        f"{k1}/{n1} and {k2}/{n2} {relation}, and Fisher's test gives "
        f"{p_equals(compare(*example).p_value)}.",
    )


def separate_intervals_mean_winning_95_percent(z: float, runs: int) -> Finding:
    gap = 2 * z / np.sqrt(runs)  # between the means, in standard deviations of one run
    wins = norm.cdf(gap / np.sqrt(2))
    return Finding(
        strict(wins >= NOMINAL),
        f"When the intervals just separate at N = {runs}, a run of the better algorithm beats a "
        f"run of the other with probability {wins:.2f}. The 95% is about the means, not the runs.",
    )
