"""A race: each cell's difference from its rival, and the interval, at every look."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator

from success_rates.render import style
from success_rates.render.charts.chart import Chart

_POINT = {"color": style.BLUE, "linestyle": "none", "marker": "o", "markersize": 3}
_MARKS: dict[str, dict[str, Any]] = {
    "Against the rival in the title": _POINT,
    "Against an earlier rival": _POINT | {"markerfacecolor": "white"},
    "Leading, so no rival": _POINT | {"color": style.GREY, "marker": "x"},
}


class RaceDifferences(Chart):
    """A panel for each cell but those that led at the end.

    `looks` has a row for each cell at each of its looks, in order: `panel` (the race's name, or
    ""), `series` (the cell's), `runs`, `rival` (a name, or None while the cell leads), and the
    `difference`, `lower` and `upper` of the cell's rate minus its rival's.
    """

    title = "How the race went"

    def __init__(self, looks: pd.DataFrame, margin: float | None) -> None:
        cells = (rows for _, rows in looks.groupby(["panel", "series"], sort=False))
        self.panels = [rows for rows in cells if pd.notna(rows["rival"].iloc[-1])]
        self.titles = [
            f"{last['panel']}{': ' * bool(last['panel'])}{last['series']} minus {last['rival']}"
            for last in (rows.iloc[-1] for rows in self.panels)
        ]
        first, last = looks["runs"].agg(["min", "max"])
        self.runs, self.margin = (first / 1.3, 1.3 * max(last, 4 * first)), margin
        self.limits = (looks["lower"].min() - 0.05, max(0, looks["upper"].max()) + 0.15)
        used = [name for name in _MARKS if any(_marked(rows)[name].any() for rows in self.panels)]
        self.legend = {name: Line2D([], [], **_MARKS[name]) for name in used if len(used) > 1}
        self.note = (
            "Each point is a moment at which the race was judged. One is beaten as soon as its "
            "interval lies below 0."
        ) + (f" The grey stripe is the margin, ±{margin:g}." if margin else "")

    def draw_panel(self, axes: Axes, panel: int) -> None:
        rows = self.panels[panel]
        axes.axhline(0, **style.REFERENCE_LINE)
        if self.margin:
            axes.axhspan(-self.margin, self.margin, color="0.9", lw=0, zorder=0)
        axes.vlines(rows["runs"], rows["lower"], rows["upper"], color=style.BLUE, linewidth=0.8)
        heights = rows["difference"].fillna(self.limits[1] - 0.05)  # a leader's marks go on top
        for name, chosen in _marked(rows).items():
            axes.plot(rows["runs"][chosen], heights[chosen], **_MARKS[name])
        axes.set(xscale="log", xlim=self.runs, ylim=self.limits, xlabel="Runs of each")
        axes.set_ylabel("Difference in success rate")
        steps = (1, 2, 5) if self.runs[1] < 50 * self.runs[0] else (1,)
        axes.xaxis.set(major_locator=LogLocator(subs=steps), minor_locator=NullLocator())
        axes.xaxis.set_major_formatter("{x:,.0f}")


def _marked(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """For each of `_MARKS`, the looks that get it."""
    last, leads = rows["rival"] == rows["rival"].iloc[-1], rows["rival"].isna()
    return dict(zip(_MARKS, (last, ~last & ~leads, leads), strict=True))
