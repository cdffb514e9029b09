"""The success rate against the population, for each size of tournament."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from analysis.parameters import cell_rates, with_large_bank
from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import UNALTERED, in_words
from figures.output import Plot
from figures.sources import Sources
from figures.targets import PARAMETER_GRIDS
from success_rates.render import style

LINE = ["tournament_size", "other_settings"]
MARKERS = "^soDv"
SHIFT = 1.06  # between lines, so that their bars do not hide each other
PAPERS = "The paper's setting"


def make(sources: Sources) -> Plot:
    numbers = pd.concat([_cells(sources, *pair) for pair in PARAMETER_GRIDS.items()])
    figure, axes = style.panels(2, 2, 5.2)
    panels = dict(zip(PARAMETER_GRIDS.values(), axes.flat, strict=True))
    legend: dict[str, Line2D] = {}
    papers: dict[str, Line2D] = {}
    lines = numbers.groupby(LINE)
    for place, ((size, others), cells) in enumerate(lines):
        colour, marker = style.PALETTE[place % len(style.PALETTE)], MARKERS[place % len(MARKERS)]
        cells = cells.assign(x=cells["population"] * SHIFT ** (place - (lines.ngroups - 1) / 2))
        label = f"Tournament of {size}" + (
            "" if others == UNALTERED else f", {in_words(str(others))}"
        )
        for problem, line in cells.groupby("problem"):
            panel = panels[str(problem)]
            panel.vlines(line["x"], line["lower"], line["upper"], color=colour, linewidth=0.9)
            (legend[label],) = panel.plot(
                line["x"], line["rate"], color=colour, marker=marker, ms=3.5, linewidth=0.9
            )
            for cell in line[line["is_papers_setting"]].itertuples():
                (papers[PAPERS],) = panel.plot(
                    cell.x, cell.rate, "o", ms=11, mfc="none", mew=0.8, color=style.INK
                )
    for problem, cells in numbers.groupby("problem"):
        for rate in cells["baseline_rate"].dropna().unique():
            papers["Its largest bank"] = panels[str(problem)].axhline(rate, **style.REFERENCE_LINE)
        _label(panels[str(problem)], PROBLEM_NAMES[str(problem)], cells)
    legend |= papers
    figure.supxlabel("Population (log scale)")
    figure.supylabel("Success rate")
    tight = {"columnspacing": 1, "handlelength": 1.4, "handletextpad": 0.4}
    figure.legend(legend.values(), legend.keys(), loc="outside upper center", ncols=5, **tight)

    caption = (
        "Each point is a setting with runs of its own, and each bar the 95% interval of "
        "that point by itself. Gains are measured from the grey line, the rate of the largest bank "
        "with the paper's setting. At a fixed number of evaluations, a larger population has fewer "
        "generations. The lines are shifted slightly sideways, and each panel has its own vertical "
        "scale."
    )
    return Plot(numbers, figure, caption)


def _cells(sources: Sources, grid: str, problem: str) -> pd.DataFrame:
    cells = cell_rates(problem, sources.experiments()[grid])
    papers = with_large_bank(cells, sources.large_banks(problem)).query("is_papers_setting")
    return cells.assign(baseline_rate=papers["rate"].max())


def _label(panel: Axes, name: str, cells: pd.DataFrame) -> None:
    populations = cells["population"].unique()
    panel.set(title=f"{name}, up to {cells['evaluations'].max():,} evaluations", xscale="log")
    panel.set_xticks(populations, [f"{population:,}" for population in populations])
    panel.xaxis.set_minor_locator(NullLocator())
    top = 1.06 * cells["upper"].max()
    panel.set_ylim(-0.03 * top, top)
