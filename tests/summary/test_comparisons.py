"""Comparisons, the matrix and the overall verdict."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.multitest import multipletests

import success_rates as sr

PAIRED = Path(__file__).parents[1] / "cases/paired.csv"
OPTIONS = {"by": ["problem", "algorithm"], "success": "solved", "within": "problem"}
TWO_BY_TWO = [("ant", "old", 10, 50), ("ant", "new", 22, 50), ("par", "old", 5, 50)]
TWO_BY_TWO += [("par", "new", 6, 50)]


def test_all_pairs_are_corrected_together(of_counts):
    summary = of_counts(TWO_BY_TWO)
    table, k = summary.comparisons, summary.rates.set_index("group")["successes"]
    pairs = zip(table["first"], table["second"], strict=True)
    p = [fisher_exact([[k[a], 50 - k[a]], [k[b], 50 - k[b]]]).pvalue for a, b in pairs]
    rejected, adjusted, *_ = multipletests(p, method="bonferroni")
    assert len(table) == 6
    np.testing.assert_allclose(table["p_adjusted"], adjusted)
    assert table["significant"].tolist() == rejected.tolist() != (table["p_value"] < 0.05).tolist()
    assert summary.matrix.empty
    assert summary.overall.empty


def test_a_baseline_within_each_problem(of_counts):
    table = of_counts(TWO_BY_TWO, baseline="old", within="PROBLEM").comparisons
    assert table["second"].tolist() == ["ant / old", "par / old"]
    assert table["difference"].tolist() == pytest.approx([0.24, 0.02])
    with pytest.raises(ValueError, match="no baseline 'old': the groups are 'ant / old'"):
        of_counts(TWO_BY_TWO, baseline="old")
    with pytest.raises(ValueError, match="no baseline 'new' within 'par'"):
        of_counts(TWO_BY_TWO[:3], baseline="new", within="problem")


@pytest.mark.parametrize("baseline", ["old", "old / 3"])
def test_a_baseline_may_leave_out_a_column_that_never_varies(of_counts, baseline):
    rows = [(problem, algorithm, 3, k, n) for problem, algorithm, k, n in TWO_BY_TWO]
    summary = of_counts(rows, ("f", "algorithm", "dimension"), within="f", baseline=baseline)
    assert summary.overall[["first", "second"]].to_numpy().tolist() == [["new", "old"]]


def test_the_values_of_statsmodels_for_four_algorithms_on_six_problems():
    shuffled = pd.read_csv(PAIRED).sample(frac=1, random_state=1)
    paired = sr.summarize(shuffled, **OPTIONS, baseline="GP", paired="seed")
    overall, each = paired.overall.set_index("first"), paired.comparisons.set_index("first")
    # Its seeds serve all problems, which can only raise McNemar's p over all pairs.
    assert 2.98023e-6 <= overall.loc["eps-Lex", "p_value"] < 0.01
    assert each.loc["Nguyen-7 / Lexicase", "p_value"] == pytest.approx(0.000976563, rel=1e-5)
    assert overall.loc["eps-Lex", "difference"] == pytest.approx(22 / 260)


@pytest.mark.parametrize("paired", [None, "seed"])
def test_the_order_of_algorithms_on_a_problem_does_not_change_the_verdict(paired):
    runs = pd.read_csv(PAIRED)
    first = runs["problem"] == runs["problem"][0]
    expected = sr.summarize(runs, **OPTIONS, paired=paired).overall
    found = sr.summarize(pd.concat([runs[first], runs[~first][::-1]]), **OPTIONS, paired=paired)
    assert len(expected) == 6
    pd.testing.assert_frame_equal(found.overall, expected)


@pytest.mark.parametrize(("lacking", "having"), [("GP", "GP+mut"), ("Lexicase", "GP")])
def test_a_run_without_its_partner_is_named(tmp_path, lacking, having):
    lines = PAIRED.read_text().splitlines()
    lines = [line for line in lines if not line.startswith(f"Mux-11,{lacking},7,")]
    (tmp_path / "runs.csv").write_text("\n".join(lines))
    line = 1 + [line.startswith(f"Mux-11,{having},7,") for line in lines].index(True)
    with pytest.raises(ValueError, match="no partner") as error:
        sr.summarize(tmp_path / "runs.csv", **OPTIONS, paired="seed")
    assert f"line {line}: the run of 'Mux-11 / {having}' with seed 7 " in str(error.value)
    assert f"in 'Mux-11 / {lacking}'" in str(error.value)


def test_the_matrix_marks_wins_and_losses_and_puts_the_baseline_first(of_counts):
    rows = [("p", "A", 45, 50), ("p", "base", 20, 50), ("p", "B", 22, 50)]
    rows += [("q", "A", 2, 50), ("q", "base", 30, 50), ("r", "base", 0, 9), ("r", "B", 0, 9)]
    summary = of_counts(rows, within="problem", baseline="base")
    assert summary.matrix.columns.tolist() == ["problem", "base", "A", "B"]
    assert summary.matrix.to_numpy().tolist() == [
        ["p", "20/50 [0.28, 0.54]", "45/50 [0.79, 0.96] ↑", "22/50 [0.31, 0.58]"],
        ["q", "30/50 [0.46, 0.72]", "2/50 [0.01, 0.13] ↓", "–"],
        ["r", "0/9 [0.00, 0.30]", "–", "0/9 [0.00, 0.30]"],
        ["Wins/ties/losses", "", "1/0/1", "0/2/0"],
    ]
    shown = str(summary)
    assert [part.split()[0] for part in shown.split("• ")[1:]] == ["45/50", "30/50", "marks"]
    assert summary.overall[["wins", "ties", "losses"]].to_numpy().tolist() == [[1, 0, 1], [0, 2, 0]]


def test_without_a_baseline_each_algorithm_meets_all_others(of_counts):
    rows = [("p", "A", 45, 50), ("p", "B", 20, 50), ("p", "C", 22, 50)]
    closing = of_counts(rows, within="problem").matrix.iloc[-1].tolist()
    assert closing == ["Wins/ties/losses", "2/0/0", "0/1/1", "0/1/1"]


def test_problems_that_no_run_solves_give_a_verdict(of_counts):
    rows = [(problem, algorithm, 0, 25) for problem in "pq" for algorithm in "AB"]
    summary = of_counts(rows, within="problem")
    (row,) = summary.overall.itertuples()
    assert (row.difference, row.p_value) == (0, 1)
    assert -0.15 < row.lower == -row.upper < 0
    assert summary.warnings == []


def test_targets_are_never_compared_or_pooled(ioh):
    assert len(ioh.comparisons) == 4
    assert ioh.overall[["target", "problems", "wins"]].to_numpy().tolist() == [
        [1e-2, 2, 0],
        [1e-8, 2, 1],
    ]
