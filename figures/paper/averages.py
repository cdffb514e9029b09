"""Figures 7 and 8: a measure averaged over the rates (top) and over the runs (bottom)."""

import pandas as pd
from matplotlib.figure import Figure

from analysis.exact_grids import RATES_IN_A_MEAN, exact_grid, rate_grid
from figures.paper.curves import RATE_LABEL, RUNS_LABEL, draw_methods
from success_rates.render import style

RUNS = range(5, 101)
FEW_RUNS = range(5, 50)
RATES = rate_grid(RATES_IN_A_MEAN)
AVERAGING = (
    f"Top: the exact value averaged over {len(RATES):,} evenly spaced rates. Bottom: averaged over "
    f"n = {FEW_RUNS[0]} to {FEW_RUNS[-1]}."
)


def draw_averages(measure: str) -> tuple[pd.DataFrame, Figure]:
    """The figure and its numbers, in which whatever is averaged over is left empty."""
    grid = exact_grid(measure, RUNS, RATES)
    by_runs = grid.groupby("runs").mean()
    by_rate = grid.loc[list(FEW_RUNS)].groupby("rate").mean()

    figure, axes = style.panels(2, 1, 5.2)
    top, bottom = axes.flat
    draw_methods(top, by_runs, markers=8)
    top.set(xlabel=RUNS_LABEL, ylabel=f"Mean {measure} over $p$", xlim=(RUNS[0], RUNS[-1]))
    top.set_xticks([5, 20, 40, 60, 80, 100])
    draw_methods(bottom, by_rate, markers=8)
    bottom.set(xlabel=RATE_LABEL, ylabel=f"Mean {measure} over $n$", xlim=(0, 1))
    style.legend_above(figure)

    numbers = pd.concat([by_runs.reset_index(), by_rate.reset_index()], ignore_index=True)
    return numbers[["runs", "rate", *grid.columns]], figure
