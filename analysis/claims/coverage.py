"""The paper's claims about coverage. Each check reads an `exact_grid` of it."""

import pandas as pd

from analysis.claims.verdicts import ALIKE, Finding, by_method, graded, strict
from analysis.exact_grids import NOMINAL, POOR_COVERAGE


def wald_covers_poorly(coverage: pd.DataFrame) -> Finding:
    means = coverage.groupby("runs").mean()
    is_worst = (means["wald"] < NOMINAL) & (means.idxmin(axis=1) == "wald")
    return Finding(
        graded(is_worst),
        f"Wald's mean coverage is the lowest, and below {NOMINAL}, {_how_often(is_worst)}. "
        f"At n = 5 the means are {by_method(_mean_at(coverage, 5))}; at n = 100, "
        f"{by_method(_mean_at(coverage, 100))}.",
    )


def clopper_pearson_is_conservative(coverage: pd.DataFrame) -> Finding:
    lowest = coverage["clopper-pearson"].min()
    return Finding(
        strict(lowest >= NOMINAL),
        f"Its lowest exact coverage over {len(coverage):,} pairs of n and p is {lowest:.6f}.",
    )


def wilson_is_closest_to_nominal(coverage: pd.DataFrame) -> Finding:
    errors = (coverage.groupby("runs").mean() - NOMINAL).abs()
    is_closest = errors.idxmin(axis=1) == "wilson"
    return Finding(
        graded(is_closest),
        f"Its mean coverage is the closest to {NOMINAL} {_how_often(is_closest)}, and never "
        f"further from it than {errors['wilson'].max():.3f}.",
    )


def every_method_is_poor_in_the_corners(coverage: pd.DataFrame) -> Finding:
    on_map = coverage.query("20 <= runs <= 200")
    corners = on_map.query("runs <= 50 and (rate < 0.1 or rate > 0.9)")
    return Finding(
        strict(corners.min() < POOR_COVERAGE),
        "In the corners (n from 20 to 50, p within 0.1 of an end) the lowest coverage is "
        f"{by_method(corners.min())}. The share of the whole map below {POOR_COVERAGE}, the "
        f"paper's own threshold, is {by_method((on_map < POOR_COVERAGE).mean(), '.1%')}.",
    )


def methods_agree_at_500_runs(coverage: pd.DataFrame) -> Finding:
    curves = coverage.query("runs == 500")
    means = curves.mean()
    on_average = means.max() - means.min()
    at_worst = (curves.max(axis=1) - curves.min(axis=1)).max()
    return Finding(
        graded([on_average <= ALIKE, at_worst <= ALIKE]),
        f"The four mean coverages lie within {on_average:.3f} of each other. At single rates the "
        f"gap reaches {at_worst:.3f}: the minima are {by_method(curves.min())}.",
    )


def wilson_is_near_clopper_pearson_at_5_runs(coverage: pd.DataFrame) -> Finding:
    means = _mean_at(coverage, 5)[["wilson", "clopper-pearson"]]
    gap = means.max() - means.min()
    return Finding(strict(gap <= ALIKE), f"Mean coverage is {by_method(means)}, {gap:.3f} apart.")


def three_methods_agree_near_one_half(coverage: pd.DataFrame) -> Finding:
    means = coverage.query("runs <= 49 and 0.45 <= rate <= 0.55").mean()
    three = means.drop("clopper-pearson")
    gap = three.max() - three.min()
    return Finding(
        strict(gap <= ALIKE),
        f"For p from 0.45 to 0.55 and n from 5 to 49, mean coverage is {by_method(means)}. The "
        f"three said to be alike span {gap:.3f}.",
    )


def _mean_at(coverage: pd.DataFrame, runs: int) -> "pd.Series[float]":
    return coverage.xs(runs, level="runs").mean()


def _how_often(is_so: "pd.Series[bool]") -> str:
    sizes = is_so.index
    return f"at {is_so.sum()} of {len(sizes)} values of n between {sizes.min()} and {sizes.max()}"
