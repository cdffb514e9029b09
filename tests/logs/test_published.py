"""Tables as papers print them, rates, and a column of labels for each method."""

import numpy as np
import pandas as pd
import pytest

COUNTS = {"Ant / GP": (12, 50), "Ant / GE": (29, 50), "Mux / GP": (50, 50)}
LATEX = r"""\begin{tabular}{lrr}
\toprule
Problem & GP & GE \\ \midrule
Ant & $24\%$ & \textbf{58\%} \\
Mux & 100\% & -- \\
\end{tabular}
"""


@pytest.mark.parametrize(
    "text",
    [
        "Table 2: successes, of 50\nProblem,GP,GE\nAnt,12,29\nMux,50,\n",
        ";GP;GE\nAnt;12,0;29,0\nMux;50;n/a\n",
        "| Problem | GP | GE | Note |\n|---|--:|--:|--|\n"
        "| Ant | 12/50 | **29/50** | x |\n| Mux | 50/50 | – | y |\n",
        "Problem  GP  GE\nAnt  24.0%  58.0%†\nMux  100%  -\n",
        LATEX,
        LATEX.replace(r"24\%", r"24 \pm 6\%"),
    ],
)
def test_a_printed_table_gives_its_counts(read, counts, write, text):
    assert counts(write(text), matrix=True, runs=50) == COUNTS
    table = read(write(text), matrix=True, runs=50)
    assert (table.within, table.by[1:], table.warnings) == (table.by[:1], ("algorithm",), [])


def test_a_frame_with_its_problems_as_the_index(counts):
    frame = pd.DataFrame({"GP": [12, 50], "GE": [29, np.nan]}, ["Ant", "Mux"])
    assert counts(frame, matrix=True, runs=50) == COUNTS


def test_row_numbers_in_front_are_no_algorithm(counts, write):
    found = counts(write(",P,GP\n0,a,12\n1,b,7\n"), matrix=True, runs=50, by="P")
    assert found == {"a / GP": (12, 50), "b / GP": (7, 50)}


@pytest.mark.parametrize("by", [(), "P"])
def test_an_algorithm_in_the_first_column_is_not_lost_in_silence(read, write, by):
    with pytest.raises(ValueError, match="put the problems' names first"):
        read(write("GP,ES,P\n**12/50**,7/50,a\n-,9/50,b\n"), matrix=True, by=by)
    with pytest.raises(ValueError, match="put the problems' names first"):
        read(write("GP,ES,P\n12,7,a\n3,9,b\n"), matrix=True, runs=50, by=by)


def test_several_columns_may_name_the_problem_and_one_the_runs(read, write):
    path = write("F,D,n,GP\nf1,2,30,3\nf1,5,50,4\n")
    table = read(path, matrix=True, by=("F", "D"), runs="n")
    assert (table.within, table.groups.runs.tolist()) == (("F", "D"), [30, 50])
    with pytest.raises(ValueError, match=r"line 3: .*comes twice"):
        read(path, matrix=True, runs="n")


def test_a_row_of_totals_is_left_out(counts, write):
    found = counts(write("P,GP,Total\na,3,3\nb,5,5\nTotal,8,8\n"), matrix=True, runs=9)
    assert found == {"a / GP": (3, 9), "b / GP": (5, 9)}


def test_a_rate_that_several_counts_give_is_a_warning(read, write):
    (warning,) = read(write("P,GP\na,24%\n"), matrix=True, runs=1000).warnings
    assert "any count from 235 to 245 of 1,000 runs gives 24%; 240 is taken" in warning


@pytest.mark.parametrize(
    ("text", "cells", "solved"),
    [("P,GP\na,1\n", "counts", 1), ("P,GP\na,24\n", "percent", 12), ("P,GP %\na,24\n", None, 12)],
)
def test_cells_or_the_heading_say_what_a_bare_number_is(read, write, text, cells, solved):
    assert read(write(text), matrix=True, runs=50, cells=cells).groups.successes[0] == solved


@pytest.mark.parametrize(
    ("text", "runs", "message"),
    [
        ("P,GP\na,12\n", None, "--runs N"),
        ("P,GP\na,60\n", 50, "more than all of the runs"),
        ("P,GP\na,24%\nb,12\n", 50, "line 3, column 'GP' holds '12': other cells are percentages"),
        ("P,GP\na,5 (2)\nb,5\n", 50, "is written like"),
        ("GP,GE\n12,29\n7,3\n", 50, "'GP' may hold results"),
        ("P,GP\na,1\nb,0\n", 50, "no count is above 1.*--cells"),
        ("P,GP\na,3\nb,5\nOur average,4\n", 50, "line 4: .*sum up the others"),
        ("a,12/50\nb,7/50\n", None, "needs the name of its algorithm"),
        ("P,GP\na,85%\n", 30, "nearest are 25/30 = 83.33% and 26/30 = 86.67%"),
    ],
)
def test_a_cell_that_is_no_count_is_refused(read, write, text, runs, message):
    with pytest.raises(ValueError, match=message):
        read(write(text), matrix=True, runs=runs)


@pytest.mark.parametrize("runs", [1, 7, 30, 40, 99])
@pytest.mark.parametrize("form", ["{:.2f}", "{:.0%}", "{:.1%}", "{!r}"])
def test_every_count_comes_back_from_its_rounded_rate(read, runs, form):
    frame = pd.DataFrame(
        {"k": range(runs + 1), "r": [form.format(k / runs) for k in range(runs + 1)]}
    )
    table = read(frame, by="k", rate="r", runs=runs)
    assert (table.groups.successes.tolist(), table.warnings) == (list(range(runs + 1)), [])


def test_columns_of_labels_are_groups_and_their_rows_are_pairs(read, counts, cases):
    path, both = cases / "column_per_method.csv", ("ours", "theirs")
    assert counts(path, success=both) == {"ours": (4, 5), "theirs": (2, 5)}
    for paired in ("row", "task"):
        pairs = read(path, success=both, paired=paired).runs.groupby("group").pair.apply(list)
        assert pairs[0] == pairs[1]
        assert len(set(pairs[0])) == 5
