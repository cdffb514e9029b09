from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import chi2_contingency

from analysis.further_runs import rates_by_part, spread_test
from analysis.replication import PAPER_SETTINGS
from success_rates.banks.format import Bank

PRINTED = pd.read_csv(Path(__file__).parents[2] / "data/paper/table3.csv")


def parts_of(generations):
    table = pa.table({"success_generation": pa.array(generations, pa.int64())})
    bank = Bank(table, {"settings": PAPER_SETTINGS["parity"]})
    return rates_by_part(bank, "parity", PRINTED).set_index("part")


def test_the_spread_test_is_pearsons_test_of_homogeneity():
    successes, runs = np.array([382, 311, 312, 378, 342]), np.array([5000, 5000, 5000, 5000, 4000])
    expected = chi2_contingency([successes, runs - successes]).pvalue
    assert spread_test(successes, runs) == pytest.approx(expected)


def test_each_half_is_tested_on_its_own_five_blocks():
    by_block = [10, 50, 10, 50, 10, 30, 30, 30, 30, 30]
    parts = parts_of([g for k in by_block for g in [50] + [7] * (k - 1) + [None] * (100 - k)])
    assert parts["successes"].tolist() == [*by_block, 130, 150, 280, 270]
    assert parts.loc["second half", ["first_run", "last_run"]].tolist() == [500, 999]
    assert parts.loc["first half", "spread_p_value"] < 1e-9
    assert parts.loc["second half", "spread_p_value"] == pytest.approx(1)


@pytest.mark.parametrize("generations", [[3], [None, 3, None], [None] * 5000, [3] * 5000], ids=len)
def test_runs_that_are_too_few_or_all_alike_have_a_rate_and_no_spread(generations):
    parts = parts_of(generations)
    assert parts.filter(like="block", axis=0)["runs"].sum() == len(generations)
    assert parts.loc["all", "successes"] == generations.count(3)
    assert parts["spread_p_value"].isna().all()
