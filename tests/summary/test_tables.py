"""Rates, curves, effort and running time."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import success_rates as sr

ROOT = Path(__file__).parents[2]


def test_a_key_column_never_replaces_a_result(of_counts):
    table = of_counts([("ant", "old", 10, 50), ("ant", "new", 22, 50)], ("problem", "rate")).rates
    assert table["rate"].tolist() == [0.2, 0.44]
    assert table["by_rate"].tolist() == ["old", "new"]


def test_curves_agree_with_pandas(two_variants):
    summary, rows = two_variants(), pd.read_csv(ROOT / "examples/logs/two_variants_long.csv")
    rows["solved"] = rows.groupby(["variant", "run"])["best"].cummin() <= 0
    means = rows.groupby(["variant", "gen"]).mean()
    np.testing.assert_allclose(summary.success_curves["rate"], means["solved"])
    np.testing.assert_allclose(summary.fitness_curves["mean"], means["best"])


def test_mean_fitness_of_logs_that_skip_generations_and_stop_early():
    steps = {"run": [1, 1, 1, 2, 2], "gen": [0, 10, 20, 0, 7], "best": [8, 6, 4, 6, 0]}
    curve = sr.summarize(pd.DataFrame(steps), target=0).fitness_curves
    assert curve["generation"].tolist() == [0, 7, 10, 20]
    assert curve["mean"].tolist() == [7, 4, 3, 2]


@pytest.mark.parametrize("sign", [1, -1])
def test_over_evaluations_the_fitness_is_the_best_so_far(sign):
    steps = {"run": [1, 1, 1, 2, 2], "fe": [1, 40, 100, 5, 30], "best": [8, 2, 9, 6, 0]}
    frame = pd.DataFrame(steps).assign(best=lambda rows: sign * rows["best"])
    summary = sr.summarize(frame, target=0, maximize=sign < 0, evaluations="fe")
    assert summary.fitness_curves["evaluations"].tolist() == [5, 30, 40, 100]
    assert (sign * summary.fitness_curves["mean"]).tolist() == [7, 4, 1, 1]
    solved = summary.success_curves[["evaluations", "rate"]].to_numpy().tolist()
    assert solved == [[0, 0], [30, 0.5], [100, 0.5]]
    assert summary.ert["ert"].tolist() == [130]


def test_a_curve_of_many_runs_is_thinned_and_stays_exact():
    times = np.random.default_rng(1).integers(1, 10**6, 3000)
    runs = pd.DataFrame({"spent": times, "success": True})
    curve = sr.summarize(runs, evaluations="spent").success_curves
    assert 250 <= len(curve) <= 500
    assert curve["rate"].tolist() == [(times <= time).mean() for time in curve["evaluations"]]
    assert curve["rate"].iloc[-1] == 1


def test_expected_running_times_of_iohprofilers_logs(ioh):
    on_sphere = ioh.ert[ioh.ert["group"].str.contains("Sphere")]
    assert on_sphere["group"].tolist() == 2 * ["ES-adapt / Sphere / 3"] + 2 * [
        "ES-fixed / Sphere / 3"
    ]
    assert on_sphere["target"].tolist() == [1e-2, 1e-8] * 2
    expected = [83.7333, 242.9333, 227.9333, math.inf]
    assert on_sphere["ert"].tolist() == pytest.approx(expected, abs=1e-4)


def test_the_ecdf_is_the_mean_of_the_targets_curves(ioh):
    for (group, time), share in ioh.ecdf.set_index(["group", "evaluations"])["share"][::7].items():
        curves = ioh.success_curves.query(f"evaluations <= {time}")
        rates = curves[curves["group"].str.startswith(group)].groupby("group")["rate"].last()
        assert (len(rates), share) == (2, pytest.approx(rates.mean()))


def test_banks_of_unequal_populations_have_curves_over_evaluations():
    ant, parity = (ROOT / f"data/banks/{name}.parquet" for name in ("ant", "parity"))
    summary = sr.summarize([ant, parity])
    ends = summary.success_curves.groupby("group").last()
    assert ends[["generation", "evaluations"]].to_numpy().tolist() == [[50, 25500], [50, 204000]]
    assert "evaluations" not in sr.summarize(parity).success_curves
    generations = sr.read_bank(ant).records["success_generation"].astype(float)
    spent = 500 * (generations.fillna(50) + 1)
    assert summary.ert["ert"][0] == pytest.approx(spent.sum() / generations.count())


def test_effort_needs_the_population(two_variants):
    assert two_variants().effort.empty
    # By generation 30, 12 and 29 of 50 have succeeded, which calls for 17 and 6 runs.
    effort = two_variants(population=20).effort
    assert effort["effort"].tolist() == [20 * 31 * 17, 20 * 31 * 6]
    assert effort["successes_by_generation"].tolist() == [12, 29]


def test_a_warning_points_at_the_caller_and_is_shown_with_the_summary(of_counts):
    with pytest.warns(sr.SummaryWarning, match="no effort table") as raised:
        summary = of_counts([("<i>", "A", 1, 9), ("b", "A", 1, 9)], population=5)
    assert Path(raised[0].filename).name == "conftest.py"
    assert "warning: there is no effort" in repr(summary)
    page = summary._repr_html_()
    assert "no effort table" in page
    assert "&lt;i&gt;" in page
    assert "<style" not in page


def test_reading_a_table_changes_no_warning_or_note(two_variants):
    summary = two_variants(population=20)
    before = [*summary.warnings], [*summary.notes]
    for name in dir(summary):
        getattr(summary, name)
    assert (summary.warnings, summary.notes) == before


def test_changing_a_table_does_not_change_the_summary(two_variants):
    summary = two_variants()
    table = summary.rates
    table.loc[0, "successes"] = 0
    assert summary.rates["successes"][0] == 12
