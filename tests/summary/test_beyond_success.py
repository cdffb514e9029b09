"""Speed, fitness, the test over problems, and the expected running time's budget."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, mannwhitneyu

import success_rates as sr

BENCHMARK = pd.read_csv(Path(__file__).parents[2] / "examples/logs/benchmark.csv")
COLUMNS = {"by": ["problem", "algorithm"], "within": "problem", "baseline": "EA"}
COLUMNS |= {"success": "solved", "evaluations": "evaluations"}
TIMES = BENCHMARK.assign(time=BENCHMARK["evaluations"].where(BENCHMARK["solved"] == 1, 1e9)).pivot(
    index="seed", columns=["problem", "algorithm"], values="time"
)


def of_steps(runs, **options):
    """`runs` has, for each variant, each run's fitness in each generation."""
    rows = [
        (variant, run, generation, best)
        for variant, histories in runs.items()
        for run, history in enumerate(histories)
        for generation, best in enumerate(history)
    ]
    frame = pd.DataFrame(rows, columns=["variant", "run", "gen", "best"])
    return sr.summarize(frame, by="variant", **options)


def test_speed_agrees_with_scipy_and_has_a_correction_of_its_own():
    summary = sr.summarize(BENCHMARK, **COLUMNS)
    speed = summary.speed.set_index("first")
    row = speed.loc["LeadingOnes / RLS"]
    expected = mannwhitneyu(TIMES["LeadingOnes", "EA"], TIMES["LeadingOnes", "RLS"])
    assert row["superiority"] == pytest.approx(expected.statistic / 2500)
    assert row["first_median"] == TIMES["LeadingOnes", "RLS"].median()
    np.testing.assert_allclose(speed["p_adjusted"], np.minimum(1, 18 * speed["p_value"]))


def test_paired_speed_meets_each_partner_in_any_order_of_the_rows():
    summary = sr.summarize(BENCHMARK.sample(frac=1, random_state=0), **COLUMNS, paired="seed")
    lead = TIMES["Ising ring", "EA"] - TIMES["Ising ring", "RLS"]
    expected = binomtest(int((lead > 0).sum()), int((lead != 0).sum())).pvalue
    assert summary.speed.set_index("first")["p_value"]["Ising ring / RLS"] == pytest.approx(
        expected
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_a_longer_budget_wins_neither_speed_nor_fitness(sign):
    short = [[sign * 9, sign * (5 + run)] for run in range(4)]
    long = [[*history, sign * 2, sign * (run % 2)] for run, history in enumerate(short)]
    summary = of_steps({"short": short, "long": long}, target=0, maximize=sign < 0)
    assert summary.rates["successes"].tolist() == [0, 2]
    assert summary.speed["superiority"].tolist() == [0.5]
    assert summary.fitness["superiority"].tolist() == [0.5]


def test_runs_that_stop_at_success_tie_and_those_that_go_on_do_not():
    stopped = {"A": [[9, 0.1], [9, 5, 0.1]] * 3, "B": [[9, 0.9], [9, 5, 0.9]] * 3}
    assert of_steps(stopped, target=1).fitness["superiority"].tolist() == [0.5]
    going_on = {"A": [[9, 0.5, 0.1]] * 10, "B": [[9, 0.5, 0.4]] * 10}
    summary = of_steps(going_on, targets=[3, 1])
    assert summary.fitness[["first", "superiority"]].to_numpy().tolist() == [["A", 1]]
    assert "A reaches a better fitness than B" in summary.answer


def test_final_fitness_is_not_compared_across_budgets_or_problems():
    runs = pd.DataFrame({"v": [*"AABB"], "run": [1, 2] * 2, "best": [4, 5, 2, 3]})
    options = {"target": 0, "evaluations": "spent"}
    assert sr.summarize(runs.assign(spent=100), by="v", **options).fitness["superiority"][0] == 0
    assert sr.summarize(runs.assign(spent=[100, 100, 900, 900]), by="v", **options).fitness.empty
    assert sr.summarize(
        runs.assign(spent=100, problem=runs["v"]), by="problem", **options
    ).fitness.empty


def test_the_test_over_problems_the_totals_and_the_mean_ranks(of_counts):
    first, second = [30, 41, 12, 25, 38, 44, 20], [28, 30, 13, 20, 30, 40, 14]
    rows = [(f"p{i}", "A", k, 50) for i, k in enumerate(first)] + [("gap", "A", 50, 50)]
    rows += [(f"p{i}", "B", k, 50) for i, k in enumerate(second)]
    summary = of_counts(rows, within="problem")
    assert summary.overall["p_problems"][0] == pytest.approx(binomtest(6, 7).pvalue)
    closing = summary.matrix.to_numpy()[-3:-1].tolist()
    assert closing == [["Total", "210/350", "175/350"], ["Mean rank", "1.14", "1.86"]]


def test_many_algorithms_are_printed_best_first_and_their_pairs_are_left_to_the_files(of_counts):
    rows = [(problem, f"a{i}", 5 * i, 50) for problem in "pq" for i in range(8)]
    summary = of_counts(rows, within="problem")
    assert str(summary).split("\n\n")[1].split()[:3] == ["problem", "a7", "a6"]
    assert summary.matrix.columns[1] == "a0"
    assert "Difference" not in str(summary)


def test_an_ert_has_an_upper_limit_only_under_a_known_budget():
    runs = pd.DataFrame({"spent": range(100, 115), "success": True})
    unknown, known = (sr.summarize(runs, evaluations="spent", budget=b) for b in (None, 10_000))
    assert unknown.ert["upper"][0] == np.inf > known.ert["upper"][0] > 10 * known.ert["ert"][0]
    assert unknown.times.loc[0, ["median", "lower", "upper"]].tolist() == [107, 103, 111]


def test_a_note_says_why_there_is_no_ert(tmp_path):
    (tmp_path / "r.csv").write_text("run,spent,success\n1,10,1\n2,,0\n")
    summary = sr.summarize(tmp_path / "r.csv", evaluations="spent")
    assert "ERT" not in str(summary)
    assert "evaluations of every run" in summary.notes[-1]
    assert summary.notes[-1].endswith("r.csv, line 3")


def test_a_note_says_why_no_fitness_is_compared_at_unequal_budgets():
    runs = {"alg": list("AABB"), "run": [1, 2] * 2, "best": range(4), "spent": [50, 100, 200, 200]}
    summary = sr.summarize(pd.DataFrame(runs), by="alg", target=0, evaluations="spent")
    assert summary.fitness.empty
    assert any("the same problem and budget" in note for note in summary.notes)
