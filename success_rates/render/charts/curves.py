"""Curves over time: a panel for each problem, with algorithms overlaid."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from success_rates.render.charts.chart import MOST_OVERLAID, Chart, Look, add_legend, rate_limit

_MOST_BANDS = 8  # in one panel; more would hide the curves
_STEPS = [1, 2, 5, 10]  # between ticks
_LOG_TIME_RATIO, _LOG_MEDIAN_RATIO = 100, 1000  # a range this wide gets a logarithmic axis
_LARGEST = 1e150  # more is a penalty that stands for infinity, and would overflow an axis


class Curves(Chart):
    """`rows` has the `panel`, `series`, time and `estimate`, and any `lower` and `upper` limit.

    A `share` lies between 0 and 1. If `carried`, a curve that ends early goes on from a marker.
    """

    def __init__(
        self, rows: pd.DataFrame, looks: Mapping[str, Look], label: str, share: bool, carried: bool
    ) -> None:
        self.time = next(name for name in ("seconds", "evaluations", "generation") if name in rows)
        numbers = rows.reindex(columns=["estimate", "lower", "upper"])
        self.rows = rows = rows.assign(**numbers.where(numbers.abs() < _LARGEST))
        self.label, self.share, self.carried = label, share, carried
        self.limit = rate_limit(numbers.max().max())
        # Too many curves to overlay are spread over panels, each with a legend of its own.
        self.looks = looks if len(looks) <= MOST_OVERLAID else None
        place = rows.groupby("panel")["series"].transform(lambda names: pd.factorize(names)[0])
        parts = rows.groupby(
            ["panel", place // (MOST_OVERLAID if self.looks else _MOST_BANDS)], sort=False
        )
        self.panels = [dict([*part.groupby("series", sort=False)]) for _, part in parts]
        self.titles = [str(part["panel"].iloc[0]) for _, part in parts]
        self.has_bands = rows["lower"].notna().any() and max(map(len, self.panels)) <= _MOST_BANDS
        shown = set(rows["series"]) - {""} if self.looks else set()
        self.legend = {name: look.line(marker="") for name, look in looks.items() if name in shown}

    def draw_panel(self, axes: Axes, panel: int) -> None:
        curves = self.panels[panel]
        looks = self.looks or {name: Look.number(place) for place, name in enumerate(curves)}
        rows = self.rows[self.rows["panel"] == self.titles[panel]]  # a problem has one scale
        start, end = self._scale_time(axes, rows[self.time])
        in_steps = self.share or "generation" not in rows
        for name, curve in curves.items():
            last, stops_early = len(curve) - 1, curve[self.time].iloc[-1] < rows[self.time].max()
            if self.carried or (self.share and curve["estimate"].iloc[-1] == 1):
                curve = pd.concat([curve, curve.tail(1).assign(**{self.time: end})])
            time, look = np.maximum(curve[self.time].to_numpy(float), start), looks[name]
            if self.has_bands:
                band = axes.fill_between(
                    time, curve["lower"], curve["upper"], step="post" if in_steps else None
                )
                band.set(color=look.color, alpha=0.14, linewidth=0)
            look = look if not last or (stops_early and self.carried) else look._replace(marker="")
            [line] = axes.plot(time, curve["estimate"].to_numpy(), **look._asdict())
            line.set(
                markevery=[last], markersize=4, drawstyle="steps-post" if in_steps else "default"
            )
        axes.yaxis.set_major_locator(MaxNLocator(6 if len(self.panels) < 7 else 3, steps=_STEPS))
        if self.share:
            axes.set_ylim(-0.03 * self.limit, 1.03 * self.limit)
        else:
            _scale_medians(
                axes, rows[["estimate", "lower", "upper"] if self.has_bands else ["estimate"]]
            )
        axes.set(xlabel=self.time.capitalize(), ylabel=self.label)
        if self.looks is None:
            samples = {name: looks[name].line(marker="") for name in curves}
            corner = "upper left" if self.share else "upper right"
            add_legend(axes, samples, loc=corner, fontsize=6, labelspacing=0.1)

    def _scale_time(self, axes: Axes, times: pd.Series) -> tuple[float, float]:
        start, end = times.min(), times.max() if times.nunique() > 1 else times.min() + 1
        all_times = self.rows[self.time]
        earliest = all_times[all_times > 0].min()
        # The axis ends a little later, or a step at the very end would hide in the edge.
        if self.time != "generation" and all_times.max() >= _LOG_TIME_RATIO * earliest:
            start = earliest if all_times.min() > 0 else min(earliest, max(1, earliest / 1.5))
            end = max(end, 10 * start)
            axes.set(xscale="log", xlim=(start, end * (end / start) ** 0.015))
            axes.xaxis.set_minor_locator(NullLocator())  # they are slow to draw
        else:
            ticks = 8 if len(self.panels) == 1 else 5 if end < 10_000 else 3
            axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=end > 5, steps=_STEPS))
            axes.set_xlim(start, end + 0.015 * (end - start))
        return start, end


def _scale_medians(axes: Axes, numbers: pd.DataFrame) -> None:
    """A logarithmic axis if only that would show them, which has no place for negative values."""
    medians, values = numbers["estimate"], pd.Series(numbers.to_numpy().ravel()).dropna()
    if not (medians.min() >= 0 and medians.max() >= _LOG_MEDIAN_RATIO * medians[medians > 0].min()):
        if margin := 0.04 * np.nan_to_num(values.max() - values.min()):
            axes.set_ylim(values.min() - margin, values.max() + margin)
        return
    least, most = values[values > 0].min(), values.max()
    if values.min() > 0:
        axes.set(yscale="log", ylim=(least / 3, most * 3))
    else:  # 0 gets a place of its own, under the least power of ten
        least = max(least, most * 1e-200, 1e-280)  # or Matplotlib overflows
        low, high = math.floor(math.log10(least)), math.ceil(math.log10(most))
        stride = math.ceil((high - low) / 5)
        axes.set_yscale("symlog", linthresh=10.0**low, linscale=0.6 * stride)
        powers = 10.0 ** np.arange(low, high + 1, stride)
        axes.set(yticks=[0, *powers], ylim=(-0.3 * powers[0], most * 3))
    axes.yaxis.set_minor_locator(NullLocator())
