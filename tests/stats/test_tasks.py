from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binomtest

import success_rates as sr

FIRST, SECOND = [0, 0, 1, 2, 3, 5, 5, 5, 4, 0], [0, 0, 0, 1, 1, 3, 5, 2, 4, 1]


def test_known_results():
    assert sr.task_rate(FIRST, 5) == pytest.approx((0.5, 0.22695, 0.77305), abs=5e-6)
    assert sr.task_rate(FIRST, 5, pass_at=3) == pytest.approx((0.65, 0.31935, 0.89053), abs=5e-6)
    expected = 0.16, -0.21372, 0.44510, 0.55013
    assert sr.compare_tasks(FIRST, 5, SECOND, 5) == pytest.approx(expected, abs=5e-6)


@pytest.mark.parametrize("these_tasks", [False, True])
@pytest.mark.parametrize("r", [1, 2, 4])
def test_pass_at_r_is_the_share_of_all_draws_and_each_task_weighs_the_same(r, these_tasks):
    successes, trials = [1, 0, 7, 3], [4, 6, 9, 12]
    draws = (combinations(np.arange(n) < k, r) for k, n in zip(successes, trials, strict=True))
    expected = np.mean([np.mean([any(draw) for draw in task]) for task in draws])
    options = {"pass_at": r, "these_tasks": these_tasks}
    assert sr.task_rate(successes, trials, **options).estimate == pytest.approx(expected)
    difference = sr.compare_tasks(successes, trials, [5] * 4, 5, **options).difference
    assert difference == pytest.approx(expected - 1)


def test_one_trial_of_each_task_is_a_run_or_a_pair():
    first, second = np.arange(40) < 25, np.arange(40) % 3 == 0
    assert sr.task_rate(first, 1)[1:] == pytest.approx(binomtest(25, 40).proportion_ci())
    paired = sr.compare_paired((first > second).sum(), (first < second).sum(), 40)
    assert sr.compare_tasks(first, 1, second, 1) == pytest.approx(paired)


def test_on_these_very_tasks_equal_trials_are_pooled():
    pooled = binomtest(25, 50).proportion_ci()
    assert sr.task_rate(FIRST, 5, these_tasks=True)[1:] == pytest.approx(pooled)
    overall = sr.compare_overall(FIRST, 5, SECOND, 5)
    assert sr.compare_tasks(FIRST, 5, SECOND, 5, these_tasks=True) == pytest.approx(overall)


def test_one_task_with_one_trial_does_not_waste_the_trials_of_the_rest():
    _, lower, upper = sr.task_rate([1, *[25] * 39], [1, *[50] * 39], these_tasks=True)
    assert upper - lower < 0.1


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (sr.task_rate, ([1, 1], [5, 2]), "pass@3 needs at least 3 trials .* one has 2"),
        (sr.task_rate, ([], []), "one entry for each task"),
        (sr.task_rate, ([6], 5), "6/5"),
        (sr.compare_tasks, ([1, 2], 5, [1], 5), "the same tasks, but they have 2 and 1"),
    ],
)
def test_impossible_counts_are_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments, pass_at=3)
