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
_LARGEST = 1e150  # more is a penalty that stands for infinity, and would overflow an axis


class Curves(Chart):
    """`curves` has the columns of its CSV file, and the `panel` and `series` of each row."""

    estimate: str
    label: str
    in_steps, carried_forward = True, False

    def __init__(self, curves: pd.DataFrame, looks: Mapping[str, Look]) -> None:
        self.time = next(
            name for name in ("seconds", "evaluations", "generation") if name in curves
        )
        self.band: list[str] = []
        self.highest = curves[self.estimate].max()
        self.earliest = _logarithmic_start(curves[self.time]) if self.time != "generation" else None
        panels = [
            (str(title), {str(name): curve for name, curve in rows.groupby("series", sort=False)})
            for title, rows in curves.groupby("panel", sort=False)
        ]
        self.looks = looks if len(looks) <= MOST_OVERLAID else None
        self.curves = curves
        if len(panels) > _MOST_PANELS:
            pooled = {_joined(title, name): few[name] for title, few in panels for name in few}
            panels, self.looks = [("", pooled)], None
        if self.looks is None:
            panels = _split(panels)
        elif shown := set(curves["series"]) - {""}:
            self.legend = {name: _sample(look) for name, look in looks.items() if name in shown}
        self.titles = [title for title, _ in panels]
        self.panels = [members for _, members in panels]

    def _add_bands(self, limits: list[str], alpha: float, method: str) -> None:
        """The label promises a band only if every curve has one. The note says which lack it."""
        known = [[c[limits].notna().any(axis=None) for c in few.values()] for few in self.panels]
        banded = [has for few in known if len(few) <= _MOST_BANDS for has in few]
        crowded = any(len(few) > _MOST_BANDS and any(few) for few in known)
        if any(banded):
            self.band = limits
            self.note += f" The bands are pointwise {confidence(alpha)} {method}."
        if any(banded) and not all(banded):
            self.note += " A curve of too few runs has no band."
        elif self.band and not crowded:
            self.label += f", with {confidence(alpha)} band"
        if crowded:
            self.note += f" A panel of over {_MOST_BANDS} curves has no bands: see the CSV."

    def draw_panel(self, axes: Axes, panel: int) -> None:
        curves = self.panels[panel]
        looks = self.looks or {name: Look.number(place) for place, name in enumerate(curves)}
        # The panels over which a problem's curves are spread share their scales.
        problems = [curve["panel"].iloc[0] for curve in curves.values()]
        rows = self.curves[self.curves["panel"].isin(problems)]
        start, end = self._scale_time(axes, rows[self.time])
        for name, curve in curves.items():
            last, stops_early = len(curve) - 1, curve[self.time].iloc[-1] < rows[self.time].max()
            if self.carried_forward or curve[self.estimate].iloc[-1] == 1:  # or all are solved
                curve = pd.concat([curve, curve.tail(1).assign(**{self.time: end})])
            time, look = np.maximum(curve[self.time].to_numpy(float), start), looks[name]
            if self.band and len(curves) <= _MOST_BANDS:
                lower, upper = curve[self.band].to_numpy().T
                step: Literal["post"] | None = "post" if self.in_steps else None
                axes.fill_between(time, lower, upper, step=step, color=look.color, alpha=0.14, lw=0)
            axes.plot(
                time,
                curve[self.estimate].to_numpy(),
                color=look.color,
                linestyle=look.linestyle,
                marker=look.marker if not last or (stops_early and self.carried_forward) else "",
                markevery=[last],
                markersize=4,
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
        start, end = times.min(), times.max() if times.nunique() > 1 else times.min() + 1
        if self.earliest is not None:
            start, end = self.earliest, max(end, 10 * self.earliest)
            axes.set_xscale("log")
            if len(self.panels) > 6:  # minor ticks are slow to draw
                axes.xaxis.set_minor_locator(NullLocator())
        else:
            ticks = 8 if len(self.panels) == 1 else 5 if end < 10_000 else 3
            axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=end > 1, steps=_STEPS))
        # A step at the very end would hide in the edge.
        edge = end * (end / start) ** 0.015 if self.earliest else end + 0.015 * (end - start)
        axes.set_xlim(start, edge)
        return start, end

    def _scale_estimate(self, axes: Axes, rows: pd.DataFrame) -> None:
        limit = rate_limit(self.highest)
        axes.set_ylim(-0.03 * limit, 1.03 * limit)
        axes.yaxis.set_major_locator(MaxNLocator(6 if len(self.panels) < 7 else 3, steps=_STEPS))


