"""The selections in examples/ choose each individual as often as DEAP's own do."""

import random
from types import SimpleNamespace

import numpy as np
import pytest
from deap import tools
from scipy.stats import chi2_contingency

from examples import selection
from gp_problems.hooks import Population

DRAWS = 4000
RNG = np.random.default_rng(0)
CASE_ERRORS = RNG.integers(6, size=(12, 4)) ** 2.0  # with ties, as a real population has
POPULATION = Population(0, CASE_ERRORS.sum(axis=1), RNG.integers(1, 5, 12), lambda: CASE_ERRORS)


class Individual(list):
    def __init__(self, place):
        super().__init__([None] * POPULATION.sizes[place])
        self.place, self.merit = place, -POPULATION.errors[place]
        self.fitness = SimpleNamespace(values=CASE_ERRORS[place].tolist(), weights=[-1] * 4)


def p_of_same_shares(ours, options, deaps, *arguments):
    random.seed(1)
    chosen = [one.place for one in deaps(list(map(Individual, range(12))), DRAWS, *arguments)]
    own = ours(POPULATION, 10 * DRAWS, np.random.default_rng(1), **options)
    counts = np.array([np.bincount(parents, minlength=12) for parents in (own, chosen)])
    return chi2_contingency(counts[:, counts.any(axis=0)]).pvalue


@pytest.mark.parametrize(
    ("ours", "options", "deaps", "arguments", "unlike"),
    [
        (
            selection.epsilon_lexicase,
            {},
            tools.selAutomaticEpsilonLexicase,
            [],
            [tools.selLexicase],
        ),
        (
            selection.downsampled_lexicase,
            {"share": 1},
            tools.selLexicase,
            [],
            [tools.selTournament, 7, "merit"],
        ),
        (
            selection.double_tournament,
            {"size": 3},
            tools.selDoubleTournament,
            [3, 1.4, True, "merit"],
            [tools.selDoubleTournament, 3, 1.1, True, "merit"],
        ),
    ],
)
def test_against_deap(ours, options, deaps, arguments, unlike):
    assert p_of_same_shares(ours, options, deaps, *arguments) > 0.01
    assert p_of_same_shares(ours, options, *unlike) < 1e-4  # so the test can tell them apart


def test_down_sampling_uses_one_sample_for_a_whole_generation():
    specialists = Population(0, np.ones(8), np.ones(8), lambda: 1 - np.eye(8))
    rng = np.random.default_rng(1)
    samples = [frozenset(selection.downsampled_lexicase(specialists, 99, rng)) for _ in range(9)]
    assert {len(sample) for sample in samples} == {2}
    assert len(set(samples)) > 1
