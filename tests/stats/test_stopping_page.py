"""The figures in docs/stopping.md are what the code computes."""

from pathlib import Path

import numpy as np
import pytest
from scipy.signal import fftconvolve
from scipy.stats import binom, hypergeom

from success_rates.stats.coverage import exact_coverage
from success_rates.stats.planning import runs_for_half_width
from success_rates.stats.stopping import StoppingRule, plan_sequential

PAGE = " ".join((Path(__file__).parents[2] / "docs" / "stopping.md").read_text("utf-8").split())
RATES = np.arange(1, 501) / 1000  # those above a half mirror them
WEIGHTS = np.where(RATES < 0.5, 2, 1)
RULE = StoppingRule(0.05, 10_000)


@pytest.mark.parametrize("half_width", [0.1, 0.05, 0.02])
def test_the_table(half_width):
    plan, fixed = plan_sequential(half_width, RATES), runs_for_half_width(half_width)
    coverages = plan.coverage, exact_coverage(fixed, RATES, "wilson")
    cells = [half_width, *(f"{runs:.0f}" for runs in plan.expected_runs[[49, 199, 499]]), fixed]
    cells += [f"{np.average(coverage, weights=WEIGHTS):.1%}" for coverage in coverages]
    cells += [f"{coverage.min():.1%}" for coverage in coverages]
    assert f"| {' | '.join(map(str, cells))} |" in PAGE
    assert half_width != 0.05 or f"bias is at most {-plan.bias.min():.3f}," in PAGE


def test_false_differences_from_testing_at_every_look():
    going, made = np.ones((1, 1)), 0
    for look in RULE.looks:
        step = binom.pmf(np.arange(look - made + 1), look - made, 0.5)
        going, made = fftconvolve(going, np.outer(step, step)), look
        first, second = np.indices(going.shape)
        counts = np.arange(look + 1)
        ways = binom.pmf(counts, look, 0.5)
        # With equal runs, Fisher's p is twice the lower tail given the total of successes.
        tables = np.zeros((2 * look + 1, look + 1))
        tables[first + second, first] = np.outer(ways, ways)
        tails = tables.cumsum(axis=1) / tables.sum(axis=1, keepdims=True)
        going[2 * tails[first + second, np.minimum(first, second)] < 0.05] = 0
    assert tails[400, 190] == pytest.approx(hypergeom.cdf(190, 2 * look, 400, look))
    assert f"each of the {len(RULE.looks)} looks" in PAGE
    assert f"a difference in {1 - going.sum():.0%} of" in PAGE
