import numpy as np
import pytest
from scipy.stats import quantile_test, ttest_1samp

from success_rates.stats.curves import fitness_curve, median_interval, success_curve
from success_rates.stats.intervals import interval


def test_success_accumulates_with_the_default_interval():
    curve = success_curve([2, np.nan, 0, 2], last_generation=3)
    assert curve.estimate.tolist() == [0.25, 0.25, 0.75, 0.75]
    assert (curve.lower[3], curve.upper[3]) == interval(3, 4)


def test_a_run_that_stopped_early_carries_its_last_fitness_forward():
    histories = [[9, 0], [8, 6, 5], [7, 7, 3]]
    assert np.array(fitness_curve(histories, 0.3))[1:].tolist() == [[8, 6, 3], [7, 0, 0], [9, 7, 5]]
    curve = fitness_curve(histories, alpha=0.1, mean=True)
    assert curve.estimate == pytest.approx([8, 13 / 3, 8 / 3])
    student = ttest_1samp([0, 5, 3], 0).confidence_interval(0.9)
    assert (curve.lower[2], curve.upper[2]) == pytest.approx(student)


def test_one_run_has_no_band_and_an_infinite_fitness_no_mean():
    assert np.isnan(fitness_curve([[3, 2]], mean=True).lower).all()
    curve = fitness_curve([[np.inf, 1e308, 2], [1, 1e308, 4]], mean=True)
    np.testing.assert_equal(curve.estimate, [np.nan, np.nan, 3])


@pytest.mark.parametrize("generations", [[], [-1], [1.5], [np.inf]])
def test_impossible_generations_are_refused(generations):
    with pytest.raises(ValueError, match="generation"):
        success_curve(generations, 5)


@pytest.mark.parametrize("alpha", [0.05, 0.01, 0.2])
@pytest.mark.parametrize("runs", [1, 2, 5, 6, 7, 15, 30, 101])
def test_the_medians_interval_is_scipys(runs, alpha):
    values = np.random.default_rng(runs).lognormal(0, 5, runs)
    low, high = quantile_test(values).confidence_interval(1 - alpha)
    limits = np.fmax(low, -np.inf), np.fmin(high, np.inf)  # SciPy has NaN for no limit
    np.testing.assert_allclose(median_interval(values, alpha), [np.median(values), *limits])


@pytest.mark.parametrize("runs", [6, 9, 17, 50])
def test_the_medians_interval_holds_for_skewed_and_for_tied_values(runs):
    rng = np.random.default_rng(runs)
    shape = (runs, 20_000)
    for values, truth in ((rng.lognormal(0, 8, shape), 1), (rng.poisson(0.7, shape), 1)):
        _, lower, upper = median_interval(values)
        assert np.mean((lower <= truth) & (truth <= upper)) > 0.945


def test_a_median_outlasts_a_few_infinite_values_but_no_nan():
    values = np.tile(np.arange(7.0), (3, 1)).T
    values[-1] = [np.inf, 1e308, np.nan]
    expected = [[3, 3, np.nan], [0, 0, np.nan], [np.inf, np.inf, np.nan]]
    np.testing.assert_equal(np.array(fitness_curve(values)[1:]), expected)
    assert median_interval([1, 2, 3, *[np.inf] * 3]) == (np.inf, 1, np.inf)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (success_curve, ([1], "5"), "last_generation must be a single number"),
        (success_curve, ([1], None), "last_generation must be numeric"),
        (success_curve, ([1], -1), "last_generation must be a whole number, at least 0"),
        (success_curve, ({"a": 1}, 5), "success_generations must be numeric"),
        (success_curve, ([1], 5, "0.05"), "alpha"),
        (fitness_curve, ([3, 2, 1],), "a list of fitness values for each run"),
        (fitness_curve, (3,), "a list of fitness values for each run"),
        (fitness_curve, ([[[1, 2]]],), "a list of fitness values for each run"),
        (fitness_curve, (None,), "fitness must be numeric"),
        (fitness_curve, ([[1]], None), "alpha"),
        (median_interval, ([],), "at least one run"),
        (median_interval, (["low"],), "values must be numeric"),
    ],
)
def test_unfit_arguments_are_refused_by_name(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


def test_a_narrow_integer_does_not_overflow():
    assert success_curve(np.uint8([255]), np.uint8(255)).estimate[-2:].tolist() == [0, 1]
