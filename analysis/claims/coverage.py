"""The paper's claims about coverage.

`coverage` is an `exact_grid`, and is only ever averaged. `lowest` is from `lowest_coverages`.
"""

import pandas as pd

from analysis.claims.verdicts import ALIKE, Finding, by_method, graded, strict
from analysis.exact_grids import NOMINAL, POOR_COVERAGE

CORNER_RUNS = range(20, 51)
CORNER_RATE = 0.1
_THRESHOLD = f"The paper gives no threshold, and we count a gap of up to {ALIKE} as alike."


def wald_covers_poorly(coverage: pd.DataFrame) -> Finding:
    means = coverage.groupby("runs").mean()
    is_worst = (means["wald"] < NOMINAL) & (means.idxmin(axis=1) == "wald")
    return Finding(
        graded(is_worst),
        f"Wald's mean coverage is the lowest, and below {NOMINAL}, {_where(is_worst)}. "
        f"At n = 5 the means are {by_method(_mean_at(coverage, 5))}; at n = 100, "
        f"{by_method(_mean_at(coverage, 100))}.",
    )


def clopper_pearson_is_conservative(lowest: pd.DataFrame) -> Finding:
    least = lowest["clopper-pearson"].min()
    return Finding(
        strict(least >= NOMINAL),
        f"Over all rates, and {_span(lowest.index)}, its lowest coverage is {least:.6f}.",
    )


def wilson_is_closest_to_nominal(coverage: pd.DataFrame, lowest: pd.DataFrame) -> Finding:
    errors = (coverage.groupby("runs").mean() - NOMINAL).abs()
    is_closest = errors.idxmin(axis=1) == "wilson"
    return Finding(
        graded(is_closest),
        f"Its mean coverage is the closest to {NOMINAL} {_where(is_closest)}, and never "
        f"further from it than {errors['wilson'].max():.3f}. That is an average: at each of "
        f"these n there are rates at which it covers {lowest['wilson'].max():.3f} or less.",
    )


def every_method_is_poor_in_the_corners(lowest: pd.DataFrame) -> Finding:
    """`lowest` is over the rates up to `CORNER_RATE`."""
    return Finding(
        strict(lowest.min() < POOR_COVERAGE),
        f"The figure is black below {POOR_COVERAGE}, so we call that poor. For n from "
        f"{lowest.index.min()} to {lowest.index.max()} and p within {CORNER_RATE} of 0 or 1, "
        f"coverage gets as low as {by_method(lowest.min())}.",
    )


def methods_agree_at_500_runs(coverage: pd.DataFrame, lowest: pd.DataFrame) -> Finding:
    means, worst = _mean_at(coverage, 500), _mean_at(lowest, 500)
    gaps = [values.max() - values.min() for values in (means, worst)]
    return Finding(
        graded([gap <= ALIKE for gap in gaps]),
        f"The four mean coverages lie within {gaps[0]:.3f} of each other. At each method's worst "
        f"rate, coverage gets as low as {by_method(worst)}. {_THRESHOLD}",
    )


def wilson_is_near_clopper_pearson_at_5_runs(coverage: pd.DataFrame) -> Finding:
    means = _mean_at(coverage, 5)[["wilson", "clopper-pearson"]]
    gap = means.max() - means.min()
    return Finding(
        strict(gap <= ALIKE), f"Mean coverage is {by_method(means)}, {gap:.3f} apart. {_THRESHOLD}"
    )


def three_methods_agree_near_one_half(coverage: pd.DataFrame) -> Finding:
    means = coverage.query("runs <= 49 and 0.45 <= rate <= 0.55").mean()
    three = means.drop("clopper-pearson")
    gap = three.max() - three.min()
    return Finding(
        strict(gap <= ALIKE),
        f"For p from 0.45 to 0.55 and n from 5 to 49, mean coverage is {by_method(means)}. The "
        f"three said to be alike span {gap:.3f}. {_THRESHOLD}",
    )


def _mean_at(coverage: pd.DataFrame, runs: int) -> "pd.Series[float]":
    return coverage.loc[[runs]].mean()


def _span(runs: "pd.Index[int]") -> str:
    if len(runs) == runs.max() - runs.min() + 1:
        return f"every n from {runs.min()} to {runs.max()}"
    return "n = " + ", ".join(map(str, runs))


def _where(is_so: "pd.Series[bool]") -> str:
    if is_so.all():
        return f"at {_span(is_so.index)}"
    return f"at {is_so.sum()} of {len(is_so)} values of n"
