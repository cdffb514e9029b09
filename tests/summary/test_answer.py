"""The lines with which a summary opens, in every kind of design."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import success_rates as sr

LOGS = Path(__file__).parents[2] / "examples/logs"
COLUMNS = {"by": ["problem", "algorithm"], "success": "solved", "evaluations": "evaluations"}


def of_one_problem(of_counts, counts, **options):
    rows = [(name, k, 50) for name, k in zip("ABCDEFGHIJ", counts, strict=False)]
    return of_counts(rows, ["algorithm"], **options)


@pytest.mark.parametrize(
    ("counts", "baseline", "expected"),
    [
        ([12], None, "is 24%, or 12 of 50 runs. The true rate may be anywhere from 14% to 37%."),
        ([0, 0], None, "None of the 100 runs succeeded. A group's true rate may be"),
        ([12, 29], None, "B succeeds more often than A: in 58% of runs against 24%."),
        ([29, 12], "A", "A succeeds more often than B: in 58% of runs against 24%."),
        ([12, 15], None, "is clear: B succeeds in 30% of runs against 24% for A. B may be"),
        ([5, 45, 25], None, "B succeeds more often than C and A: in 90% of runs against 50% for C"),
        ([50, 50, 47, 3], None, "than D: in 100% of runs against 6%. B and C do not clearly fall"),
        ([20, 31, 22], None, "at the widest gap, B succeeds in 62% of runs against 40% for A."),
        (range(0, 50, 5), None, "J succeeds more often than 7 of the 9 others"),
        ([20, 45, 2, 22, 44], "A", "against 40%. E is also ahead of A. C is behind A."),
        ([20, 21, 22], "A", "No difference in success from A is clear"),
    ],
)
def test_on_one_problem(of_counts, counts, baseline, expected):
    [line] = of_one_problem(of_counts, counts, baseline=baseline).answer.splitlines()
    assert expected in line


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([48, 49], "B and A succeed equally often, to within 20 points."),
        ([30, 45], "B loses under 20 points of success against A, if any."),
        ([30, 28], "B may lose up to 25 points of success against A, so a loss of under 20"),
    ],
)
def test_a_margin_says_who_is_shown_to_keep_up(of_counts, counts, expected):
    summary = of_one_problem(of_counts, counts, baseline="A", margin=0.2)
    assert expected in summary.answer
    assert summary.comparisons["equivalent"][0] == ("equally" in expected)


def test_an_opposite_effect_stands_beside_a_clear_average(of_counts):
    rows = [("p", "A", 45, 50), ("p", "B", 5, 50), ("q", "A", 5, 50), ("q", "B", 30, 50)]
    assert of_counts(rows, within="problem").answer == (
        "Over the 2 problems, A succeeds more often than B: in 50% of runs against 35%. "
        "That is not shown for other problems like these. But B is ahead of it on q."
    )


def test_the_rates_over_problems_of_unequal_sizes_show_the_lead(of_counts):
    # A is ahead on both problems, and behind in the sum.
    rows = [("p", "A", 19, 20), ("p", "B", 140, 200), ("q", "A", 60, 200), ("q", "B", 1, 20)]
    assert "than B: in 62% of runs against 38%" in of_counts(rows, within="problem").answer


def test_populations_are_not_called_problems(of_counts):
    rows = [(p, t, p // 40 + 3 * t, 100) for p in (125, 500, 1500) for t in (2, 4, 7)]
    summary = of_counts(rows, ["population", "size"], within="population")
    assert summary.answer.startswith("Over the 3 populations, size = 7 succeeds more often")
    assert "problem" not in str(summary) + summary._repr_html_()


def test_names_that_are_bare_values_are_explained(of_counts):
    rows = [(100, True, 40, 50), (100, False, 9, 50), (200, True, 10, 50)]
    answer = of_counts(rows, ["population", "scaling"]).answer
    assert answer.startswith("100 / True succeeds more often")
    assert answer.endswith("The groups are named by their population / scaling.")


def test_the_question_with_a_finding_comes_first_and_a_filter_is_told():
    summary = sr.summarize(LOGS / "benchmark.csv", **COLUMNS, where="problem=LeadingOnes")
    speed, success, where = summary.answer.splitlines()
    assert speed.startswith("RLS succeeds sooner than EA and Fast EA: a median of 434 evaluations")
    assert success.startswith("No difference in success is clear")
    assert where == "This counts only the runs where problem is LeadingOnes."


def test_of_several_targets_the_clearest_is_told():
    best = {"A": [0] + [5] * 29, "B": [0] * 2 + [1] * 26 + [5] * 2}
    runs = pd.DataFrame(best).reset_index(names="run").melt("run", value_name="best")
    assert sr.summarize(runs, by="variable", targets=[9, 1, 0]).answer.startswith(
        "B reaches the target 1 more often than A: in 93% of runs against 3%."
    )


def test_a_hundred_algorithms_on_24_problems_get_an_overall_verdict_and_a_narrow_table(of_counts):
    rows = [(f"p{p}", f"a{a}", 40 if a == 57 else 20, 50) for p, a in np.ndindex(24, 100)]
    summary = of_counts(rows, within="problem")
    assert summary.answer.startswith("Over the 24 problems, a57 succeeds more often than all 99")
    assert (len(summary.overall), summary.warnings) == (4950, [])
    header = str(summary).split("\n\n")[1].splitlines()[0].split()
    assert (header[:2], len(header)) == (["problem", "a57"], 7)


def test_among_equals_a_winner_is_seldom_named(of_counts):
    """Uncorrected, the best of ten would beat one of the others in about half of the studies."""
    counts = np.random.default_rng(3).binomial(50, 0.4, (40, 10))
    assert sum("more often" in of_one_problem(of_counts, k).answer for k in counts) <= 4
