"""Figure 5: cuts through the coverage maps at four numbers of runs."""

from analysis.exact_grids import NOMINAL, PAPER_METHODS, exact_grid, rate_grid
from figures.paper.curves import RATE_LABEL, draw_methods
from figures.products import Plot
from figures.sources import Sources
from success_rates.render import style
from success_rates.wording import METHOD_NAMES

RUNS = (20, 50, 100, 500)
FLOOR = 0.8


def make(sources: Sources) -> Plot:
    coverage = exact_grid("coverage", RUNS, rate_grid(2000))
    figure, axes = style.panels(len(RUNS), len(PAPER_METHODS), 5.6, sharex=True, sharey=True)
    for column, method in zip(axes.T, PAPER_METHODS, strict=True):
        column[0].set_title(METHOD_NAMES[method])
        for panel, runs in zip(column, RUNS, strict=True):
            panel.axhline(NOMINAL, **style.REFERENCE_LINE)
            draw_methods(panel, coverage.loc[[runs], [method]].droplevel("runs"), dashed=False)
    for panel, runs in zip(axes[:, 0], RUNS, strict=True):
        panel.set_ylabel(f"$n$ = {runs}")
    axes[0, 0].set(xlim=(-0.02, 1.02), ylim=(FLOOR, 1.003), yticks=[0.8, 0.85, 0.9, 0.95, 1])
    axes[0, 0].set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "0.25", "0.5", "0.75", "1"])
    figure.supxlabel(RATE_LABEL)
    figure.supylabel("Coverage")

    lowest = coverage["wald"].groupby("runs").min()
    caption = (
        f"The grey line is the nominal {NOMINAL}. The panels stop at {FLOOR}; near the ends Wald "
        f"falls to {lowest[RUNS[0]]:.3f} at n = {RUNS[0]} and to {lowest[RUNS[-1]]:.3f} at "
        f"n = {RUNS[-1]}. The teeth are not noise: they come from k being a whole number."
    )
    return Plot(coverage.reset_index(), figure, caption)
