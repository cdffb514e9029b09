"""Banks of a race, banks with shared seeds or traces, and --anytime."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import betaln
from scipy.stats import binomtest

import success_rates as sr
from success_rates.banks.columns import table_of
from success_rates.stats.race import Race
from success_rates.summary import folder

BY = ["problem", "algorithm"]
RATES = {"p": {"a": 0.2, "b": 0.9, "c": 0.5}, "q": {"a": 0.99, "b": 0.99, "c": 0.1}}


def bank_of(labels, problem, algorithm, further=lambda run, success: {}, **facts):
    rows = [{"run": n, "success": bool(ok), **further(n, ok)} for n, ok in enumerate(labels)]
    about = {"experiment": f"{problem}+{algorithm}", "seed": 1, "problem": "mine:run"}
    about |= {"settings": {"problem": problem, "algorithm": algorithm}, "protocol": 1}
    return sr.Bank(table_of(rows, False), about | {"history": False} | facts)


def traced(run, success):
    """Only improvements are logged, and a failure goes on to 1,000 evaluations."""
    trace = [[1.0, 9.0], [10.0 + run, 1.0], *[[500.0 + run, 0.0]] * bool(success)]
    return {"trace": trace, "evaluations": 500 + run if success else 1000}


def raced(problem, rates, rule=None, seed=0):
    random, rule = np.random.default_rng(seed), rule or Race(400, 0.1)
    labels = [random.random(rule.most_runs) < rate for rate in rates.values()]
    race = {"id": problem, "name": problem, "cells": len(rates), **rule.stated}
    return [
        bank_of(own[:runs], problem, name, traced, race=race | {"place": place})
        for place, (name, own, runs) in enumerate(
            zip(rates, labels, rule.needed(labels), strict=True)
        )
    ]


@pytest.fixture(scope="module")
def banks():
    return [bank for problem, rates in RATES.items() for bank in raced(problem, rates)]


def test_the_decision_comes_first_in_any_order_of_the_banks(banks):
    summary = sr.summarize(banks[::-1], by=BY)
    on_q, on_p, success, *_ = summary.answer.splitlines()
    assert on_q.startswith("On q, b and a are level, within 10 points: after ")
    assert on_p.startswith(f"On p, b succeeds most often: after {banks[1].runs} runs each")
    assert success == "A run succeeds if its function reports a success."
    rows = summary.decision.set_index("group")
    assert rows["status"].to_dict() == {
        **{"p / a": "beaten", "p / b": "best", "p / c": "beaten"},
        **{"q / a": "level", "q / b": "level", "q / c": "beaten"},
    }
    assert rows["runs"].sort_index().tolist() == [bank.runs for bank in banks]
    own, best = banks[0].labels, banks[1].labels[: banks[0].runs]
    expected = sr.compare_paired(sum(own & ~best), sum(best & ~own), own.size, 0.025, anytime=True)
    assert rows.loc["p / a", ["difference", "lower", "upper"]].tolist() == pytest.approx(
        expected[:3]
    )
    assert summary.comparisons.empty  # a race has one table of differences
    assert len(summary.speed) == 6  # each problem's race is taken by itself, unasked


def test_nothing_in_a_races_files_takes_the_number_of_runs_as_fixed(banks, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "_drawn", lambda *_: (b"", bytes(24)))
    summary = sr.summarize(banks, by=BY, targets=[1, 0])
    names = {file.name for file in summary.write(tmp_path)}
    assert {"decision.tex", "decision.csv", "race.png", "ecdf.png", "speed.md"} <= names
    page = (tmp_path / "summary.html").read_text()
    assert page.index('id="decision"') < page.index('id="race"') < page.index('id="matrix"')
    for method in ("Fisher", "Wilson", "McNemar", "Tango", "bootstrap", "Student", "Wilcoxon"):
        assert method not in page
    assert all("A race stopped the runs" in file.read_text() for file in tmp_path.glob("*.tex"))
    for table in (summary.ert, summary.success_curves, summary.fitness_curves):
        assert table.filter(like="lower").isna().all(axis=None)
    # A rate's limits are where the mixture of likelihoods is 1/α times their own.
    k, n, lower = summary.rates.query("0 < rate < 1").iloc[0][["successes", "runs", "lower"]]
    ratio = 6 * np.exp(betaln(k + 2, n - k + 2)) / (lower**k * (1 - lower) ** (n - k))
    assert ratio == pytest.approx(20)


def test_the_overall_difference_gives_each_problem_as_many_pairs(banks):
    some = [*banks[:2], *banks[3:5]]
    row = sr.summarize(some, by=BY).overall.iloc[0]
    most = min(bank.runs for bank in some)
    rate = [bank.labels[:most].mean() for bank in banks]
    assert row["difference"] == pytest.approx((rate[0] - rate[1] + rate[3] - rate[4]) / 2)


@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        ((0.2, 0.8), "b succeeds most often: after "),
        ((0.5, 0.5), "b and a are not yet told apart: after 30 runs each"),
    ],
)
def test_one_race(rates, expected):
    banks = raced("p", dict(zip("ab", rates, strict=True)), Race(30))
    assert sr.summarize(banks, by="algorithm").answer.startswith(expected)


def test_the_answer_names_the_banks_that_the_race_does_not_cover(banks):
    other = bank_of([True] * 9, "p", "late", traced)
    assert (
        "does not cover late (9 of 9 runs)"
        in sr.summarize([*banks[:3], other], by="algorithm").answer
    )


def test_a_part_of_a_race_has_no_decision_and_still_no_fixed_test(banks):
    summary = sr.summarize(banks[:2], by="algorithm")
    assert "only 2 of its 3 banks are here" in summary.notes[-1]
    assert summary.decision.empty
    (row,) = summary.comparisons.itertuples()
    assert row.pairs == banks[0].runs < banks[1].runs
    expected = sr.compare_paired(row.only_first, row.only_second, row.pairs, 0.05 / 3, anytime=True)
    assert (row.lower, row.p_value) == pytest.approx((expected.lower, expected.p_value))


def test_raced_banks_are_not_pooled(banks):
    again = [sr.Bank(bank.table, bank.metadata | {"seed": 2}) for bank in banks[:3]]
    with pytest.raises(ValueError, match="'a' would pool 2 banks"):
        sr.summarize([*banks[:3], *again], by="algorithm")


@pytest.mark.parametrize("by", [BY, ["algorithm"]])
def test_shared_seeds_are_paired_unasked_even_if_pooled_or_unequally_long(by):
    random = np.random.default_rng(1)
    sizes = {("p", "a"): 30, ("q", "a"): 20, ("q", "b"): 25, ("p", "b"): 24}
    labels = {cell: random.random(runs) < 0.5 for cell, runs in sizes.items()}
    banks = [
        bank_of(solved, seeds if by == BY else "p", name, shared_seeds=seeds, seed=ord(seeds))
        for (seeds, name), solved in labels.items()
    ]
    summary = sr.summarize(banks, by=by, within=by[:-1])
    a, b = (np.r_[labels["p", x][:24], labels["q", x][:20]] for x in "ab")
    row = (summary.overall if by == BY else summary.comparisons).iloc[0]
    assert row["p_value"] == pytest.approx(binomtest(sum(a & ~b), sum(a != b)).pvalue)
    with pytest.raises(ValueError, match="use --paired run"):
        sr.summarize(banks, by=by, paired="seed")


def test_anytime_serves_runs_made_elsewhere():
    outcomes = {"A": [1] * 20 + [0] * 30, "B": [0] * 20 + [1] * 3 + [0] * 27}
    runs = pd.DataFrame(outcomes).reset_index(names="seed").melt("seed", value_name="success")
    summary = sr.summarize(runs, by="variable", paired="seed", anytime=True)
    found = summary.comparisons.loc[0, ["lower", "upper", "p_value"]].tolist()
    assert found == pytest.approx([0.0650, 0.5692, 0.006535], abs=5e-5)
    assert "McNemar" not in str(summary)
    with pytest.raises(ValueError, match="seed 49 has no partner"):
        sr.summarize(runs[:-1], by="variable", paired="seed", anytime=True)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_trace_gives_each_target_its_times(sign):
    def further(run, success):
        own = traced(run, success)
        return own | {"trace": [[spent, sign * best] for spent, best in own["trace"]]}

    bank = bank_of([True, False], "p", "a", further)
    summary = sr.summarize(bank, targets=[sign * 1, 0])
    assert summary.ert["ert"].tolist() == [(10 + 11) / 2, 500 + 1000]
    assert summary.ecdf["share"].tolist() == [0, 0.25, 0.5, 0.75, 0.75]
    assert (sign * sr.summarize(bank).fitness_curves["mean"]).tolist() == [9, 5, 1, 0.5, 0.5]
    assert sr.summarize(bank, target=sign * 1, budget=10).rates["successes"][0] == 1


def test_a_trace_alone_does_not_date_a_success():
    """One algorithm at two budgets, which goes on after its success, is no sooner than itself."""

    def until(budget):
        return lambda run, _: {"trace": [[1.0, 9.0], [10.0 + run, 0.0], [budget, 0.0]]}

    banks = [bank_of([True] * 30, "p", str(budget), until(budget)) for budget in (100.0, 900.0)]
    assert "evaluations" not in sr.summarize(banks).answer
    timed = sr.summarize(banks, target=0)
    assert "24.5 evaluations" in timed.answer
    assert timed.ert["ert"].tolist() == [24.5, 24.5]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_stored_trace_that_turns_back_is_judged_by_its_best(sign):
    trace = {"trace": [[1.0, sign * 9.0], [5.0, 0.0], [9.0, sign * 4.0]]}
    bank = bank_of([True] * 6, "p", "a", lambda *_: trace)
    summary = sr.summarize(bank, target=sign * 1, maximize=sign < 0)
    assert (summary.rates["successes"][0], summary.ert["ert"][0]) == (6, 5)


def test_a_bank_that_lacks_some_traces_says_so():
    bank = bank_of([True, False], "p", "a", lambda run, ok: traced(run, ok) if run else {})
    with pytest.warns(sr.SummaryWarning, match="no trace is used, as 1 run gave none"):
        assert sr.summarize(bank).fitness_curves.empty
