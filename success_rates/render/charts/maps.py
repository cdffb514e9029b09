"""The map of a grid: the success rate against one setting, or a heat map of two."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from success_rates.render.charts.chart import LITERAL, Chart, Look, rate_limit, wrapped
from success_rates.wording import limits

_MOST_LABELS = 12  # along one axis of a page-wide panel
_MOST_WRITTEN = 9  # levels of a heat map that has room for its numbers

# A title, the one or two settings, and the cells: `rate`, `lower`, `upper`, `series`, and the
# settings' levels `x` and `y` as ordered categories of text.
MapPanel = tuple[str, Sequence[str], pd.DataFrame]


class SettingsMap(Chart):
    def __init__(self, panels: Sequence[MapPanel], looks: Mapping[str, Look]) -> None:
        self.panels, self.looks, self.titles = panels, looks, [title for title, _, _ in panels]
        self.limit = rate_limit(max(cells["upper"].max() for _, _, cells in panels))
        self.heat_maps = [cells for _, _, cells in panels if "y" in cells]
        shown = {name for _, _, cells in panels if "y" not in cells for name in cells["series"]}
        self.legend = {name: look.line() for name, look in looks.items() if name in shown - {""}}

    def shape(self) -> tuple[int, float]:
        if not self.heat_maps:
            return super().shape()
        across, down = (max(cells[axis].nunique() for cells in self.heat_maps) for axis in "xy")
        return 2 if across <= 4 and len(self.panels) > 1 else 1, 0.6 + min(0.48 * down, 5.0)

    def draw_panel(self, axes: Axes, panel: int) -> None:
        _, settings, cells = self.panels[panel]
        axes.set_xlabel(wrapped(settings[0], 44), **LITERAL)
        axes.set_ylabel(wrapped([*settings, "Success rate"][1], 30), **LITERAL)
        (self._draw_heat_map if "y" in cells else self._draw_lines)(axes, cells)

    def _draw_lines(self, axes: Axes, cells: pd.DataFrame) -> None:
        levels = cells["x"].cat.categories
        places = pd.to_numeric(levels.to_series(), errors="coerce").to_numpy(float)
        is_numeric = bool(np.isfinite(places).all())
        places = places if is_numeric else np.arange(len(levels), dtype=float)
        if is_logarithmic := _suits_logarithm(places):
            axes.set_xscale("log")
            axes.xaxis.set_minor_locator(NullLocator())
        scaled = np.log(places) if is_logarithmic else places
        series = cells.sort_values("x").groupby("series", sort=False)
        for order, (name, line) in enumerate(series):
            # Series stand a little apart, so that their intervals do not hide each other.
            shift = (order - (len(series) - 1) / 2) * np.ptp(scaled) * min(0.01, 0.05 / len(series))
            x = scaled[line["x"].cat.codes] + shift
            x, look = np.exp(x) if is_logarithmic else x, self.looks.get(str(name), Look.number(0))
            axes.vlines(x, line["lower"], line["upper"], color=look.color, linewidth=0.9)
            look = look if is_numeric else look._replace(linestyle="none")
            axes.plot(x, line["rate"], markersize=4, **look._asdict())
        room = _MOST_LABELS if len(self.panels) == 1 else _MOST_LABELS // 2
        if not is_numeric or np.diff(scaled).min(initial=np.inf) * room >= np.ptp(scaled):
            axes.set_xticks(places, [wrapped(level, 14) for level in levels], **LITERAL)
        axes.set_ylim(-0.03 * self.limit, 1.03 * self.limit)

    def _draw_heat_map(self, axes: Axes, cells: pd.DataFrame) -> None:
        """Its cells hold their numbers, or else it has a scale of colours."""
        across, down = cells["x"].cat, cells["y"].cat
        rates = np.full((len(down.categories), len(across.categories)), np.nan)
        rates[down.codes, across.codes] = cells["rate"]
        mesh = axes.pcolormesh(rates, cmap="Blues", vmin=0, vmax=self.limit, edgecolors="white")
        for axis, levels in ((axes.xaxis, across.categories), (axes.yaxis, down.categories)):
            shown = np.arange(0, len(levels), -(-len(levels) // 20))
            width = 30 if axis is axes.yaxis else max(14, 60 // len(levels))
            axis.set_ticks(shown + 0.5, [wrapped(x, width) for x in levels[shown]], **LITERAL)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        if max(rates.shape) > _MOST_WRITTEN:
            axes.figure.colorbar(mesh, label="Success rate", pad=0.02)
            return
        spec, numbers = ".2f" if self.limit > 0.1 else ".3f", cells[["rate", "lower", "upper"]]
        for x, y, (rate, low, high) in zip(across.codes, down.codes, numbers.values, strict=True):
            ink = "white" if rate > 0.6 * self.limit else "black"
            text = {"color": ink, "ha": "center", "in_layout": False}
            axes.text(x + 0.5, y + 0.5, f"{rate:{spec}}", text, va="bottom")
            axes.text(x + 0.5, y + 0.45, limits(low, high, spec), text, va="top", size="x-small")


def _suits_logarithm(levels: np.ndarray) -> bool:
    """Whether rising levels span a wide range, and lie more evenly on a logarithmic axis."""
    if len(levels) < 3 or levels[0] <= 0 or levels[-1] < 8 * levels[0]:
        return False
    linear, logarithmic = (np.diff(x).min() / np.ptp(x) for x in (levels, np.log(levels)))
    return bool(logarithmic > linear)
