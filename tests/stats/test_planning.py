from itertools import count, product

import numpy as np
import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

from success_rates.stats.comparison import compare, fisher_p, is_significant
from success_rates.stats.planning import fisher_power, runs_for_half_width, runs_to_detect
from success_rates.stats.power import exact_power


def test_known_numbers_of_runs():
    assert runs_for_half_width(0.1) == 93
    assert runs_for_half_width(0.1, rate=0.05) == 25


@pytest.mark.parametrize("rate", [0, 0.05, 0.5, 0.9, 1])
@pytest.mark.parametrize("half_width", [0.3, 0.1, 0.002])
def test_the_runs_reach_the_half_width_and_one_fewer_do_not(half_width, rate):
    def reached(runs):
        lower, upper = proportion_confint(rate * runs, runs, alpha=0.01, method="wilson")
        return (upper - lower) / 2

    runs = runs_for_half_width(half_width, rate, alpha=0.01)
    assert reached(runs) <= half_width < reached(runs - 1)


def test_a_rate_of_0_never_gives_0_runs():
    assert runs_for_half_width(0.1, rate=0) == 16
    assert runs_for_half_width(0.499, rate=0) == 1


@pytest.mark.parametrize(("runs", "alpha"), [(1, 0.05), (3, 0.1), (17, 0.05), (40, 0.001)])
def test_power_is_the_probability_of_the_tables_that_compare_rejects(runs, alpha):
    counts = np.arange(runs + 1)
    rejected = np.array([is_significant(fisher_p(k, runs, counts, runs), alpha) for k in counts])
    for rate1, rate2 in [(0.2, 0.7), (0.5, 0.5), (1, 0), (0.99, 0.8)]:
        expected = binom.pmf(counts, runs, rate1) @ rejected @ binom.pmf(counts, runs, rate2)
        assert fisher_power(runs, rate1, rate2, alpha) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("rate1", "rate2", "power"), [(0.3, 0.5, 0.8), (0.95, 0.9, 0.9)])
def test_simulation_confirms_the_power(rate1, rate2, power):
    runs, trials = runs_to_detect(rate1, rate2, power), 4000
    outcomes = np.random.default_rng(2016).binomial(runs, [rate1, rate2], (trials, 2))
    tables, times = np.unique(outcomes, axis=0, return_counts=True)
    found = times @ [compare(k1, runs, k2, runs).p_value < 0.05 for k1, k2 in tables] / trials
    assert found == pytest.approx(power, abs=3 * np.sqrt(power * (1 - power) / trials))


def test_the_search_finds_what_trying_every_number_of_runs_finds():
    for (rate1, rate2), power in product([(0, 1), (0.4, 0.6), (0.1, 0.3), (0, 0.1)], [0.5, 0.8]):
        fewest = next(runs for runs in count(1) if fisher_power(runs, rate1, rate2) >= power)
        assert runs_to_detect(rate1, rate2, power) == fewest


def test_the_search_sees_across_wide_teeth():
    # The power is high enough at 2,477 runs, falls short again, and recovers only at 2,507.
    assert runs_to_detect(0.5, 0.54) == 2477
    assert [runs for runs in range(2400, 2478) if fisher_power(runs, 0.5, 0.54) >= 0.8] == [2477]
    assert fisher_power(2506, 0.5, 0.54) < 0.8


@pytest.mark.parametrize("rates", [(0.5, 0.6), (0.02, 0.1), (1, 0.9), (0, 1)])
def test_the_bound_that_the_search_bisects_never_falls(rates):
    fisher, bound = np.transpose([exact_power(runs, *rates, 0.05) for runs in range(1, 150)])
    assert (fisher <= bound + 1e-12).all()
    assert np.diff(bound).min() > -1e-9


def test_the_randomized_test_has_exactly_its_level():
    for runs, rate in product([1, 7, 300, 50_000], [0.01, 0.5, 1]):
        assert exact_power(runs, rate, rate, 0.05).randomized == pytest.approx(0.05, abs=1e-7)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (runs_for_half_width, (5,), "half-width must lie"),
        (runs_for_half_width, (1e-9,), "more than 100,000,000 runs"),
        (runs_for_half_width, (0.1, 30), "rate must lie between 0 and 1, not 30"),
        (runs_to_detect, (0.3, 0.3), "no difference"),
        (runs_to_detect, (0.3, 0.5, 80), "power must lie"),
        (runs_to_detect, (0.001, 0.00101), "more than 100,000 runs"),
        (runs_to_detect, (0.5, 0.5000001), "telling 0.5 from 0.5000001 .* α = 0.05"),
    ],
)
def test_an_impossible_plan_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
