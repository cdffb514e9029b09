"""Every group's estimate, with its interval."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from success_rates.render import style
from success_rates.render.charts.chart import LITERAL, MOST_OVERLAID, Chart, Look, lines, wrapped


class Forest(Chart):
    """A row for each group, and a plot for each `measure`.

    `rows` also has the `group`, its `estimate`, `lower` and `upper`, and a `remark` for the right
    edge. The groups of one `panel` stand together, coloured by their `series`.
    """

    def __init__(
        self, rows: pd.DataFrame, looks: Mapping[str, Look], label: str, limit: float | None = None
    ) -> None:
        groups, few = rows[~rows.index.duplicated()], len(looks) <= MOST_OVERLAID
        self.rows, self.label, self.limit = rows, label, limit
        self.titles = rows["measure"].unique().tolist()
        self.looks = looks if few else dict.fromkeys(looks, Look.number(0))
        self.heights = pd.Series(np.arange(len(groups), dtype=float), groups.index)
        ticks = self.heights.set_axis(groups["group"])
        if few and len(looks) > 1 and groups["panel"].nunique() > 1:
            self.heights += 0.9 * pd.factorize(groups["panel"])[0]
            ticks = self.heights.groupby(groups["panel"], sort=False).mean()
            self.legend = {name: look.line(linestyle="solid") for name, look in looks.items()}
        self.ticks, self.names = ticks.to_numpy(), [wrapped(name, 44) for name in ticks.index]

    def shape(self) -> tuple[int, float]:
        for_names = len(self.names) * (0.08 + 0.14 * lines(self.names))
        return 1, 0.45 + max(for_names, 0.125 * (self.heights.max() + 1))

    def draw_panel(self, axes: Axes, panel: int) -> None:
        rows = self.rows[self.rows["measure"] == self.titles[panel]]
        numbers = rows[["estimate", "lower", "upper"]].to_numpy(float)
        known = numbers[np.isfinite(numbers)] if np.isfinite(numbers).any() else np.zeros(1)
        room = 0.05 * (np.ptp(known) or abs(known[0]) or 1)
        ends = (0, self.limit) if self.limit else (known.min() - room, known.max() + room)
        estimates, lower, upper = numbers.clip(*ends).T  # an unbounded interval reaches the edge
        heights, looks = self.heights[rows.index], [self.looks[name] for name in rows["series"]]
        axes.hlines(heights, lower, upper, colors=[look.color for look in looks], clip_on=False)
        for look in dict.fromkeys(looks):
            alike = np.array([other == look for other in looks])
            points = estimates[alike], heights.to_numpy()[alike], look.marker
            axes.plot(*points, color=look.color, markersize=4, clip_on=False)
        axes.set_yticks(self.ticks, self.names, linespacing=1.0, **LITERAL)
        axes.set(xlim=ends, ylim=(self.heights.max() + 0.8, -0.8), xlabel=self.label)
        if self.legend:  # stripes lead the eye from a problem's name to its rows
            for _, block in [*heights.groupby(rows["panel"], sort=False)][::2]:
                axes.axhspan(block.min() - 0.95, block.max() + 0.95, color="0.95", lw=0, zorder=0)
        axes.grid(axis="x", color=style.PALE, linewidth=0.4)
        axes.tick_params(axis="x", labeltop=len(rows) > 40)
        remarks = axes.secondary_yaxis("right")
        remarks.set_yticks(heights, rows["remark"], fontsize="small")
        for side, spine in ((axes, "left"), (remarks, "right")):
            side.tick_params(axis="y", length=0, pad=7)
            side.spines[spine].set_visible(False)
