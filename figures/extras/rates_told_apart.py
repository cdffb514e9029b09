"""How much better an algorithm must be before an experiment of a usual size can show it."""

import math
from bisect import bisect_left
from itertools import product

import pandas as pd

from analysis.exact_grids import ALPHA
from figures.sources import Sources
from success_rates.render.markup import PrintedTable
from success_rates.stats.planning import fisher_power
from success_rates.wording import number

RATES = (0.1, 0.3, 0.5, 0.7)
RUNS = (30, 50, 100)
POWER = 0.8


def make(sources: Sources) -> pd.DataFrame:
    rows = [
        {"rate": rate, "runs": runs, "higher_rate": _least_higher_rate(rate, runs)}
        for rate, runs in product(RATES, RUNS)
    ]
    return pd.DataFrame(rows)


def layout(numbers: pd.DataFrame) -> PrintedTable:
    rows = [
        [f"{rate:.2f}", *(number(higher, ".2f") for higher in of_rate["higher_rate"])]
        for rate, of_rate in numbers.groupby("rate")
    ]
    note = (
        f"With so many runs of each, Fisher's test at α = {ALPHA} finds this difference in "
        f"{POWER:.0%} of experiments. It misses a smaller one more often, so “no significant "
        "difference” after few runs says little."
    )
    return PrintedTable(
        ["The other's rate", *(f"{runs} runs" for runs in RUNS)],
        rows,
        groups=[("", 1), ("The rate that yours needs", len(RUNS))],
        note=note,
    )


def _least_higher_rate(rate: float, runs: int) -> float:
    """In hundredths, or NaN if even a rate of 1 is too near."""
    higher = [percent / 100 for percent in range(round(100 * rate) + 1, 101)]
    place = bisect_left(higher, POWER, key=lambda other: fisher_power(runs, rate, other, ALPHA))
    return higher[place] if place < len(higher) else math.nan
