"""What the paper's line plots have in common."""

import pandas as pd
from matplotlib.axes import Axes

from success_rates.render import style
from success_rates.wording import METHOD_NAMES

RATE_LABEL = "Success rate $p$"
RUNS_LABEL = "Runs $n$"


def draw_methods(panel: Axes, curves: pd.DataFrame, dashed: bool = True) -> None:
    """A line for each column, which is named after a method, against the index.

    Curves that are jagged themselves read better thin and without dashes.
    """
    for method in curves.columns:
        panel.plot(
            curves.index,
            curves[method],
            label=METHOD_NAMES[method],
            color=style.METHOD_COLOURS[method],
            linestyle=style.METHOD_DASHES[method] if dashed else "solid",
            linewidth=1.3 if dashed else 0.7,
        )
