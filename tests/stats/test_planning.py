from itertools import count, product

import numpy as np
import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

from success_rates.stats.comparison import compare, fisher_p, is_significant
from success_rates.stats.planning import fisher_power, runs_for_half_width, runs_to_detect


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
    rejected = np.array(
        [[is_significant(fisher_p(a, runs, b, runs), alpha) for b in counts] for a in counts]
    )
    for rate1, rate2 in [(0.2, 0.7), (0.5, 0.5), (1, 0), (0.99, 0.8)]:
        expected = binom.pmf(counts, runs, rate1) @ rejected @ binom.pmf(counts, runs, rate2)
        assert fisher_power(runs, rate1, rate2, alpha) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("rate1", "rate2", "power"), [(0.3, 0.5, 0.8), (0.95, 0.9, 0.9)])
def test_simulation_confirms_the_power(rate1, rate2, power):
    runs, trials = runs_to_detect(rate1, rate2, power), 4000
    outcomes = np.random.default_rng(2016).binomial(runs, [rate1, rate2], (trials, 2))
    found = np.mean([compare(k1, runs, k2, runs).p_value < 0.05 for k1, k2 in outcomes])
    assert found == pytest.approx(power, abs=3 * np.sqrt(power * (1 - power) / trials))


def test_the_search_finds_what_trying_every_number_of_runs_finds():
    for (rate1, rate2), power in product([(0, 1), (0.4, 0.6), (0.1, 0.3), (0, 0.1)], [0.5, 0.8]):
        fewest = next(runs for runs in count(1) if fisher_power(runs, rate1, rate2) >= power)
        assert runs_to_detect(rate1, rate2, power) == fewest


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (runs_for_half_width, (5,), "half-width must lie"),
        (runs_for_half_width, (1e-9,), "more than 100,000,000 runs"),
        (runs_for_half_width, (0.1, 30), "rate must lie between 0 and 1, not 30"),
        (runs_to_detect, (0.3, 0.3), "no difference"),
        (runs_to_detect, (0.3, 0.5, 80), "power must lie"),
        (runs_to_detect, (0.001, 0.00101), "more than 100,000 runs"),
    ],
)
def test_an_impossible_plan_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
