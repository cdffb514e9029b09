import math

import numpy as np
import pytest
from scipy.stats import binomtest

from success_rates.stats.effort import individuals_needed, koza_effort


def test_effort_is_the_least_over_generations_with_the_wilson_limits_there():
    # P is 0.1 at generation 4, 0.5 at 9 and 0.55 at 49: 44, 7 and 6 runs of 5, 10 and 50.
    effort = koza_effort([4] * 2 + [9] * 8 + [49] + [np.nan] * 9, population=500)
    assert (effort.effort, effort.generation) == (500 * 10 * 7, 9)
    wilson = binomtest(10, 20).proportion_ci(method="wilson")
    runs = [math.ceil(math.log(0.01) / math.log(1 - p)) for p in (wilson.high, wilson.low)]
    assert [effort.lower, effort.upper] == [500 * 10 * needed for needed in runs]


@pytest.mark.parametrize(("rate", "runs"), [(0, math.inf), (0.9, 2), (0.99, 1), (1, 1)])
def test_runs_needed_at_the_edges(rate, runs):
    assert individuals_needed(rate, 0, population=1) == runs


def test_certain_success_takes_one_run_but_its_interval_allows_for_more():
    assert koza_effort([3] * 10, population=100) == (400, 400, 1600, 3)


def test_without_a_success_there_is_no_estimate():
    effort = koza_effort([np.nan] * 50, population=100)
    assert (effort.effort, effort.generation) == (math.inf, None)
