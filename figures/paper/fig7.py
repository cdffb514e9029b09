"""Figure 7: mean coverage."""

from analysis.exact_grids import NOMINAL
from figures.paper.averages import AVERAGING, draw_averages
from figures.products import Plot
from figures.sources import Sources
from success_rates.render import style

FLOOR = 0.86


def make(sources: Sources) -> Plot:
    numbers, figure = draw_averages("coverage")
    for panel in figure.axes:
        panel.axhline(NOMINAL, **style.REFERENCE_LINE)
        panel.set_ylim(FLOOR, 1)
    by_runs, by_rate = numbers.dropna(subset="runs"), numbers.dropna(subset="rate")
    caption = (
        f"{AVERAGING} The grey line is the nominal {NOMINAL}. The panels stop at {FLOOR}, and Wald "
        f"goes on down to {by_runs['wald'].min():.3f} (top) and {by_rate['wald'].min():.3f} "
        "(bottom)."
    )
    return Plot(numbers, figure, caption)
