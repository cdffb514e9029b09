"""The map of a grid: the success rate against one setting, or a heat map of two."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from success_rates.render.charts.chart import LITERAL, Chart, Look, rate_limit, wrapped
from success_rates.render.phrases import confidence, method_name
from success_rates.wording import limits

_MOST_LABELS = 12  # along one axis of a page-wide panel


class MapPanel(NamedTuple):
    """`cells` has `rate`, `lower`, `upper`, `series`, and the levels `x` and, in a heat map, `y`.

    The levels are ordered categories of text. `settings` names the one or two axes.
    """

    title: str
    settings: Sequence[str]
    cells: pd.DataFrame


class SettingsMap(Chart):
    title = "Success rate by setting"

    def __init__(self, panels: Sequence[MapPanel], looks: Mapping[str, Look]) -> None:
        self.panels, self.looks = panels, looks
        self.titles = [panel.title for panel in panels]
        cells = pd.concat(panel.cells for panel in panels)
        self.limit = rate_limit(cells["upper"].max())
        level = confidence(1 - cells["confidence"].iloc[0])
        self.label = f"Success rate, with {level} interval"
        self.note = (
            f"Each rate has its own {level} {method_name(cells['interval'].iloc[0])} interval."
        )
        self.heat_maps = [panel for panel in panels if len(panel.settings) == 2]
        lines = [panel.cells["series"] for panel in panels if len(panel.settings) == 1]
        shown = {name for series in lines for name in series} - {""}
        self.legend = {
            name: Line2D([], [], markersize=4, **look._asdict())
            for name, look in looks.items()
            if name in shown
        }
        self.meshes: list[QuadMesh] = []

    def shape(self) -> tuple[int, float]:
        if not self.heat_maps:
            return super().shape()
        across, down = (max(p.cells[axis].nunique() for p in self.heat_maps) for axis in "xy")
        columns = 2 if across <= 4 and len(self.panels) > 1 else 1
        return columns, 0.6 + min(0.48 * down, 5.0)

    def draw_panel(self, axes: Axes, panel: int) -> None:
        _, settings, cells = self.panels[panel]
        axes.set_xlabel(wrapped(settings[0], 44), **LITERAL)
        if len(settings) == 1:
            self._draw_lines(axes, cells)
        else:
            axes.set_ylabel(wrapped(settings[1], 30), **LITERAL)
            self.meshes.append(_draw_heat_map(axes, cells, self.limit))

    def fill(self, figure: Figure) -> list[Axes]:
        self.meshes = []
        axes = super().fill(figure)
        if self.meshes:
            label = self.label.replace(", ", ",\n" if figure.get_figheight() < 3 else ", ")
            shrink = min(1, 4 / figure.get_figheight())
            figure.colorbar(self.meshes[0], ax=axes, label=label, pad=0.02, shrink=shrink)
        return axes

    def _draw_lines(self, axes: Axes, cells: pd.DataFrame) -> None:
        levels = cells["x"].cat.categories
        places = pd.to_numeric(levels.to_series(), errors="coerce").to_numpy(float)
        numeric = bool(np.isfinite(places).all())
        if not numeric:
            places = np.arange(len(levels), dtype=float)
        elif _suits_logarithm(places):
            axes.set_xscale("log")
            axes.xaxis.set_minor_locator(NullLocator())
        scaled = np.log(places) if axes.get_xscale() == "log" else places
        series = cells.sort_values("x").groupby("series", sort=False)
        for order, (name, line) in enumerate(series):
            # Series stand a little apart, so that their intervals do not hide each other.
            shift = (order - (len(series) - 1) / 2) * np.ptp(scaled) * min(0.01, 0.05 / len(series))
            x = scaled[line["x"].cat.codes] + shift
            x = np.exp(x) if axes.get_xscale() == "log" else x
            look = self.looks.get(str(name), Look.number(0))
            axes.vlines(x, line["lower"], line["upper"], color=look.color, linewidth=0.9)
            dashes = look.linestyle if numeric else "none"
            axes.plot(x, line["rate"], markersize=4, **look._replace(linestyle=dashes)._asdict())
        room = _MOST_LABELS if len(self.panels) == 1 else _MOST_LABELS // 2
        if not numeric or np.diff(scaled).min(initial=np.inf) * room >= np.ptp(scaled):
            axes.set_xticks(places, [wrapped(level, 14) for level in levels], **LITERAL)
        axes.set(ylim=(-0.03 * self.limit, 1.03 * self.limit), ylabel=self.label)


def _suits_logarithm(levels: np.ndarray) -> bool:
    """Whether rising levels span a wide range, and lie more evenly on a logarithmic axis."""
    if len(levels) < 3 or levels[0] <= 0 or levels[-1] < 8 * levels[0]:
        return False
    linear, logarithmic = (np.diff(x).min() / np.ptp(x) for x in (levels, np.log(levels)))
    return bool(logarithmic > linear)


def _draw_heat_map(axes: Axes, cells: pd.DataFrame, highest: float) -> QuadMesh:
    across, down = cells["x"].cat, cells["y"].cat
    rates = np.full((len(down.categories), len(across.categories)), np.nan)
    rates[down.codes, across.codes] = cells["rate"]
    mesh = axes.pcolormesh(rates, cmap="Blues", vmin=0, vmax=highest, edgecolors="white", lw=1)
    for axis, levels in ((axes.xaxis, across.categories), (axes.yaxis, down.categories)):
        shown = np.arange(0, len(levels), -(-len(levels) // 20))
        axis.set_ticks(shown + 0.5, [wrapped(level, 14) for level in levels[shown]], **LITERAL)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if max(rates.shape) > 20:
        return mesh
    spec = ".2f" if highest > 0.1 else ".3f"
    for x, y, cell in zip(across.codes, down.codes, cells.to_dict("records"), strict=True):
        ink = "white" if cell["rate"] > 0.6 * highest else "black"
        text = {"color": ink, "ha": "center", "in_layout": False}
        if max(rates.shape) > 9:
            axes.text(x + 0.5, y + 0.5, f"{cell['rate']:{spec}}", text, va="center", size="x-small")
        else:
            axes.text(x + 0.5, y + 0.5, f"{cell['rate']:{spec}}", text, va="bottom")
            interval = limits(cell["lower"], cell["upper"], spec)
            axes.text(x + 0.5, y + 0.45, interval, text, va="top", size="x-small")
    return mesh
