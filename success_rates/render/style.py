"""The one look that all figures share. Draw and save them inside `with journal_style():`."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.style import context
from numpy.typing import NDArray

PAGE_WIDTH = 6.5  # inches

# Okabe and Ito's palette, which stays distinct under the common forms of colour blindness.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY = "#E69F00", "#56B4E9"
INK, GREY, PALE = "#1A1A1A", "#777777", "#C4C9CE"
PALETTE = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)

METHOD_COLOURS = {
    "wald": VERMILION,
    "clopper-pearson": PURPLE,
    "agresti-coull": GREEN,
    "wilson": BLUE,
    "jeffreys": ORANGE,
}
# Dashes keep the methods apart in greyscale, and where two curves coincide.
METHOD_DASHES = {
    "wald": (0, (4, 1.5)),
    "clopper-pearson": (0, (5, 1.2, 1, 1.2)),
    "agresti-coull": (0, (1.2, 1)),
    "wilson": "solid",
    "jeffreys": (0, (2, 2)),
}
REFERENCE_LINE: dict[str, Any] = {"color": GREY, "linewidth": 0.7, "zorder": 1.5}

_RC = {
    # Both fonts ship with Matplotlib, so a figure looks the same on every machine.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.titlesize": 10,
    "figure.labelsize": 10,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "lines.linewidth": 1.3,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 240,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}


def journal_style() -> AbstractContextManager[None]:
    """Our settings on top of Matplotlib's defaults, whatever the user's matplotlibrc says."""
    return context(["default", _RC])


def panels(rows: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, NDArray[Any]]:
    """A page-wide figure, `height` inches tall, and its axes as a rows × columns array."""
    figure = Figure(figsize=(PAGE_WIDTH, height))
    return figure, np.asarray(figure.subplots(rows, columns, squeeze=False, **sharing))


def legend_above(figure: Figure, columns: int = 4) -> None:
    """One legend for all panels, from the labelled artists of the first."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=columns)


def save(figure: Figure, path: Path, caption: str = "") -> None:
    """Write a PDF or a PNG that carries its caption and no date."""
    is_pdf = path.suffix == ".pdf"
    metadata = {"Subject": caption, "CreationDate": None} if is_pdf else {"Description": caption}
    figure.savefig(path, metadata=metadata)
