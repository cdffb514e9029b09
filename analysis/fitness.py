"""Compare two algorithms by the error that their runs reach."""

from typing import NamedTuple

import numpy as np
from scipy.stats import mannwhitneyu, ttest_ind_from_stats

from success_rates.banks.format import Bank
from success_rates.stats.intervals import Floats


class MeanDifference(NamedTuple):
    """The first mean error minus the second. Without spread there is no test: it is NaN."""

    difference: float
    p_value: float  # Welch's two-sided t-test
    standardised: float  # in standard deviations of one run: Cohen's d
    first_wins: float  # the chance that its run has the lower error; a tie counts half


def error_histories(bank: Bank, runs: int | None = None) -> Floats:
    """The best error of the first `runs` runs (rows) in each generation (columns).

    A run that stopped early carries its last value forward.
    """
    if "best_by_generation" not in bank.records:
        raise ValueError(f"the bank {bank.metadata['experiment']} was evolved without history")
    histories = bank.records["best_by_generation"].iloc[:runs]
    errors = np.empty((len(histories), bank.metadata["settings"]["generations"] + 1))
    for row, history in zip(errors, histories, strict=True):
        row[: len(history)], row[len(history) :] = history, history[-1]
    return errors


def compare_means(first: Floats, second: Floats) -> MeanDifference:
    difference = float(first.mean() - second.mean())
    wins = float(mannwhitneyu(second, first).statistic / (len(first) * len(second)))
    if min(len(first), len(second)) < 2 or np.ptp(first) == np.ptp(second) == 0:
        return MeanDifference(difference, np.nan, np.nan, wins)
    sd1, sd2 = first.std(ddof=1), second.std(ddof=1)
    test = ttest_ind_from_stats(difference, sd1, len(first), 0, sd2, len(second), equal_var=False)
    typical_sd = float(np.sqrt((sd1**2 + sd2**2) / 2))
    return MeanDifference(difference, float(test.pvalue), difference / typical_sd, wins)


def cumulative_shares(errors: Floats) -> tuple[Floats, Floats]:
    """The distinct errors, and the share of runs at or below each."""
    values, counts = np.unique(errors, return_counts=True)
    return values, counts.cumsum() / len(errors)
