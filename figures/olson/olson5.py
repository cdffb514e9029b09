"""Olson's fifth figure: with enough runs, a difference can be significant and still small."""

import math

import pandas as pd

from analysis.fitness import compare_means, cumulative_shares
from figures.olson.algorithms import LINES, algorithms, describe_means, describe_test, draw_means
from figures.products import Plot
from figures.sources import Sources
from success_rates.render import style

COHENS_SIZES = {0.2: "less than small", 0.5: "small", 0.8: "medium", math.inf: "large"}


def make(sources: Sources) -> Plot:
    a, b = pair = algorithms(sources)
    figure, axes = style.panels(1, 2, 2.9)
    left, right = axes.flat
    frames = [draw_means(left, pair, bands=True).assign(panel="left")]
    for algorithm in pair:
        errors, shares = cumulative_shares(algorithm.final)
        right.step([errors[0], *errors], [0, *shares], where="post", **LINES[algorithm.letter])
        frame = pd.DataFrame({"error": errors, "share": shares, "panel": "right"})
        frames.append(frame.assign(algorithm=algorithm.letter, runs=len(algorithm.final)))
    right.set(xlabel="Final error of a run", ylabel="Share of runs at or below", ylim=(0, 1.02))
    style.legend_above(figure)

    caption = (
        "Left: the means with 95% Student-t bands, which narrow as runs are added. Right: how the "
        f"single runs end; {(a.final == 0).mean():.1%} of A's and {(b.final == 0).mean():.1%} of "
        f"B's reach 0. {describe_means(a, b)} {describe_test(a, b)}"
    )
    effect = compare_means(a.final, b.final)
    if not math.isnan(size := abs(effect.standardised)):
        label = next(label for bound, label in COHENS_SIZES.items() if size < bound)
        caption += (
            f" The means are {size:.2f} standard deviations of one run apart, which is {label} "
            f"on Cohen's scale. A run of A beats a run of B {effect.first_wins:.0%} of the time, "
            "with ties counted as half."
        )
    return Plot(pd.concat(frames).set_index("panel").reset_index(), figure, caption)
