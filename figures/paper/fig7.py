"""Figure 7: mean coverage."""

from analysis.exact_grids import NOMINAL
from figures.paper.averages import AVERAGING, RUNS, draw_averages
from figures.products import Plot
from figures.sources import Sources
from success_rates.render import style

FLOOR = 0.86


def make(sources: Sources) -> Plot:
    numbers, figure = draw_averages("coverage")
    for panel in figure.axes:
        panel.axhline(NOMINAL, **style.REFERENCE_LINE)
        panel.set_ylim(FLOOR, 1)
    by_runs = numbers.dropna(subset="runs")
    caption = (
        f"{AVERAGING} The grey line is the nominal {NOMINAL}. The panels stop at {FLOOR}, and "
        f"Wald's mean goes on down: to {by_runs['wald'].min():.3f} at n = {RUNS[0]} (top), and "
        "towards 0 as p nears 0 or 1 (bottom)."
    )
    return Plot(numbers, figure, caption)
