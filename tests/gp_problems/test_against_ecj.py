"""The runs are distributed as those of ECJ 18, the system that the paper used."""

from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from success_rates.banks.evolving import evolve_runs
from success_rates.experiments.experiment import Experiment

REFERENCE = Path(__file__).parents[1] / "reference"
RUNS = {"ant": 400, "multiplexer": 3000, "parity": 60, "regression": 600}
BEYOND_THE_PAPER = {
    "multiplexer_mutation": (
        "multiplexer",
        1000,
        {"population": 200, "crossover_rate": 0.5, "mutation_rate": 0.4},
    ),
    "multiplexer_uniform_points": (
        "multiplexer",
        1000,
        {"population": 200, "crossover": "examples.variation:uniform_points"},
    ),
    "multiplexer_point_mutation": (
        "multiplexer",
        1000,
        {
            "population": 200,
            "crossover_rate": 0.5,
            "mutation_rate": 0.4,
            "mutation": "examples.variation:point_mutation",
        },
    ),
    "ant_mutation_elites": (
        "ant",
        400,
        {
            "population": 250,
            "generations": 30,
            "crossover_rate": 0.7,
            "mutation_rate": 0.2,
            "elites": 5,
        },
    ),
    "parity3": ("parity", 1000, {"bits": 3, "population": 200}),
    "multiplexer11": ("multiplexer", 100, {"address_bits": 3, "population": 1000}),
    "koza2": ("regression", 300, {"target": "x**5 - 2*x**3 + x"}),
    "regression_random_constants": ("regression", 600, {"random_constants": [-1, 1]}),
}
ALPHA = 0.001


def p_values(bank, ours):
    ecj = pd.read_csv(REFERENCE / f"ecj18_{bank}.csv")
    counts = [[runs.success.sum(), (~runs.success).sum()] for runs in (ours, ecj)]
    found = {"success": stats.fisher_exact(counts).pvalue}
    for column, of_successes in [
        ("success_generation", True),
        ("best_fitness", False),
        ("mean_size", False),
    ]:
        samples = [runs[column][runs.success == of_successes] for runs in (ours, ecj)]
        if min(map(len, samples)):
            found[column] = stats.ks_2samp(*samples, method="asymp").pvalue
    return found


def evolved(problem, runs, **settings):
    return evolve_runs(Experiment.of_problem(problem, settings), range(runs)).table.to_pandas()


@pytest.mark.parametrize("problem", RUNS)
def test_fresh_runs(problem):
    found = p_values(problem, evolved(problem, RUNS[problem]))
    assert min(found.values()) > ALPHA, found


@pytest.mark.parametrize("problem", RUNS)
def test_generation_0(problem):
    """Sharp even for parity, whose 120 runs of ECJ say little about its rate."""
    ours = evolved(problem, 300, generations=0)
    ecj = pd.read_csv(REFERENCE / f"ecj18_{problem}.csv")
    assert stats.ttest_ind(ours.mean_size, ecj.initial_mean_size).pvalue > ALPHA
    assert stats.mannwhitneyu(ours.best_fitness, ecj.initial_best_fitness).pvalue > ALPHA


@pytest.mark.parametrize("problem", RUNS)
def test_the_archived_banks(problem):
    bank = pd.read_parquet(Path(__file__).parents[2] / "data" / "banks" / f"{problem}.parquet")
    found = p_values(problem, bank)
    assert len(found) == 4
    assert min(found.values()) > ALPHA, found


@pytest.mark.parametrize("bank", BEYOND_THE_PAPER)
def test_settings_beyond_the_paper(bank):
    problem, runs, settings = BEYOND_THE_PAPER[bank]
    found = p_values(bank, evolved(problem, runs, **settings))
    assert len(found) == 4
    assert min(found.values()) > ALPHA, found


def test_the_comparison_notices_another_tournament_size():
    ours = evolved("multiplexer", 1000, tournament_size=4)
    assert min(p_values("multiplexer", ours).values()) < ALPHA
