"""A race: each cell's difference from its last rival, and the interval, whenever they met."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from success_rates.render import style
from success_rates.render.charts.chart import Chart


class RaceDifferences(Chart):
    """A panel for each cell but those that led at the end.

    `looks` has a row for each cell at each of its looks, in order: `panel` (the race's name, or
    ""), `series` (the cell's), `runs`, `rival` (a name, or None while the cell leads), the
    `difference`, `lower` and `upper` of the cell's rate minus its rival's, and the race's `margin`.
    """

    def __init__(self, looks: pd.DataFrame) -> None:
        self.panels, titles = [], []
        for (race, name), rows in looks.groupby(["panel", "series"], sort=False):
            if pd.notna(rival := rows["rival"].iloc[-1]):
                self.panels.append(rows[rows["rival"] == rival])
                titles.append(f"{race}: " * bool(race) + f"{name} minus {rival}")
        first, last = looks["runs"].agg(["min", "max"])
        self.titles, self.runs = titles, (first / 1.3, 1.3 * max(last, 4 * first))
        self.limits = (looks["lower"].min() - 0.05, max(0, looks["upper"].max()) + 0.05)

    def draw_panel(self, axes: Axes, panel: int) -> None:
        rows = self.panels[panel]
        axes.axhline(0, **style.REFERENCE_LINE)
        if margin := rows["margin"].iloc[0]:
            axes.axhspan(-margin, margin, color="0.9", lw=0, zorder=0)
        axes.vlines(rows["runs"], rows["lower"], rows["upper"], color=style.BLUE, linewidth=0.8)
        axes.plot(rows["runs"], rows["difference"], "o", color=style.BLUE, markersize=3)
        axes.set(xscale="log", xlim=self.runs, ylim=self.limits, xlabel="Runs of each")
        axes.set_ylabel("Difference in success rate")
        steps = (1, 2, 5) if self.runs[1] < 50 * self.runs[0] else (1,)
        axes.xaxis.set(major_locator=LogLocator(subs=steps), minor_locator=NullLocator())
        axes.xaxis.set_major_formatter("{x:,.0f}")
