"""What `summarize` returns: the tables as DataFrames, the plots, and the folder of files."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from success_rates.summary import page
from success_rates.summary.answer import answer
from success_rates.summary.destination import check_place
from success_rates.summary.exhibits import frame_of
from success_rates.summary.provenance import Inputs
from success_rates.summary.remarks import Remarks
from success_rates.summary.results import Results
from success_rates.wording import listing

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _Frame(property):
    """A table of a summary, by the stem of its CSV file."""

    def __init__(self, name: str, description: str) -> None:
        super().__init__(lambda summary: frame_of(summary._results, name))
        self.__doc__ = description


class Summary:
    """The results of `summarize`. Printed, or in a notebook, it shows its answer and main tables.

    Each table is a DataFrame with the columns of its CSV file, as docs/summary.md lists them.
    It is worked out when first used, and is empty if the runs lack what it takes.
    """

    rates = _Frame("summary", "A row for each group: its successes, runs, rate and interval.")
    runs = _Frame("runs", "Each run that was counted, with its verdict, time, file and line.")
    decision = _Frame("decision", "For the banks of a race: how each ended, and by how much.")
    comparisons = _Frame("comparisons", "For each two compared groups, the difference in success.")
    matrix = _Frame("matrix", "With `within`: problems as rows and algorithms as columns, as text.")
    overall = _Frame("overall", "With `within`: each two algorithms over all problems.")
    speed = _Frame("speed", "For each two compared groups, which succeeds sooner.")
    fitness = _Frame("fitness", "For each two compared groups, which reaches the better fitness.")
    measures = _Frame("measures", "For each measure and two compared groups, which has it lower.")
    medians = _Frame("medians", "Each group's median fitness, and its median of each measure.")
    pass_at = _Frame(
        "pass_at", "With `pass_at`: each group's chance of solving a task in r trials."
    )
    pass_at_comparisons = _Frame("pass_at_comparisons", "The differences in that chance.")
    times = _Frame("times", "The median time to a success of each group, for each target.")
    ert = _Frame("ert", "The expected running time of each group, for each target.")
    effort = _Frame("effort", "Koza's computational effort of each group.")
    success_curves = _Frame("success_curves", "The share of each group's runs solved, over time.")
    fitness_curves = _Frame("fitness_curves", "Each group's mean and median fitness, over time.")
    size_curves = _Frame("size_curves", "The size of each group's programs, over the generations.")
    ecdf = _Frame("ecdf", "With `targets`: the share of runs and targets reached, over time.")
    pooled_ecdf = _Frame("pooled_ecdf", "With `within`: the share reached on all problems.")

    def __init__(self, results: Results, inputs: Inputs) -> None:
        self._results, self._inputs, self._remarks = results, inputs, Remarks(results)

    @property
    def answer(self) -> str:
        """What the runs show, a line for each question. Its wording may change in any release."""
        return "\n".join(map(str, answer(self._results)))

    @property
    def notes(self) -> list[str]:
        """How the runs were read, and what the tables leave out."""
        return self._remarks.notes

    @property
    def warnings(self) -> list[str]:
        """Doubts about the runs. Each is also issued as a `SummaryWarning`."""
        return self._remarks.warnings

    def plot(
        self,
        kind: str = "forest",
        *,
        ax: "Axes | Sequence[Axes] | np.ndarray | None" = None,
        panel: str | None = None,
    ) -> Any:
        """Draw one of the plots, with your Matplotlib settings, which stay as they are.

        Parameters
        ----------
        kind : str
            The plot, named like its files: "forest", "map", "race", "success_curves",
            "fitness_curves", "size_curves", "measures", "ecdf" or "pooled_ecdf".
        ax : Axes or array of Axes, optional
            Where to draw, with one for each panel. By default, a new pyplot figure.
        panel : str, optional
            The title of the only panel to draw, such as a problem's name.

        Returns
        -------
        Axes or list of Axes
            The axes drawn into: a list if there are several.

        Examples
        --------
        >>> from matplotlib.figure import Figure
        >>> summary = sr.summarize("examples/logs/two_variants_long.csv", by="variant", target=0)
        >>> summary.plot("success_curves", ax=Figure().subplots()).get_xlabel()
        'Generation'
        """
        from success_rates.summary.charts import KINDS, make_chart

        if kind not in KINDS:
            raise ValueError(f"there is no plot {kind!r}: choose from {listing(KINDS)}")
        chart = make_chart(self._results, kind)
        if chart is None:
            raise ValueError(f"there is no {kind} plot: it needs {KINDS[kind][1]}")
        titles = listing(map(repr, chart.titles))
        panels = [place for place, title in enumerate(chart.titles) if panel in (None, title)]
        if not panels:
            raise ValueError(f"{kind} has no panel {panel!r}, only {titles}")
        if ax is None:
            from matplotlib import pyplot

            figure = pyplot.figure(layout="constrained")
            if panel is None:
                axes = chart.fill(figure)
                return axes if len(axes) > 1 else axes[0]
            ax = figure.subplots(len(panels))
        axes = np.ravel(np.array(ax, object)).tolist()[: len(panels)]
        if len(axes) < len(panels):
            raise ValueError(
                f"{kind} has {len(panels)} panels: give as many axes, or choose one of {titles} "
                "with panel="
            )
        chart.draw_into(axes, panels)
        return axes if len(axes) > 1 else axes[0]

    def write(
        self, folder: str | PathLike[str], progress: Callable[[str], object] | None = None
    ) -> list[Path]:
        """Write every table and plot, and summary.html, as `--out` does.

        An earlier summary in the folder is replaced. Any other file in the way, or one that was
        edited, raises a ValueError before anything is written.

        Parameters
        ----------
        folder : path
            It is made if need be.
        progress : callable, optional
            Called with a line of text before each plot is drawn.

        Returns
        -------
        list of Path
            The files written.
        """
        from success_rates.summary.folder import write_folder

        check_place(Path(folder), self._inputs.paths)
        parts = self._results, self._remarks, self._inputs
        return write_folder(*parts, Path(folder), progress or (lambda _: None))

    def __str__(self) -> str:
        return page.console_text(self._results)

    def __repr__(self) -> str:
        return "\n".join([str(self), *(f"warning: {warning}" for warning in self.warnings)])

    def _repr_html_(self) -> str:
        return page.notebook_output(self._results, self._remarks)
