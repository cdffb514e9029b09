"""Every claim, in our words, with the check that decides it and the evidence that it is given."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from analysis.claims import coverage, experiments, olson, width
from analysis.claims.verdicts import Finding
from analysis.coins import coin_experiments
from analysis.exact_grids import exact_grid, rate_grid
from analysis.poisson import rare_success_performance
from analysis.sample_sizes import printed_sample_sizes

OLSONS_Z = 1.96


def check_claims(
    *,
    printed_coins: pd.DataFrame,
    table3: pd.DataFrame,
    table4: pd.DataFrame,
    fig6: pd.DataFrame,
    rejections: pd.DataFrame,
) -> pd.DataFrame:
    """A row for each claim: `check`, `source`, `where`, `claim`, `verdict` and `evidence`."""
    tosses = printed_coins[printed_coins["experiment"] != "total"]
    coins = coin_experiments(tosses["k"].tolist(), tosses["n"].tolist())
    rates = table3.drop_duplicates("problem").set_index("problem")
    coverages = exact_grid("coverage", [*range(5, 201), 500], rate_grid(2000))
    widths = exact_grid("width", range(5, 101), rate_grid(999))
    sizes = pd.DataFrame(printed_sample_sizes(rate_grid(999), 0.1), index=rate_grid(999))
    rare = rare_success_performance([30, 50, 100], np.arange(1, 501) / 10_000)

    # fmt: off
    paper = [
        _row("Table 3", "The four problems have the success rates printed",
             experiments.rates_reproduce, rates),
        _row("Section 3", "The number of successful runs is binomial",
             experiments.successes_are_binomial, table4),
        _row("Section 5.5", "Wald's interval covers poorly and should not be used",
             coverage.wald_covers_poorly, coverages),
        _row("Section 5.3", "Wilson's mean coverage is the closest to nominal",
             coverage.wilson_is_closest_to_nominal, coverages),
        _row("Section 5.2", "Clopper-Pearson always covers at least 95%",
             coverage.clopper_pearson_is_conservative, coverages),
        _row("Section 5.2", "Simulated coverage is exact coverage plus noise",
             experiments.simulation_is_exact_plus_noise, fig6),
        _row("Section 5.1", "Width is greatest at p = ½ and falls with n",
             width.width_peaks_at_one_half_and_falls_with_runs, widths),
        _row("Section 5.2", "At n = 500 the methods cover alike",
             coverage.methods_agree_at_500_runs, coverages),
        _row("Table 4", "Tests on bootstrapped counts are evidence of binomiality",
             experiments.bootstrap_tests_binomiality, rejections),
        _row("Section 5.2", "Every method covers poorly in the corners of Figure 4",
             coverage.every_method_is_poor_in_the_corners, coverages),
        _row("Section 5.3", "At about 5 runs, Wilson covers like Clopper-Pearson",
             coverage.wilson_is_near_clopper_pearson_at_5_runs, coverages),
        _row("Section 5.3", "Near p = ½, all but Clopper-Pearson cover alike",
             coverage.three_methods_agree_near_one_half, coverages),
        _row("Section 5.5", "A Poisson interval is better for rare successes",
             width.poisson_is_better_for_rare_successes, rare),
        _row("Figure 11", "Except at low rates, Wilson needs the fewest runs",
             width.wilson_needs_the_fewest_runs, sizes),
        _row("Table 1", "The tosses come from a fair coin",
             experiments.coin_is_fair, coins),
    ]
    post = [
        _row("Olson", "Intervals that do not overlap show a significant difference",
             olson.separate_intervals_are_significant, OLSONS_Z),
        _row("Olson", "The mean ± 1.96 standard errors is a 95% interval",
             olson.standard_errors_give_a_95_percent_interval, OLSONS_Z, (5, 10, 30, 100)),
        _row("Olson", "Intervals that overlap show that there is no difference",
             olson.overlap_means_no_difference, OLSONS_Z, (50, 100, 65, 100)),
        _row("Olson", "Separate intervals mean a better result in 95% of runs",
             olson.separate_intervals_mean_winning_95_percent, OLSONS_Z, 30),
    ]
    # fmt: on
    frame = pd.DataFrame(paper + post)
    frame.insert(1, "source", ["paper"] * len(paper) + ["olson"] * len(post))
    return frame


def _row(where: str, claim: str, check: Callable[..., Finding], *evidence: Any) -> dict[str, Any]:
    return {"check": check.__name__, "where": where, "claim": claim} | check(*evidence)._asdict()