class SuccessCurves(Curves):
    title, estimate, label = "Runs solved over time", "rate", "Share of runs solved"

    def __init__(self, curves: pd.DataFrame, looks: Mapping[str, Look], alpha: float) -> None:
        super().__init__(curves, looks)
        self.highest = curves[["rate", "upper"]].max(axis=None)
        self.note = "The share of all runs that had succeeded by each time."
        self._add_bands(["lower", "upper"], alpha, "modified Wilson intervals")


class TargetShares(Curves):
    title, estimate, label = "Targets reached over time", "share", "Share of targets reached"
    note = "The empirical distribution (ECDF) of the time to a target, over all runs and targets."


class PooledShares(Curves):
    title, estimate, label = "All problems together, over time", "share", "Share of runs solved"

    def __init__(self, curves: pd.DataFrame, looks: Mapping[str, Look], targets: bool) -> None:
        super().__init__(curves, looks)
        self.label = TargetShares.label if targets else self.label
        self.note = (
            "The empirical distribution (ECDF) of the time to success, pooled over the "
            f"{curves['problems'].iloc[0]} problems that all algorithms have times for. Each "
            "weighs the same, however many runs it has. A failed run stays unsolved up to its "
            "algorithm's largest budget."
        )


class MedianCurves(Curves):
    """The median of a number of each run, on a logarithmic axis if it spans magnitudes."""

    estimate = "median"

    def __init__(self, curves: pd.DataFrame, looks: Mapping[str, Look], alpha: float) -> None:
        numbers = curves[["median", "median_lower", "median_upper"]]
        super().__init__(curves.assign(**numbers.where(numbers.abs() < _LARGEST)), looks)
        self.in_steps = "generation" not in curves
        self._add_bands(["median_lower", "median_upper"], alpha, "distribution-free intervals")

    def _scale_estimate(self, axes: Axes, rows: pd.DataFrame) -> None:
        estimates = rows[self.estimate]
        values = pd.concat([estimates, *(rows[limit] for limit in self.band)]).dropna()
        if estimates.min() >= 0:  # a band below 0 would only squeeze the curves
            values = values.clip(lower=0)
        if not _spans_magnitudes(estimates):
            if margin := 0.04 * np.nan_to_num(values.max() - values.min()):
                axes.set_ylim(values.min() - margin, values.max() + margin)
            ticks = 7 if len(self.panels) < 3 else 5
            axes.yaxis.set_major_locator(MaxNLocator(ticks, steps=_STEPS))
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


class FitnessCurves(MedianCurves):
    title, label, carried_forward = "Median fitness over time", "Median fitness", True
    note = "A run that stopped carries its last value forward."

    def __init__(self, curves: pd.DataFrame, looks: Mapping[str, Look], alpha: float) -> None:
        super().__init__(curves, looks, alpha)
        ends = curves.groupby(["panel", "series"])[self.time].max().groupby("panel")
        if (ends.nunique() > 1).any():
            self.note += " A marker shows where all of a curve's runs have stopped."


class SizeCurves(MedianCurves):
    title, label = "Program size over the generations", "Mean size in the median run"
    note = (
        "A curve ends where the first of its runs stops, since those that go on are no fair "
        "sample. With stop_at_success: false, none stops early."
    )


def _spans_magnitudes(fitness: pd.Series) -> bool:
    """Whether only a logarithmic axis would show it, which has no place for negative values."""
    least = fitness[fitness > 0].min()
    return bool(fitness.min() >= 0 and fitness.max() >= _LOG_FITNESS_RATIO * least)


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
            heading = _joined(title, *few) if len(few) == 1 else title
            split.append((heading, {name: curves[name] for name in few}))
    return split


def _joined(*names: str) -> str:
    return " / ".join(filter(None, names))


def _sample(look: Look) -> Line2D:
    return Line2D([], [], color=look.color, linestyle=look.linestyle)
