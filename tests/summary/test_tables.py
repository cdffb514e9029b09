from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.multitest import multipletests

from success_rates.logs.study import read_study
from success_rates.summary import tables as summary

LONG = Path(__file__).parents[2] / "examples/logs/two_variants_long.csv"


@pytest.fixture
def study_of(tmp_path):
    def study_of(text, **options):
        (tmp_path / "runs.csv").write_text(text)
        return read_study(tmp_path / "runs.csv", **options)

    return study_of


@pytest.fixture
def factorial(study_of):
    rows = "ant,old,10,50\nant,new,22,50\nparity,old,5,50\nparity,new,6,50\n"
    return study_of("problem,rate,successes,runs\n" + rows, by=("problem", "rate"))


def test_a_key_column_never_replaces_a_result(factorial):
    table = summary.rates(factorial)
    assert table["rate"].tolist() == [0.2, 0.44, 0.1, 0.12]
    assert table["by_rate"].tolist() == ["old", "new", "old", "new"]


def test_all_pairs_are_corrected_together(factorial):
    table = summary.comparisons(factorial)
    k = {group.name: group.successes for group in factorial.groups}
    pairs = zip(table["first"], table["second"], strict=True)
    p = [fisher_exact([[k[a], 50 - k[a]], [k[b], 50 - k[b]]]).pvalue for a, b in pairs]
    rejected, adjusted, *_ = multipletests(p, method="holm")
    assert len(table) == 6
    np.testing.assert_allclose(table["p_holm"], adjusted)
    assert table["significant"].tolist() == rejected.tolist() != (table["p_value"] < 0.05).tolist()


def test_a_baseline_within_each_problem(factorial):
    table = summary.comparisons(factorial, baseline="old", within="problem")
    assert table["second"].tolist() == ["ant / old", "parity / old"]
    assert table["difference"].tolist() == pytest.approx([0.24, 0.02])
    with pytest.raises(ValueError, match="no baseline 'old': the groups are 'ant / old'"):
        summary.comparisons(factorial, baseline="old")


def test_curves_agree_with_pandas():
    study, rows = read_study(LONG, by=("variant",), target=0), pd.read_csv(LONG)
    rows["solved"] = rows.groupby(["variant", "run"])["best"].cummin() <= 0
    means = rows.groupby(["variant", "gen"]).mean()
    np.testing.assert_allclose(summary.success_curves(study)["rate"], means["solved"])
    np.testing.assert_allclose(summary.fitness_curves(study)["mean"], means["best"])


def test_mean_fitness_of_logs_that_skip_generations_and_stop_early(study_of):
    study = study_of("run,gen,best\n1,0,8\n1,10,6\n1,20,4\n2,0,6\n2,7,0\n", target=0)
    curve = summary.fitness_curves(study)
    assert curve["generation"].tolist() == [0, 7, 10, 20]
    assert curve["mean"].tolist() == [7, 4, 3, 2]


def test_effort_needs_the_population():
    study = read_study(LONG, by=("variant",), target=0)
    assert summary.efforts(study).empty
    # By generation 30, 12 and 29 of 50 have succeeded, which calls for 17 and 6 runs.
    assert summary.efforts(study, population=20)["effort"].tolist() == [20 * 31 * 17, 20 * 31 * 6]
