"""The names of release 0.1, called as its manual shows, against what that release gave."""

from math import nan
from pathlib import Path

import pandas as pd
import pytest

from analysis.bank import read_bank
from analysis.comparison import compare
from analysis.coverage import exact_coverage, expected_width
from analysis.curves import fitness_curve, success_curve
from analysis.effort import koza_effort
from analysis.intervals import interval
from analysis.planning import fisher_power, runs_for_half_width, runs_to_detect
from analysis.readers.study import read_study
from analysis.summary import comparisons, efforts, fitness_curves, rates, success_curves
from gp_problems.experiment import Experiment

ROOT = Path(__file__).parents[2]


def test_counts_and_plans():
    lower, upper = interval(successes=12, runs=50, method="wilson", alpha=0.05)
    assert (lower, upper) == pytest.approx((0.142974, 0.374127), abs=1e-6)
    difference, lower, upper, p_value = compare(k1=29, n1=50, k2=12, n2=50, alpha=0.05)
    expected = (0.34, 0.147797, 0.499227, 0.001024)
    assert (difference, lower, upper, p_value) == pytest.approx(expected, abs=1e-6)
    options = {"runs": 20, "rates": [0.05], "method": "wald", "alpha": 0.05}
    assert exact_coverage(**options) == pytest.approx([0.638940], abs=1e-6)
    assert expected_width(**options) == pytest.approx([0.146007], abs=1e-6)
    assert runs_for_half_width(half_width=0.1, rate=0.5, alpha=0.05) == 93
    assert runs_to_detect(rate1=0.58, rate2=0.7, power=0.8, alpha=0.05) == 265
    assert fisher_power(runs=265, rate1=0.58, rate2=0.7, alpha=0.05) == pytest.approx(0.80067755)


def test_curves_and_effort_unpack_as_they_did():
    generation, estimate, _, _ = success_curve(
        success_generations=[1, nan], last_generation=2, alpha=0.05
    )
    assert (generation.tolist(), estimate.tolist()) == ([0, 1, 2], [0, 0.5, 0.5])
    _, estimate, _, _ = fitness_curve(histories=[[4, 2], [2]], alpha=0.05)
    assert estimate.tolist() == [3, 2]
    effort, lower, upper, generation = koza_effort(
        success_generations=[3] * 10, population=100, alpha=0.05
    )
    assert (effort, lower, upper, generation) == (400, 400, 1600, 3)


def test_a_study_gives_the_tables_that_the_release_wrote():
    study = read_study(ROOT / "examples/logs/two_variants_long.csv", by=("variant",), target=0)
    assert ("read 100 runs" in study.notes[0], study.warnings) == (True, [])
    tables = {
        "summary": rates(study, "wilson", 0.05),
        "comparisons": comparisons(study, 0.05, baseline=None, within=None),
        "success_curves": success_curves(study, 0.05),
        "fitness_curves": fitness_curves(study, 0.05),
        "effort": efforts(study, 0.05, population=20),
    }
    for name, table in tables.items():
        expected = pd.read_csv(ROOT / f"tests/reference/summary_0.1/{name}.csv")
        pd.testing.assert_frame_equal(table, expected, check_dtype=False)
    assert comparisons(study, baseline="A")["difference"].tolist() == pytest.approx([0.34])
    assert efforts(study).empty


def test_banks_and_experiments():
    bank = read_bank(ROOT / "tests/reference/format1/bank.parquet")
    assert (len(bank.records), bank.metadata["problem"]) == (6, "multiplexer")
    experiment = Experiment.of_problem("multiplexer", {"population": 500}, seed=2016)
    record = experiment.runner("compiled")(7)
    found = (record.success, record.success_generation, record.best_fitness, record.mean_size)
    assert found == (True, 12, 0.0, 38.476)
    history = experiment.replay(7)
    assert (history.best_errors[-2:], len(history.best_program)) == ([2.0, 0.0], 21)
    assert history.mean_sizes[-1] > history.mean_sizes[0]
