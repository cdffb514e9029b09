"""What the charts share: how one is laid out, how an algorithm looks, and how names are set."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from success_rates.render import style
from success_rates.render.escaping import one_line

MOST_OVERLAID = 12
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # a name like $x$ is no formula
_DASHES = ("solid", (0, (4, 1.5)), (0, (1.2, 1)), (0, (5, 1.2, 1, 1.2)), (0, (2, 2)), (0, (8, 2)))
_MARKERS = "osD^v"


class Look(NamedTuple):
    """How one algorithm is drawn. The first 42 differ in colour or in dashes."""

    color: str
    linestyle: Any
    marker: str

    @classmethod
    def number(cls, place: int) -> "Look":
        colour, dashes = style.PALETTE[place % len(style.PALETTE)], _DASHES[place % len(_DASHES)]
        return cls(colour, dashes, _MARKERS[place % len(_MARKERS)])

    def line(self, **changes: Any) -> Line2D:
        """A sample for a legend."""
        return Line2D([], [], markersize=4, **self._asdict() | changes)


class Chart(ABC):
    """A figure of one or more panels.

    `titles` has one for each panel, and `legend` the artists that are explained for all of them.
    """

    note: str = ""
    titles: Sequence[str] = ("",)
    legend: Mapping[str, Line2D] = {}

    @abstractmethod
    def draw_panel(self, axes: Axes, panel: int) -> None:
        """Draw one panel with its axis labels, and change none of Matplotlib's settings."""

    def shape(self) -> tuple[int, float]:
        """The panels in a row of the chart's own figure, and a row's height in inches."""
        panels = len(self.titles)
        is_wordy = max(map(len, " ".join(self.titles).split()), default=0) > 26
        columns = min(2 if panels == 4 or is_wordy else 3, panels)
        return columns, {1: 3.0, 2: 2.1}.get(columns, 1.6)

    def draw_into(self, axes: Sequence[Axes], panels: Sequence[int]) -> None:
        for one, panel in zip(axes, panels, strict=True):
            self.draw_panel(one, panel)
            if self.titles[panel]:
                one.set_title(wrapped(self.titles[panel], 44), **LITERAL)
        if self.legend:
            add_legend(axes[0], self.legend)

    def fill(self, figure: Figure) -> list[Axes]:
        """Size an empty figure to the width of a page, and draw all panels under one legend."""
        columns, row_height = self.shape()
        rows = math.ceil(len(self.titles) / columns)
        titles = [wrapped(title, 84 // columns) for title in self.titles]
        axes = [figure.add_subplot(rows, columns, panel + 1) for panel in range(len(titles))]
        for panel, (one, title) in enumerate(zip(axes, titles, strict=True)):
            self.draw_panel(one, panel)
            one.set_title(title, y=1, pad=4, **LITERAL)  # placing a title is slow unless y is given
        if len(axes) > 1:
            _share_labels(figure, axes)
        height = 0.3 + rows * (row_height + 0.15 * (lines(titles) - 1))
        if self.legend:
            names = [wrapped(name, 30) for name in self.legend]
            longest = max(len(line) for name in names for line in name.split("\n"))
            legend_rows = math.ceil(len(names) / max(2, 96 // (longest + 9)))
            across = math.ceil(len(names) / legend_rows)
            add_legend(figure, self.legend, loc="outside upper center", ncols=across)
            height += 0.1 + 0.18 * legend_rows * lines(names)
        least = 2.4 if figure.get_supylabel() else 0  # or that label would be cut off
        figure.set_size_inches(style.PAGE_WIDTH, max(height, least))
        return axes


def add_legend(owner: Axes | Figure, artists: Mapping[str, Line2D], **options: Any) -> None:
    # The names are set afterwards, because Matplotlib may drop a label that starts with "_".
    legend = owner.legend(artists.values(), ["name"] * len(artists), **options)
    for text, name in zip(legend.get_texts(), artists, strict=True):
        text.set(text=wrapped(name, 30), **LITERAL)


def rate_limit(highest: float) -> float:
    """The whole range of a rate, unless that would squeeze every group into a corner."""
    return 1.0 if highest > 0.25 or highest == 0 else 1.15 * highest


def wrapped(name: str, width: int) -> str:
    """Lines that break between words, and within one only if it is longer than a line.

    A name of over five lines gives up its middle, since long names tend to differ at their ends.
    """
    name, half = one_line(name), 5 * width // 2
    if len(name) > 2 * half:
        name = f"{name[: half - 1]}…{name[-half:]}"
    breaks = rf".{{1,{width}}}(?: |$)|.{{1,{width - 1}}}[_/:+,=-]|.{{{width}}}"
    return "\n".join(part.strip() for part in re.findall(breaks, name))


def lines(names: Iterable[str]) -> int:
    return max(name.count("\n") + 1 for name in names)


def _share_labels(figure: Figure, axes: Sequence[Axes]) -> None:
    """An axis label that all panels have is written once."""
    for name, write in (("xaxis", figure.supxlabel), ("yaxis", figure.supylabel)):
        labels = [getattr(one, name).label for one in axes]
        if len({label.get_text() for label in labels}) == 1:
            write(labels[0].get_text(), **LITERAL)
            for label in labels:
                label.set_text("")
