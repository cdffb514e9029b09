import numpy as np
import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

from analysis.exact_grids import lowest_coverage

ORACLES = {
    "wald": "normal",
    "clopper-pearson": "beta",
    "agresti-coull": "agresti_coull",
    "wilson": "wilson",
}


@pytest.mark.parametrize("method", ORACLES)
@pytest.mark.parametrize(("runs", "up_to"), [(1, 0.5), (5, 0.5), (20, 0.5), (33, 0.1)])
def test_a_fine_grid_comes_close_to_it_and_never_falls_below(method, runs, up_to):
    k, p = np.arange(runs + 1), np.linspace(1e-7, up_to, 4000)[:, np.newaxis]
    lower, upper = proportion_confint(k, runs, method=ORACLES[method])
    on_grid = binom.pmf(k, runs, p).sum(axis=1, where=(lower <= p) & (p <= upper)).min()
    assert on_grid - 0.002 < lowest_coverage(runs, method, up_to).coverage <= on_grid + 1e-12


def test_wilsons_dip_is_where_the_interval_of_one_success_begins():
    rate, coverage = lowest_coverage(500, "wilson")
    assert rate == pytest.approx(0.1765 / 500, rel=0.001)
    assert coverage == pytest.approx((1 - rate) ** 500) == pytest.approx(0.838, abs=0.0005)
