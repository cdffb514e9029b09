"""Figure 8: mean expected width."""

from figures.paper.averages import AVERAGING, draw_averages
from figures.products import Plot
from figures.sources import Sources


def make(sources: Sources) -> Plot:
    numbers, figure = draw_averages("width")
    for panel in figure.axes:
        panel.set_ylim(bottom=0)
    caption = f"{AVERAGING} As in the paper, limits that leave [0, 1] are not clipped."
    return Plot(numbers, figure, caption)
