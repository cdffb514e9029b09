"""Olson's fourth figure: the same means, with their confidence bands."""

from figures.olson.algorithms import FEW_RUNS, algorithms, describe_test, draw_means
from figures.products import Plot
from figures.sources import Sources
from success_rates.render import style


def make(sources: Sources) -> Plot:
    pair = algorithms(sources, FEW_RUNS)
    figure, axes = style.panels(1, 1, 2.7)
    numbers = draw_means(axes.item(), pair, bands=True)
    style.legend_above(figure)

    caption = "The bands are Student-t intervals for each generation by itself."
    final = numbers.groupby("algorithm").tail(1)
    if final["lower"].isna().any():
        caption += " A single run has no band."
    else:
        overlap = final["lower"].max() <= final["upper"].min()
        caption += f" At the end they {'overlap' if overlap else 'do not overlap'}."
    return Plot(numbers, figure, f"{caption} {describe_test(*pair)}")
