"""Every group's success rate or median, with its interval."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from success_rates.render import style
from success_rates.render.charts.chart import (
    LITERAL,
    MOST_OVERLAID,
    Chart,
    Look,
    lines,
    rate_limit,
    wrapped,
)
from success_rates.render.phrases import amount, confidence, method_name


class Forest(Chart):
    """A row for each group. The rows of one `panel` stand together, coloured by their `series`."""

    title = "Success rates and their intervals"

    def __init__(self, rates: pd.DataFrame, looks: Mapping[str, Look]) -> None:
        few = len(looks) <= MOST_OVERLAID
        self.rates = rates
        self.looks = looks if few else dict.fromkeys(looks, Look.number(0))
        self.rows = np.arange(len(rates), dtype=float)
        if few and len(looks) > 1 and rates["panel"].nunique() > 1:
            self.rows += 0.9 * pd.factorize(rates["panel"])[0]
            centres = pd.Series(self.rows).groupby(rates["panel"].to_numpy(), sort=False).mean()
            self.ticks, names = centres.to_numpy(), centres.index.tolist()
            self.legend = {
                name: Line2D([], [], color=look.color, marker=look.marker, markersize=4)
                for name, look in looks.items()
            }
        else:
            self.ticks, names = self.rows, rates["group"].tolist()
        self.names = [wrapped(name, 44) for name in names]

    def shape(self) -> tuple[int, float]:
        for_names = len(self.names) * (0.08 + 0.14 * lines(self.names))
        return 1, 0.45 + max(for_names, 0.125 * (self.rows[-1] + 1))

    def draw_panel(self, axes: Axes, panel: int) -> None:
        rates = self.rates
        fractions = [f"{k}/{n}" for k, n in zip(rates["successes"], rates["runs"], strict=True)]
        self._draw_rows(axes, rates[["rate", "lower", "upper"]].to_numpy(float), fractions)
        level, method = confidence(1 - rates["confidence"].iloc[0]), rates["interval"].iloc[0]
        kind = (
            "interval for tasks like these"
            if "these_lower" in rates
            else f"{method_name(method)} interval"
        )
        axes.set(
            xlim=(0, rate_limit(rates["upper"].max())), xlabel=f"Success rate, with {level} {kind}"
        )

    def _draw_rows(self, axes: Axes, numbers: np.ndarray, remarks: list[str]) -> None:
        """`numbers` has each row's estimate and limits, and `remarks` stand at the right."""
        rates, rows, (estimates, lower, upper) = self.rates, self.rows, numbers.T
        looks = [self.looks[name] for name in rates["series"]]
        axes.hlines(rows, lower, upper, colors=[look.color for look in looks], clip_on=False)
        for look in dict.fromkeys(looks):
            alike = np.array([other == look for other in looks])
            points = estimates[alike], rows[alike], look.marker
            axes.plot(*points, color=look.color, markersize=4, clip_on=False)
        axes.set_yticks(self.ticks, self.names, linespacing=1.0, **LITERAL)
        axes.set_ylim(rows[-1] + 0.8, -0.8)
        if self.legend:  # stripes lead the eye from a problem's name to its rows
            for _, block in list(pd.Series(rows).groupby(pd.factorize(rates["panel"])[0]))[::2]:
                axes.axhspan(block.min() - 0.95, block.max() + 0.95, color="0.95", lw=0, zorder=0)
        axes.grid(axis="x", color=style.PALE, linewidth=0.4)
        axes.tick_params(axis="x", labeltop=len(rates) > 40)
        counts = axes.secondary_yaxis("right")
        counts.set_yticks(rows, remarks, fontsize="small")
        for side, spine in ((axes, "left"), (counts, "right")):
            side.tick_params(axis="y", length=0, pad=7)
            side.spines[spine].set_visible(False)


class Medians(Forest):
    """A panel for each measure, with a row for each group."""

    title = "The median of each measure"

    def __init__(self, medians: pd.DataFrame, looks: Mapping[str, Look], alpha: float) -> None:
        super().__init__(medians[~medians.index.duplicated()], looks)
        self.medians, self.titles = medians, medians["measure"].unique().tolist()
        self.label = (
            "Median"
            + f", with {confidence(alpha)} interval" * medians["lower"].notna().any().item()
        )

    def draw_panel(self, axes: Axes, panel: int) -> None:
        rows = self.medians[self.medians["measure"] == self.titles[panel]]
        rows = rows[~rows.index.duplicated()].reindex(self.rates.index)
        numbers = rows[["median", "lower", "upper"]].to_numpy(float)
        known = numbers[np.isfinite(numbers)] if np.isfinite(numbers).any() else np.zeros(1)
        room = 0.05 * (np.ptp(known) or abs(known[0]) or 1)
        ends = known.min() - room, known.max() + room  # which an unbounded interval reaches
        self._draw_rows(axes, numbers.clip(*ends), [*map(amount, rows["median"])])
        axes.set(xlim=ends, xlabel=self.label)
