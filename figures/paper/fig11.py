"""Figure 11: the runs that the paper's equations 7 to 9 ask for."""

import numpy as np
import pandas as pd

from analysis.sample_sizes import agresti_coull_sample_size, printed_sample_sizes
from figures.output import Plot
from figures.paper.curves import draw_methods
from figures.sources import Sources
from success_rates.render import style

HALF_WIDTH, RATE = 0.1, 0.5
LOW_RATE = 0.05
RATES = np.arange(501) / 500
HALF_WIDTHS = np.arange(5, 226) / 500


def make(sources: Sources) -> Plot:
    by_rate = pd.DataFrame(printed_sample_sizes(RATES, HALF_WIDTH), index=RATES)
    by_width = pd.DataFrame(printed_sample_sizes(RATE, HALF_WIDTHS), index=HALF_WIDTHS)

    figure, axes = style.panels(1, 2, 3.1)
    left, right = axes.flat
    left.axhline(0, **style.REFERENCE_LINE)
    draw_methods(left, by_rate)
    left.set(title=f"$\\varepsilon$ = {HALF_WIDTH}", xlabel="Anticipated success rate $p_0$")
    left.set(ylabel="Runs needed", xlim=(0, 1))
    draw_methods(right, by_width)
    right.set(title=f"$p_0$ = {RATE}", xlabel="Half-width $\\varepsilon$")
    right.set(ylabel="Runs needed (log scale)", yscale="log", xlim=(0, HALF_WIDTHS[-1]))
    style.legend_above(figure)

    numbers = pd.concat(
        [
            by_rate.assign(panel="left", rate=RATES, half_width=HALF_WIDTH),
            by_width.assign(panel="right", rate=RATE, half_width=HALF_WIDTHS),
        ]
    )
    printed = printed_sample_sizes(LOW_RATE, HALF_WIDTH)
    caption = (
        "The curves are the paper's equations 7 (Wald), 8 (Agresti-Coull) and 9 (Wilson), drawn as "
        "printed. On the right the last two coincide. Equation 8 is right only at ½, and is even "
        f"negative near 0 and 1. At p₀ = {LOW_RATE} and ε = {HALF_WIDTH} it gives "
        f"{printed['agresti-coull']:.1f} runs, but Agresti and Coull's interval really needs "
        f"{agresti_coull_sample_size(LOW_RATE, HALF_WIDTH):.1f}, and Wilson's "
        f"{printed['wilson']:.1f}. Plan with Wilson's curve, as success-rates plan does."
    )
    return Plot(numbers[["panel", "rate", "half_width", *by_rate.columns]], figure, caption)
