import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.special import betaln, logsumexp
from scipy.stats import binom

from success_rates.stats.anytime import log_wealth
from success_rates.stats.paired import compare_paired


@pytest.mark.parametrize(
    ("counts", "lower", "upper", "p_value"),
    [
        ((20, 3, 50), 0.0650, 0.5692, 0.006535),
        ((12, 0, 12), 0.1586, 1, 0.008545),
        ((0, 0, 100), -0.0611, 0.0611, 1),
        ((250, 240, 2000), -0.0318, 0.0418, 1),
        ((0, 0, 0), -1, 1, 1),
    ],
)
def test_known_values(counts, lower, upper, p_value):
    result = compare_paired(*counts, anytime=True)
    assert (result.lower, result.upper) == pytest.approx((lower, upper), abs=5e-5)
    assert result.p_value == pytest.approx(p_value, abs=5e-7)


def exact_log_wealth(difference, won, lost, tied):
    """The integral in closed form: expanding the ties' factor gives a sum of beta functions."""
    mean, ups = (1 + difference) / 2, np.arange(tied + 1)
    wins, losses = won + ups, lost + tied - ups
    logs = betaln(wins + 2, losses + 2) - wins * np.log(mean) - losses * np.log1p(-mean)
    return np.log(6) + logsumexp(logs + binom.logpmf(ups, tied, 0.5))


COUNT = st.integers(0, 5) | st.integers(0, 3000)


@settings(max_examples=40)
@given(COUNT, COUNT, COUNT, st.sampled_from([0.2, 0.05, 1e-6]))
@example(1_000_000, 990_000, 200_000, 0.05)
@example(3_000_000, 0, 1, 0.05)
@example(0, 1, 300_000, 0.05)
def test_the_wealth_is_critical_at_the_limits_and_p_agrees(won, lost, tied, alpha):
    _, lower, upper, p = compare_paired(won, lost, won + lost + tied, alpha, anytime=True)
    swapped = compare_paired(lost, won, won + lost + tied, alpha, anytime=True)
    assert swapped[1:3] == (-upper, -lower)
    assert (p < alpha) == (lower > 0 or upper < 0)
    for limit in (lower, upper):
        if abs(limit) < 1 - 1e-9:
            assert exact_log_wealth(limit, won, lost, tied) == pytest.approx(
                -np.log(alpha), abs=1e-4
            )


@pytest.mark.parametrize("chances", [(0.5, 0.5, 0), (0.03, 0, 0.97), (0.9, 0.02, 0.08)])
def test_the_truth_is_seldom_ruled_out_at_any_of_many_looks(chances):
    steps = np.random.default_rng(1).multinomial(10, chances, (400, 40)).cumsum(axis=1)
    won, lost, pairs = steps[..., 0], steps[..., 1], steps.sum(axis=-1)
    most = log_wealth(chances[0] - chances[1], won, lost, pairs).max(axis=1)
    assert 0 < (most >= -np.log(0.2)).mean() <= 0.2
