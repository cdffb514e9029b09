"""Curves over generations or evaluations: a panel for each problem, with algorithms overlaid."""

import math
from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator

from success_rates.render.charts.chart import MOST_OVERLAID, Chart, Look, add_legend, rate_limit
from success_rates.render.phrases import confidence

_MOST_BANDS = 8  # in one panel; more would hide the curves
_MOST_PANELS, _MOST_SPLIT_PANELS = 100, 48  # more take too long to draw
_STEPS = [1, 2, 5, 10]  # between ticks
_LOG_TIME_RATIO, _LOG_FITNESS_RATIO = 100, 1000  # a range this wide gets a logarithmic axis


class Curves(Chart):
    """`curves` has the columns of its CSV file, and the `panel` and `series` of each row."""

    estimate: str
    label: str

    def __init__(self, curves: pd.DataFrame, looks: Mapping[str, Look]) -> None:
        self.time = "evaluations" if "evaluations" in curves else "generation"
        self.in_steps = "generation" not in curves
        self.highest = curves["upper" if "upper" in curves else self.estimate].max()
        self.earliest = _logarithmic_start(curves[self.time]) if "evaluations" in curves else None
        panels = [
            (str(title), {str(name): curve for name, curve in rows.groupby("series", sort=False)})
            for title, rows in curves.groupby("panel", sort=False)
        ]
        self.looks = looks if len(looks) <= MOST_OVERLAID else None
        if len(panels) > _MOST_PANELS:
            pooled = {_joined(title, name): own[name] for title, own in panels for name in own}
            panels, self.looks = [("", pooled)], None
        if self.looks is None:
            panels = _split(panels)
        elif shown := set(curves["series"]) - {""}:
            self.legend = {name: _sample(look) for name, look in looks.items() if name in shown}
        self.titles = [title for title, _ in panels]
        self.panels = [members for _, members in panels]

    def draw_panel(self, axes: Axes, panel: int) -> None:
        curves = self.panels[panel]
        looks = self.looks or {name: Look.number(place) for place, name in enumerate(curves)}
        rows = pd.concat(curves.values())
        start, end = self._scale_time(axes, rows[self.time])
        for name, curve in curves.items():
            if curve[self.estimate].iloc[-1] == 1 and self.estimate != "mean":
                curve = pd.concat([curve, curve.tail(1).assign(**{self.time: end})])  # all solved
            time, look = np.maximum(curve[self.time].to_numpy(float), start), looks[name]
            if "lower" in curve and len(curves) <= _MOST_BANDS:
                band = (curve["lower"].to_numpy(), curve["upper"].to_numpy())
                step: Literal["post"] | None = "post" if self.in_steps else None
                axes.fill_between(time, *band, step=step, color=look.color, alpha=0.14, lw=0)
            axes.plot(
                time,
                curve[self.estimate].to_numpy(),
                color=look.color,
                linestyle=look.linestyle,
                marker=look.marker if len(curve) == 1 else "",
                drawstyle="steps-post" if self.in_steps else "default",
            )
        self._scale_estimate(axes, rows)
        axes.set(xlabel=self.time.capitalize(), ylabel=self.label)
        if self.looks is None and len(curves) > 1:
            samples = {name: _sample(looks[name]) for name in curves}
            falls = rows[self.estimate].iloc[0] > rows[self.estimate].mean()
            corner = "upper right" if falls else "upper left"
            add_legend(axes, samples, loc=corner, fontsize=6, labelspacing=0.1)

    def _scale_time(self, axes: Axes, times: pd.Series) -> tuple[float, float]:
        start, end = times.min(), max(times.max(), times.min() + 1)
        if self.earliest is not None:
            start, end = self.earliest, max(end, 10 * self.earliest)
            axes.set_xscale("log")
            if len(self.panels) > 6:  # minor ticks are slow to draw
                axes.xaxis.set_minor_locator(NullLocator())
        else:
            ticks = 8 if len(self.panels) == 1 else 5 if end < 10_000 else 3
            axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=_STEPS))
        axes.set_xlim(start, end)
        return start, end

    def _scale_estimate(self, axes: Axes, rows: pd.DataFrame) -> None:
        limit = rate_limit(self.highest)
        axes.set_ylim(-0.03 * limit, 1.03 * limit)
        axes.yaxis.set_major_locator(MaxNLocator(6 if len(self.panels) < 7 else 3, steps=_STEPS))


class SuccessCurves(Curves):
    title, estimate, label = "Runs solved over time", "rate", "Share of runs solved"

    def __init__(self, curves: pd.DataFrame, looks: Mapping[str, Look], alpha: float) -> None:
        super().__init__(curves, looks)
        self.label += f", with {confidence(alpha)} band"
        self.note = f"The bands are pointwise {confidence(alpha)} Wilson intervals."


class TargetShares(Curves):
    title, estimate, label = "Targets reached over time", "share", "Share of targets reached"
    note = "The empirical distribution (ECDF) of the time to a target, over all runs and targets."


class FitnessCurves(Curves):
    title, estimate = "Mean fitness over time", "mean"

    def __init__(self, curves: pd.DataFrame, looks: Mapping[str, Look], alpha: float) -> None:
        super().__init__(curves, looks)
        kind = "best fitness" if self.in_steps else "fitness"
        self.label = f"Mean {kind}, with {confidence(alpha)} band"
        self.note = (
            f"The bands are pointwise {confidence(alpha)} Student-t intervals. A run that stopped "
            "carries its last value forward."
        )

    def _scale_estimate(self, axes: Axes, rows: pd.DataFrame) -> None:
        least, most = rows["mean"].min(), rows["mean"].max()
        if least > 0 and most >= _LOG_FITNESS_RATIO * least:
            axes.set_yscale("log")
            axes.set_ylim(least / 3, most * 3)
            axes.yaxis.set_minor_locator(NullLocator())
        else:
            axes.yaxis.set_major_locator(
                MaxNLocator(7 if len(self.panels) < 3 else 5, steps=_STEPS)
            )


def _logarithmic_start(times: pd.Series) -> float | None:
    """Where a logarithmic axis would start, or None if the times span too little for one."""
    earliest = times[times > 0].min()
    if not times.max() >= _LOG_TIME_RATIO * earliest:
        return None
    return earliest if times.min() > 0 else min(earliest, max(1, earliest / 1.5))


Panel = tuple[str, dict[str, pd.DataFrame]]


def _split(panels: list[Panel]) -> list[Panel]:
    """Too many curves to overlay get a panel each or, if they are very many, a panel for a few."""
    size = math.ceil(sum(len(curves) for _, curves in panels) / _MOST_SPLIT_PANELS)
    split = []
    for title, curves in panels:
        names = list(curves)
        for few in (names[first : first + size] for first in range(0, len(names), size)):
            own_title = _joined(title, *few) if len(few) == 1 else title
            split.append((own_title, {name: curves[name] for name in few}))
    return split


def _joined(*names: str) -> str:
    return " / ".join(filter(None, names))


def _sample(look: Look) -> Line2D:
    return Line2D([], [], color=look.color, linestyle=look.linestyle)
