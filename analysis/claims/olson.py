"""Olson's advice on intervals of the mean ± `z` standard errors, for normal data."""

import numpy as np

from analysis.claims.verdicts import ALIKE, Finding, graded, strict
from analysis.error_bars import OLSONS_RUNS, Z_TEST_POWER, false_alarms, rules_of_thumb
from analysis.exact_grids import ALPHA, NOMINAL
from success_rates.stats.comparison import compare
from success_rates.stats.intervals import interval
from success_rates.wording import listing, p_equals


def standard_errors_give_a_95_percent_interval(z: float) -> Finding:
    coverage = rules_of_thumb(z)["coverage"]
    return Finding(
        graded(abs(coverage - NOMINAL) <= ALIKE),
        f"It covers {listing(f'{share:.3f}' for share in coverage)} at {listing(coverage.index)} "
        f"runs, and we accept anything within {ALIKE} of {NOMINAL}. The post asks for "
        f"{OLSONS_RUNS} runs or more. Student's t interval is exact at any number.",
    )


def separate_intervals_are_significant(z: float) -> Finding:
    ratios = np.geomspace(1, 1000, 100)
    chances = false_alarms(z, ratios)
    return Finding(
        strict(chances <= ALPHA),
        f"With no true difference, two intervals separate with probability {chances[0]:.4f} if "
        f"their standard errors are equal, and at most {chances.max():.4f} if one is up to "
        f"{ratios[-1]:,.0f} times the other.",
    )


def overlap_means_no_difference(z: float, example: tuple[int, int, int, int]) -> Finding:
    """`example` is k₁, n₁, k₂, n₂."""
    power = rules_of_thumb(z)["power"][OLSONS_RUNS]
    k1, n1, k2, n2 = example
    lower, upper = interval([k1, k2], [n1, n2], "wilson")
    relation = "overlap" if lower.max() <= upper.min() else "do not overlap"
    return Finding(
        strict(power >= Z_TEST_POWER),
        f"Take a real difference that a z-test detects {Z_TEST_POWER:.0%} of the time. The two "
        f"intervals separate only {power:.0%} of the time. For example, the Wilson intervals of "
        f"{k1}/{n1} and {k2}/{n2} {relation}, and Fisher's test gives "
        f"{p_equals(compare(*example).p_value)}.",
    )


def separate_intervals_mean_winning_95_percent(z: float) -> Finding:
    wins = rules_of_thumb(z)["wins"][OLSONS_RUNS]
    return Finding(
        strict(wins >= NOMINAL),
        f"When the intervals of {OLSONS_RUNS} runs just separate, a run of the better algorithm "
        f"beats a run of the other with probability {wins:.2f}. The 95% is about the means, not "
        "the runs.",
    )
