from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from success_rates.stats.comparison import single
from success_rates.stats.ranks import compare_ranks

VALUES = st.lists(st.sampled_from([-np.inf, *range(8), np.inf]), min_size=1, max_size=30)


def superiority(first, second, **design):
    """A and its limits, and p."""
    *lead, p = single(compare_ranks([(first, second)], **design))
    return *(1 + np.array(lead)) / 2, p


def test_rls_is_sooner_than_the_ea_on_leading_ones():
    runs = pd.read_csv(Path(__file__).parents[2] / "examples/logs/benchmark.csv")
    rls, ea = (
        runs.query(f"problem == 'LeadingOnes' and algorithm == '{a}'") for a in ("RLS", "EA")
    )
    result = superiority(rls.evaluations, ea.evaluations)  # all of these runs succeeded
    assert result[0] == pytest.approx(0.939, abs=5e-4)
    assert result[1] > 0.8


@given(VALUES, VALUES)
def test_the_estimate_is_scipys_and_the_sides_can_be_swapped(first, second):
    estimate, lower, upper, p = superiority(first, second)
    assert 0 <= lower <= estimate <= upper <= 1
    swapped = (1 - estimate, 1 - upper, 1 - lower, p)
    assert superiority(second, first) == pytest.approx(swapped, abs=1e-9)
    expected = stats.mannwhitneyu(second, first, method="asymptotic")
    assert estimate == pytest.approx(expected.statistic / len(first) / len(second))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (range(1, 8), range(8, 15), (1, 0.56093, 1, 0.023342)),
        ([1, 2, 3, 5, 8, np.inf], [4, 6, 7, *[np.inf] * 3], (0.76389, 0.35622, 0.96743, 0.29601)),
    ],
)
def test_known_results(first, second, expected):
    assert superiority(first, second) == pytest.approx(expected, rel=2e-5)


def test_many_runs_of_unequal_spread_give_scipys_brunner_munzel_test():
    random = np.random.default_rng(1)
    first, second = random.normal(-0.3, 5, 3000), random.normal(0, 1, 30_000)
    scores = (
        stats.norm.isf(p / 2)
        for p in (superiority(first, second)[3], stats.brunnermunzel(first, second).pvalue)
    )
    assert next(scores) == pytest.approx(next(scores), abs=0.03)


@pytest.mark.parametrize("paired", [False, True])
def test_many_at_once_are_each_as_alone(paired):
    sides = np.random.default_rng(1).integers(5, size=(4, 2, 12))
    alone = [single(compare_ranks([two], paired=paired)) for two in sides]
    np.testing.assert_allclose(np.transpose(compare_ranks(sides, paired=paired)), alone)


def test_pairs_meet_only_their_partners():
    instances = 100.0 * np.arange(10)
    result = superiority([*instances, np.inf], [*instances + 1, np.inf], paired=True)
    assert result[0] == pytest.approx(10.5 / 11)
    assert result[3] == pytest.approx(stats.binomtest(10, 10).pvalue)
