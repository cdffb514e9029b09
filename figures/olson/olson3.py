"""Olson's third figure: means, with nothing to show how uncertain they are."""

from figures.olson.algorithms import FEW_RUNS, algorithms, describe_means, draw_means
from figures.products import Plot
from figures.sources import Sources
from success_rates.render import style


def make(sources: Sources) -> Plot:
    pair = algorithms(sources, FEW_RUNS)
    figure, axes = style.panels(1, 1, 2.7)
    numbers = draw_means(axes.item(), pair, bands=False)
    style.legend_above(figure)
    caption = (
        f"These are the first runs of each bank, not a selection. {describe_means(*pair)} Nothing "
        "in the picture says whether another set of runs would agree."
    )
    return Plot(numbers, figure, caption)
