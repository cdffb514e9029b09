from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import fisher_exact

from analysis.replication import PAPER_SETTINGS, against_paper, agreement, in_words
from gp_problems.catalogue import recorded_settings
from success_rates.banks.format import Bank

PRINTED = pd.read_csv(Path(__file__).parents[2] / "data/paper/table3.csv")


def parity_bank(successes, runs, **changes):
    records = pa.table({"success": np.arange(runs) < successes})
    return Bank(records, {"settings": PAPER_SETTINGS["parity"] | changes})


def test_the_difference_is_ours_minus_the_papers_and_both_are_samples():
    row = against_paper(parity_bank(400, 5000), "parity", PRINTED)
    assert row["difference"] == pytest.approx(0.08 - 0.061)
    assert 0 < row["difference_lower"] < row["difference"] < row["difference_upper"]
    assert row["p_value"] == pytest.approx(fisher_exact([[400, 4600], [305, 4695]]).pvalue)
    assert row["p_adjusted"] == pytest.approx(4 * row["p_value"])
    assert row["altered_settings"] == "none"


def test_a_rate_differs_just_when_its_interval_excludes_0():
    banks = (parity_bank(successes, 5000) for successes in range(200, 420, 3))
    rates = pd.DataFrame(against_paper(bank, "parity", PRINTED) for bank in banks)
    excludes = (rates["difference_lower"] > 0) | (rates["difference_upper"] < 0)
    assert 0 < excludes.sum() < len(rates)
    assert (agreement(rates) == "differs").equals(excludes)


def test_altered_settings_are_named():
    row = against_paper(parity_bank(0, 1, population=20, generations=3), "parity", PRINTED)
    assert row["altered_settings"] == "population = 20; generations = 3"


@pytest.mark.parametrize("problem", PAPER_SETTINGS)
def test_the_engines_defaults_are_the_papers_settings(problem):
    assert recorded_settings(problem, {}) == PAPER_SETTINGS[problem]


def test_a_setting_that_the_paper_does_not_have_is_an_alteration():
    bank = parity_bank(0, 1, mutation_rate=0.1, functions=["and", "nand"])
    altered = against_paper(bank, "parity", PRINTED)["altered_settings"]
    assert altered == "mutation_rate = 0.1; functions = and, nand"
    assert in_words(altered) == "mutation rate 0.1; functions and, nand"
