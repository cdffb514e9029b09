"""Figure 9: coverage on the four GP problems."""

from analysis.exact_grids import NOMINAL
from analysis.resampling import coverage_noise, rms_difference
from figures.paper.banks_against_theory import ROWS, draw_comparison
from figures.products import Plot
from figures.sources import Sources
from success_rates.render import style

FLOOR = 0.75


def make(sources: Sources) -> Plot:
    numbers, figure = draw_comparison("coverage", sources)
    for panel in figure.axes:
        panel.axhline(NOMINAL, **style.REFERENCE_LINE)
        panel.set_ylim(FLOOR, 1.003)
    caption = (
        f"{ROWS} The rows differ by {rms_difference(numbers['resampled'], numbers['exact']):.4f} "
        f"(root mean square), where resampling alone would give "
        f"{coverage_noise(numbers['exact']):.4f}. The grey line is the nominal {NOMINAL}."
    )
    if (lowest := numbers["exact"].min()) < FLOOR:
        caption += f" The panels stop at {FLOOR}; the exact curves go down to {lowest:.3f}."
    return Plot(numbers, figure, caption)
