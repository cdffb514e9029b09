import math

import numpy as np
import pytest
from scipy.stats import binomtest

from success_rates.stats.running_time import expected_running_time


def test_a_known_result_in_any_order():
    costs, solved = np.array([200, 400, 1000, 1000]), np.array([1, 1, 0, 0])
    result = expected_running_time(costs, solved)
    assert result == pytest.approx((1300, 235.11, 14_096), rel=3e-5)
    assert expected_running_time(costs[::-1], solved[::-1]) == result


@pytest.mark.parametrize("alpha", [0.05, 1e-6])
@pytest.mark.parametrize("successes", [0, 4, 20])
def test_runs_of_equal_length_give_clopper_and_pearsons_upper_limit(successes, alpha):
    result = expected_running_time([1000] * 20, np.arange(20) < successes, alpha, budget=1000)
    rate = binomtest(successes, 20).proportion_ci(1 - alpha).low
    assert 1000 / result.upper == pytest.approx(rate, rel=1e-5)
    assert 0 < result.lower < result.ert


def test_the_upper_limit_needs_a_budget_that_is_given_or_shown():
    times = np.linspace(50, 150, 15)

    def upper(solved, budget=None):
        return expected_running_time(times, solved, budget=budget).upper

    truth = 100 + 10_000 * 0.05 / 0.95  # at a rate of 0.95, 15 successes in 15 are common
    assert truth < upper(times > 0, 10_000) < math.inf
    assert upper(times < 140) == upper(times < 140, 150) < math.inf
    assert upper(times > 0) == math.inf
    assert upper((times > 50) & (times < 150)) == math.inf  # failures of any length show no limit
    assert upper(times > 0, 100) == math.inf  # nor is it a limit if runs go far past it


def test_runs_that_cost_nothing():
    assert expected_running_time([0, 0], [1, 1]) == (0, 0, math.inf)
    assert expected_running_time([0, 0], [0, 0]) == (math.inf, 0, math.inf)


def test_many_runs_give_the_normal_interval():
    costs = np.random.default_rng(1).uniform(0, 1000, 200_000)
    result = expected_running_time(costs, np.ones(costs.size), budget=1000)
    margin = 1.96 * costs.std() / math.sqrt(costs.size)
    assert np.subtract(result, costs.mean()) == pytest.approx([0, -margin, margin], 0.01, 1e-9)


@pytest.mark.parametrize(
    ("costs", "solved", "message"),
    [([], [], "at least one"), ([np.nan], [1], "not nan"), ([-1], [1], "not -1"), ([1], [2], "2")],
)
def test_impossible_runs_are_refused(costs, solved, message):
    with pytest.raises(ValueError, match=message):
        expected_running_time(costs, solved)
