"""Figure 10: interval width on the four GP problems."""

from analysis.resampling import rms_difference
from figures.paper.banks_against_theory import ROWS, draw_comparison
from figures.products import Plot
from figures.sources import Sources


def make(sources: Sources) -> Plot:
    numbers, figure = draw_comparison("width", sources)
    figure.axes[0].set_ylim(bottom=0)
    caption = (
        f"{ROWS} The rows differ by {rms_difference(numbers['resampled'], numbers['exact']):.4f} "
        "(root mean square). As in the paper, limits that leave [0, 1] are not clipped."
    )
    return Plot(numbers, figure, caption)
