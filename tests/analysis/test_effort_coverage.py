import numpy as np
import pytest
from scipy.stats import binom

from analysis.effort_coverage import block_coverage
from success_rates.stats.intervals import interval


def test_with_one_generation_it_is_the_coverage_of_the_rounded_up_wilson_limits():
    runs, rate = 50, 0.06
    generations = np.where(np.random.default_rng(1).random(100_000) < rate, 0, np.nan)
    result = block_coverage(generations, population=500, runs=runs)

    def restarts(p):
        return np.ceil(np.log(0.01) / np.log1p(-p))

    k = np.arange(1, runs)
    lower, upper = interval(k, runs)
    covers = (restarts(upper) <= restarts(rate)) & (restarts(rate) <= restarts(lower))
    assert result["coverage"] == pytest.approx(binom.pmf(k[covers], runs, rate).sum(), abs=0.02)
    assert result["blocks"] == 2000


def test_a_block_without_a_success_is_a_miss():
    generations = np.tile([0, np.nan], 500)
    generations[:50] = np.nan
    result = block_coverage(generations, population=10, runs=50)
    assert (result["blocks_without_success"], result["coverage"]) == (1, 19 / 20)


def test_a_bank_that_always_succeeds_at_once_is_always_covered():
    assert block_coverage(np.zeros(500), population=10, runs=50)["coverage"] == 1


@pytest.mark.parametrize("generations", [np.zeros(1), np.zeros(499), np.full(500, np.nan)])
def test_too_few_blocks_or_no_success_give_no_coverage(generations):
    assert np.isnan(block_coverage(generations, population=10, runs=50)["coverage"])
