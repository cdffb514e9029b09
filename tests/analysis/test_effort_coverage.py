import numpy as np
import pytest

from analysis.effort_coverage import block_coverage


def test_blocks_of_a_bank_with_late_and_rare_successes_cover_its_effort():
    rng = np.random.default_rng(1)
    generations = np.where(rng.random(20_000) < 0.06, rng.integers(20, size=20_000), np.nan)
    result = block_coverage(generations, population=500, last_generation=20, runs=50)
    assert result["blocks"] == 400
    assert result["blocks_without_success"] > 0
    assert result["coverage"] >= 0.95


def test_a_block_that_is_far_from_its_bank_is_a_miss():
    generations = np.tile([0, np.nan], 500)
    generations[:50] = np.nan
    result = block_coverage(generations, population=10, last_generation=0, runs=50)
    assert (result["blocks_without_success"], result["coverage"]) == (1, 19 / 20)


def test_a_bank_that_always_succeeds_at_once_is_always_covered():
    assert block_coverage(np.zeros(500), population=10, last_generation=0, runs=50)["coverage"] == 1


@pytest.mark.parametrize("generations", [np.zeros(1), np.zeros(499), np.full(500, np.nan)])
def test_too_few_blocks_or_no_success_give_no_coverage(generations):
    assert np.isnan(
        block_coverage(generations, population=10, last_generation=0, runs=50)["coverage"]
    )
