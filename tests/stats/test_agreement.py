"""Every comparison's interval excludes "no difference" just when its p is significant."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import success_rates as sr
from success_rates.stats.comparison import is_significant, single
from success_rates.stats.overall import allow_for_seeds
from success_rates.stats.paired import compare_paired_many
from success_rates.stats.ranks import compare_ranks


def counts(random, problems):
    runs = random.choice([1, 2, 5, 30, 400], (2, problems))
    k1, k2 = random.binomial(runs, random.random((2, 1)) ** 2)
    return k1, runs[0], k2, runs[1]


def pairs(random):
    amount = random.choice([3, 20, 500])
    return *random.multinomial(amount, random.dirichlet([1, 1, 2]))[:2], amount


def seeds(random):
    leads = random.choice([-1, 0, 1], (1, 8, 5), p=random.dirichlet([1, 1, 1]))

    def compare(alpha):
        pooled = compare_paired_many((leads > 0).sum(), (leads < 0).sum(), 40, alpha)
        won, lost = (leads > 0).sum(axis=2), (leads < 0).sum(axis=2)
        return single(allow_for_seeds(pooled, won, lost, [[5] * 8], alpha))

    return compare


def ranks(random, **design):
    values = random.normal(random.normal(size=(2, 1)), 1, (2, random.choice([1, 8, 40]))).round(1)

    def compare(alpha):
        return single(compare_ranks([np.where(values < 1, values, np.inf)], alpha, **design))

    return compare


DESIGNS = {
    "two rates": lambda random: partial(sr.compare, *np.ravel(counts(random, 1))),
    "pairs": lambda random: partial(sr.compare_paired, *pairs(random)),
    "at any time": lambda random: partial(sr.compare_paired, *pairs(random), anytime=True),
    "overall": lambda random: partial(sr.compare_overall, *counts(random, 4)),
    "shared seeds": seeds,
    "tasks": lambda random: partial(sr.compare_tasks, *counts(random, 25)),
    "these tasks": lambda random: partial(sr.compare_tasks, *counts(random, 9), these_tasks=True),
    "ranks": ranks,
    "paired ranks": partial(ranks, paired=True),
}


@pytest.mark.parametrize("design", DESIGNS)
@settings(max_examples=40)
@given(seed=st.integers(0, 2**32))
def test_a_limit_crosses_zero_where_alpha_crosses_p(design, seed):
    compare = DESIGNS[design](np.random.default_rng(seed))
    p = compare(0.05)[3]
    for alpha in np.clip([0.05, 0.99 * p, p, 1.01 * p], 1e-12, 0.5):
        estimate, lower, upper, p_value = compare(alpha)
        assert lower <= estimate <= upper
        assert p_value == p
        assert (lower > 0 or upper < 0) == is_significant(p, alpha)
        # The methods agree of themselves: only at a tie does p move a limit, by next to nothing.
        if abs(alpha / max(p, 1e-300) - 1) > 0.001:
            assert min(abs(lower), abs(upper)) > 1e-12
        elif alpha == p:
            assert min(abs(lower), abs(upper)) < 1e-6
