"""Compare two algorithms by the error that their runs reach."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from success_rates.banks.format import Bank
from success_rates.stats.intervals import Floats
from success_rates.stats.ranks import compare_ranks


class MeanDifference(NamedTuple):
    """The first mean error minus the second. Without spread there is no test: it is NaN."""

    difference: float
    p_value: float  # Welch's two-sided t-test
    standardised: float  # in standard deviations of one run: Cohen's d
    first_wins: float  # the chance that a run of the first has the lower error; a tie counts half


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
    wins = (1 + compare_ranks([(first, second)]).difference.item()) / 2
    if min(len(first), len(second)) < 2 or np.ptp(first) == np.ptp(second) == 0:
        return MeanDifference(difference, np.nan, np.nan, wins)
    runs = np.array([len(first), len(second)])
    variances = np.array([first.var(ddof=1), second.var(ddof=1)])
    of_means = variances / runs
    freedom = of_means.sum() ** 2 / np.sum(of_means**2 / (runs - 1))
    p_value = float(2 * stdtr(freedom, -abs(difference) / np.sqrt(of_means.sum())))
    return MeanDifference(difference, p_value, difference / float(np.sqrt(variances.mean())), wins)
