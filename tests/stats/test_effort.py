import math

import numpy as np
import pytest
from scipy.stats import binomtest

from success_rates.stats.effort import individuals_needed, koza_effort


def test_effort_is_the_least_over_generations():
    # P is 0.1 at generation 4, 0.5 at 9 and 0.55 at 49: 44, 7 and 6 runs of 5, 10 and 50.
    effort = koza_effort([4] * 2 + [9] * 8 + [49] + [np.nan] * 9, population=500)
    assert (effort.effort, effort.generation) == (500 * 10 * 7, 9)


def test_a_known_interval():
    effort = koza_effort([9] * 10 + [np.nan] * 10, 500, last_generation=49)
    assert effort == (35_000, 12_500, 130_000, 9)
    # The lower limit is at generation 0, and the upper at 13 generations, one of six lengths.
    rates = binomtest(0, 20).proportion_ci().high, binomtest(10, 20).proportion_ci(1 - 0.05 / 6).low
    runs = [math.ceil(math.log(0.01) / math.log(1 - rate)) for rate in rates]
    assert (effort.lower, effort.upper) == (500 * runs[0], 500 * 13 * runs[1])


@pytest.mark.parametrize(("rate", "runs"), [(0, math.inf), (0.9, 2), (0.99, 1), (1, 1)])
def test_runs_needed_at_the_edges(rate, runs):
    assert individuals_needed(rate, 0, population=1) == runs


def test_certain_success_takes_one_run_but_its_interval_allows_for_more():
    assert koza_effort([3] * 10, population=100) == (400, 400, 2000, 3)


def test_without_a_success_there_is_no_estimate():
    effort = koza_effort([np.nan] * 50, population=100)
    assert effort == (math.inf, 6300, math.inf, None)
