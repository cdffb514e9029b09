"""The forest plot and the curves of a summary. Draw them inside `with literal_text():`."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from success_rates.render import style
from success_rates.render.markup import one_line
from success_rates.render.phrases import confidence, method_name

MOST_GROUPS = 200
MOST_OVERLAID = 6  # with more, each group gets its own panel
_DASHES = ("solid", (0, (4, 1.5)), (0, (1.2, 1)), (0, (5, 1.2, 1, 1.2)), (0, (2, 2)), (0, (8, 2)))


@contextmanager
def literal_text() -> Iterator[None]:
    """The shared style, in which a group called $x$ is not a formula."""
    with style.journal_style(), mpl.rc_context({"text.parse_math": False}):
        yield


def forest_plot(rates: pd.DataFrame) -> Figure:
    """A row for each group: its rate, its interval and its counts."""
    names = [_wrapped(name, 44) for name in rates["group"]]
    row_height = 0.08 + 0.14 * _lines(names)
    figure, grid = style.panels(1, 1, 0.75 + row_height * len(rates))
    axes, rows = grid[0, 0], np.arange(len(rates))
    axes.hlines(rows, rates["lower"], rates["upper"], color=style.BLUE, clip_on=False)
    axes.plot(rates["rate"], rows, "o", color=style.BLUE, markersize=4, clip_on=False)
    axes.set_yticks(rows, names, linespacing=1.0)
    axes.set(xlim=(0, _rate_limit(rates["upper"].max())), ylim=(len(rates) - 0.4, -0.6))
    axes.grid(axis="x", color=style.PALE, linewidth=0.4)
    axes.tick_params(axis="x", labeltop=len(rates) > 25)
    counts = axes.secondary_yaxis("right")
    fractions = zip(rates["successes"], rates["runs"], strict=True)
    counts.set_yticks(rows, [f"{successes}/{runs}" for successes, runs in fractions])
    for side, spine in ((axes, "left"), (counts, "right")):
        side.tick_params(axis="y", length=0, pad=7)
        side.spines[spine].set_visible(False)
    level, method = confidence(1 - rates["confidence"].iloc[0]), rates["interval"].iloc[0]
    axes.set_xlabel(f"Success rate, with {level} {method_name(method)} interval")
    return figure


def success_plot(curves: pd.DataFrame, alpha: float) -> Figure:
    label = f"Share of runs solved, with {confidence(alpha)} Wilson band"
    return _curves(curves, "rate", label, (0, _rate_limit(curves["upper"].max())))


def fitness_plot(curves: pd.DataFrame, alpha: float) -> Figure:
    label = f"Mean fitness, with {confidence(alpha)} Student-t band"
    drawn = curves[["mean", "lower", "upper"]]
    return _curves(curves, "mean", label, (drawn.min().min(), drawn.max().max()))


def _curves(curves: pd.DataFrame, estimate: str, label: str, span: tuple[float, float]) -> Figure:
    groups = {str(name): curve for name, curve in curves.groupby("group", sort=False)}
    figure = (_overlaid if len(groups) <= MOST_OVERLAID else _panelled)(groups, estimate, label)
    # Equal limits keep panels comparable. Matplotlib's shared axes would take quadratic time.
    last = max(curves["generation"].max(), curves["generation"].min() + 1)
    for axes in figure.axes:
        axes.set_xlim(curves["generation"].min(), last)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        if span[0] < span[1]:
            margin = 0.03 * (span[1] - span[0])
            axes.set_ylim(span[0] - margin, span[1] + margin)
    return figure


def _overlaid(groups: dict[str, pd.DataFrame], estimate: str, label: str) -> Figure:
    columns = 3 if max(map(len, groups)) <= 22 else 2
    names = [_wrapped(name, 34) for name in groups]
    figure, grid = style.panels(1, 1, 3.4 + 0.18 * math.ceil(len(names) / columns) * _lines(names))
    axes = grid[0, 0]
    lines = [_draw(axes, curve, estimate, look) for look, curve in enumerate(groups.values())]
    figure.legend(lines, names, loc="outside upper center", ncols=columns)
    axes.set(xlabel="Generation", ylabel=label)
    return figure


def _panelled(groups: dict[str, pd.DataFrame], estimate: str, label: str) -> Figure:
    names = [_wrapped(name, 26) for name in groups]
    rows = math.ceil(len(groups) / 3)
    figure, grid = style.panels(rows, 3, 0.4 + rows * (1.15 + 0.13 * _lines(names)))
    for axes, name, curve in zip(grid.flat, names, groups.values(), strict=False):
        _draw(axes, curve, estimate, 0)
        axes.set_title(name, fontsize=8, linespacing=1.1, y=1)
    for unused in grid.flat[len(groups) :]:
        unused.remove()
    figure.supxlabel("Generation")
    figure.supylabel(label)
    return figure


def _draw(axes: Axes, curve: pd.DataFrame, estimate: str, look: int) -> Line2D:
    colour = style.PALETTE[look]
    axes.fill_between(
        curve["generation"],
        curve["lower"],
        curve["upper"],
        color=colour,
        alpha=0.16,
        linewidth=0,
    )
    (line,) = axes.plot(
        curve["generation"],
        curve[estimate],
        color=colour,
        linestyle=_DASHES[look],
        marker="o" if len(curve) == 1 else "",
    )
    return line


def _rate_limit(highest: float) -> float:
    """The whole range of a rate, unless that would squeeze every group into a corner."""
    return 1.0 if highest > 0.25 or highest == 0 else 1.15 * highest


def _wrapped(name: str, width: int) -> str:
    """At most three lines. Long names tend to differ at their ends, so the middle gives way."""
    name = one_line(name)
    room = 3 * width - 1
    if len(name) > room:
        name = f"{name[: room // 2]}…{name[-(room // 2) :]}"
    lines = re.findall(rf".{{1,{width}}}$|.{{1,{width - 1}}}[ _/-]|.{{{width}}}", name)
    if len(lines) > 3:  # no room to break between words
        lines = re.findall(rf".{{1,{width}}}", name)
    return "\n".join(line.strip() for line in lines)


def _lines(names: list[str]) -> int:
    return max(name.count("\n") + 1 for name in names)
