"""What the paper's line plots have in common."""

import pandas as pd
from matplotlib.axes import Axes

from success_rates.render import style
from success_rates.wording import METHOD_NAMES

RATE_LABEL = "Success rate $p$"
RUNS_LABEL = "Runs $n$"
_MARKERS = {"wald": "v", "clopper-pearson": "s", "agresti-coull": "x", "wilson": "o"}


def draw_methods(panel: Axes, curves: pd.DataFrame, markers: int = 0) -> None:
    """A line for each column, which is named after a method, against the index.

    Dashes tell the lines apart without colour, but are lost in a jagged curve. With `markers`,
    each line is solid and has that many of its own symbol.
    """
    for place, method in enumerate(curves.columns):
        colour = style.METHOD_COLOURS[method]
        (line,) = panel.plot(curves.index, curves[method], label=METHOD_NAMES[method], color=colour)
        if markers:
            step = max(1, len(curves) // markers)
            first = step * (2 * place + 1) // (2 * len(curves.columns))  # so that none is hidden
            line.set(
                linewidth=0.8, marker=_MARKERS[method], markevery=(first, step), markersize=4.5
            )
            line.set(markerfacecolor=colour if method == "wilson" else "white", markeredgewidth=0.9)
        else:
            line.set(linestyle=style.METHOD_DASHES[method])
