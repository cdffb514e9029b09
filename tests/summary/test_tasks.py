"""Many tasks with a few trials each, and other measures of the runs."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import success_rates as sr

SOLVED = {"new": [0, 0, 1, 2, 3, 5, 5, 5, 4, 0], "old": [0, 0, 0, 1, 1, 3, 5, 2, 4, 1]}


def trials_of(solved, trials=5):
    rows = [
        (agent, f"t{task}", trial, trial < k)
        for agent, counts in solved.items()
        for task, k in enumerate(counts)
        for trial in range(trials)
    ]
    return pd.DataFrame(rows, columns=["agent", "task", "trial", "success"])


def test_the_task_is_the_unit_unasked():
    summary = sr.summarize(trials_of(SOLVED), by="agent", pass_at=[1, 3])
    limits = ["rate", "lower", "upper"]
    assert summary.rates.loc[0, limits].tolist() == pytest.approx([0.5, 0.22695, 0.77305], 1e-4)
    passed = summary.pass_at.query("group == 'new' and trials == 3")[limits].iloc[0]
    assert passed.tolist() == pytest.approx([0.65, 0.31935, 0.89053], 1e-4)
    found = summary.comparisons.loc[0, ["difference", "lower", "upper", "p_value"]]
    assert found.tolist() == pytest.approx([0.16, -0.21372, 0.44510, 0.55013], 1e-4)
    assert "is clear, on these tasks or on others like them" in summary.answer


@pytest.mark.parametrize(("tasks", "verdict"), [(4, "is not shown"), (30, "should hold")])
def test_it_says_what_holds_on_these_tasks_and_on_others(tasks, verdict):
    summary = sr.summarize(trials_of({"new": [18] * tasks, "old": [4] * tasks}, 20), by="agent")
    assert summary.answer == (
        "On these tasks, new succeeds more often than old: in 90% of trials against 20%. "
        f"That {verdict} for other tasks like these."
    )


def test_tasks_of_unequal_trials_weigh_the_same_and_too_few_are_refused():
    runs = trials_of({"new": [5, 0]})[:-3]
    assert sr.summarize(runs, by="agent").rates["rate"][0] == 0.5
    with pytest.raises(ValueError, match=r"'new' has 2 of 't1'.* at most --pass-at 2"):
        sr.summarize(runs, by="agent", pass_at=[3])
    assert sr.summarize(runs, by="agent", pass_at=[2]).pass_at["rate"][0] == 0.5


def test_a_measure_gets_medians_a_verdict_and_a_plot():
    sizes = {"lean": np.arange(1.0, 8), "plain": np.arange(8.0, 15)}
    runs = pd.DataFrame(sizes).reset_index(names="run").melt("run", value_name="size")
    summary = sr.summarize(runs.assign(success=True), by="variable", measure="size")
    assert summary.answer.startswith("lean has lower size than plain: a median of 4 against 11.")
    found = summary.measures.loc[0, ["superiority", "lower", "upper", "p_value"]]
    assert found.tolist() == pytest.approx([1, 0.56093, 1, 0.023342], 1e-4)
    axes = summary.plot("measures", ax=Figure().subplots())
    assert [bar[:, 0].tolist() for bar in axes.collections[0].get_segments()] == [[1, 7], [8, 14]]


def test_a_measure_is_compared_task_by_task():
    """Tasks differ far more than agents, whose lead shows only within each."""
    runs = trials_of({"new": [5] * 12, "old": [5] * 12})
    runs["cost"] = 100 * runs["task"].str[1:].astype(int) + runs["trial"]
    runs.loc[runs["agent"] == "old", "cost"] += 10
    (row,) = sr.summarize(runs, by="agent", measure="cost").measures.itertuples()
    assert (row.superiority, row.p_value) == pytest.approx((1, 2 / 2**12))
