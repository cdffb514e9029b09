"""The paper's claims about width, and about the number of runs that a width takes."""

import numpy as np
import pandas as pd

from analysis.claims.verdicts import Finding, graded
from analysis.exact_grids import NOMINAL
from success_rates.wording import METHOD_NAMES, listing

_ROUNDING = 1e-9


def width_peaks_at_one_half_and_falls_with_runs(width: pd.DataFrame) -> Finding:
    """`width` is an `exact_grid` whose rates include ½."""
    peaks, falls, exceptions = [], [], ""
    for method in width.columns:
        surface = width[method].unstack("rate")
        peaks.append((surface.max(axis=1) <= surface[0.5] + _ROUNDING).all())
        rises = surface.diff() > _ROUNDING
        falls.append(not rises.any(axis=None))
        if not falls[-1]:
            rates = rises.columns[rises.any()].to_numpy(float)
            exceptions += (
                f" {METHOD_NAMES[method]}'s can grow with n, but only for p within "
                f"{np.minimum(rates, 1 - rates).max():.3f} of an end."
            )
    return Finding(
        graded(peaks + falls),
        f"Expected width is greatest at ½ for {sum(peaks)} of the {len(peaks)} methods, and falls "
        f"with every added run for {sum(falls)}.{exceptions}",
    )


def wilson_needs_the_fewest_runs(sizes: pd.DataFrame) -> Finding:
    """`sizes` has a column of runs for each method, indexed by the anticipated rate."""
    beats = sizes.drop(columns="wilson").gt(sizes["wilson"] + _ROUNDING, axis=0)
    not_extreme = beats.loc[(beats.index >= 0.2) & (beats.index <= 0.8)]
    ranges = [
        f"than {METHOD_NAMES[method]} for p₀ from {rates.min():.3f} to {rates.max():.3f}"
        if len(rates := beats.index[beats[method]])
        else f"than {METHOD_NAMES[method]} for no p₀"
        for method in beats.columns
    ]
    return Finding(
        graded(not_extreme.all(axis=1)),
        f"By equations 7 to 9 at ε = 0.1, Wilson needs fewer runs {', and '.join(ranges)}. This "
        "judges the equations as printed. Agresti and Coull's interval contains Wilson's, so "
        "wherever equation 8 asks for fewer runs, it asks for too few.",
    )


def poisson_is_better_for_rare_successes(performance: pd.DataFrame) -> Finding:
    """`performance` is `rare_success_performance`. Better is narrower, or closer to nominal."""
    poisson, exact = (performance.xs(method) for method in ("poisson", "clopper-pearson"))
    narrower = poisson["width"] < exact["width"]
    closer = (poisson["coverage"] - NOMINAL).abs() < (exact["coverage"] - NOMINAL).abs()
    names = METHOD_NAMES | {"poisson": "Poisson"}
    means = "; ".join(
        f"{names[str(method)]} {row['coverage']:.3f} and {row['width']:.3f}"
        for method, row in performance.groupby("method").mean().iterrows()
    )
    return Finding(
        graded(narrower | closer),
        f"The paper names no Poisson interval, so we take Garwood's exact one, at n = "
        f"{listing(poisson.index)} and p up to 0.05. Against Clopper-Pearson it is narrower at "
        f"{narrower.sum()} of these n and closer to {NOMINAL} at {closer.sum()}. Mean coverage and "
        f"width: {means}.",
    )
