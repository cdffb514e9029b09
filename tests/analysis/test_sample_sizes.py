import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint

from analysis.sample_sizes import agresti_coull_sample_size, printed_sample_sizes


@given(st.floats(0.05, 0.95), st.floats(0.005, 0.04))
def test_equations_7_and_9_invert_their_intervals(rate, half_width):
    sizes = printed_sample_sizes(rate, half_width)
    for method, oracle in (("wald", "normal"), ("wilson", "wilson")):
        lower, upper = proportion_confint(rate * sizes[method], sizes[method], method=oracle)
        assert (upper - lower) / 2 == pytest.approx(half_width)


def test_equation_8_is_right_at_one_half_and_too_small_near_the_ends():
    rates = np.array([0.5, 0.05, 0.01])
    runs = printed_sample_sizes(rates, 0.1)["agresti-coull"]
    lower, upper = proportion_confint(rates[:2] * runs[:2], runs[:2], method="agresti_coull")
    assert upper[0] - lower[0] == pytest.approx(0.2)
    assert upper[1] - lower[1] > 0.25
    assert runs[2] < 0


@given(st.floats(0, 1), st.floats(0.005, 0.15))
def test_the_corrected_equation_8_inverts_its_interval(rate, half_width):
    runs = agresti_coull_sample_size(rate, half_width)
    z = norm.isf(0.025)
    shrunken = (rate * runs + z**2 / 2) / (runs + z**2)
    assert runs > 0
    assert z * np.sqrt(shrunken * (1 - shrunken) / (runs + z**2)) == pytest.approx(half_width)
