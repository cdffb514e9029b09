import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

LONG = Path(__file__).parents[2] / "examples/logs/two_variants_long.csv"
CLEAN = "variant,run,best\nA,1,0.25\nA,2,1.5\nB,1,0.5\nB,2,0.125\n"
BEST = {"by": ("variant",), "fitness": "best", "target": 0.5}
COUNTS = {"successes": "k", "runs": "n"}


def test_a_run_that_loses_its_optimum_has_still_succeeded(counts):
    found = counts(LONG, by=("variant",), fitness="best", target=0)
    assert found == {"A": (12, 50), "B": (29, 50)}


def test_the_order_of_the_rows_does_not_matter(read, write):
    header, *rows = LONG.read_text().splitlines(keepends=True)
    shuffled = write(header + "".join(np.random.default_rng(1).permutation(rows)))
    clean, mixed = (
        {
            study.groups.name[g]: np.sort(runs.success_generation)
            for g, runs in study.runs.groupby("group")
        }
        for study in (read(path, by=("variant",), target=0) for path in (LONG, shuffled))
    )
    np.testing.assert_equal(mixed, clean)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CLEAN.replace(",", ";").replace(".", ","), id="decimal commas"),
        pytest.param(CLEAN.replace(",", "\t"), id="tabs"),
        pytest.param(CLEAN.replace(",", "   "), id="spaces"),
        pytest.param("\ufeff" + CLEAN.replace("\n", "\r\n"), id="Windows"),
        pytest.param(CLEAN.replace(",", "  , "), id="padding"),
        pytest.param(CLEAN.replace("\n", "\n\n,,\n  \n"), id="blank rows"),
        pytest.param(CLEAN.replace("\n", ",,\n"), id="empty columns"),
        pytest.param("The best run of each variant, March\n\n" + CLEAN, id="title"),
        pytest.param("Best,,\nseed,42,\n,,\n" + CLEAN, id="title from a spreadsheet"),
        pytest.param(f"```csv\n{CLEAN}```\n", id="pasted from Markdown"),
        pytest.param(CLEAN.replace("0.5", "\x1b[32m0.5\x1b[0m"), id="coloured"),
        pytest.param(CLEAN.upper(), id="capitals"),
        pytest.param("# " + CLEAN, id="numpy.savetxt"),
        pytest.param(CLEAN.replace("B,1", "variant,run,best\nB,1"), id="joined with cat"),
        pytest.param(CLEAN.replace("0.25", "[0.25]").replace("1.5", '"(1.5,)"'), id="arrays"),
    ],
)
def test_files_as_people_save_them_give_the_clean_result(write, counts, text):
    assert counts(write(text), **BEST) == {"A": (1, 2), "B": (2, 2)}


def test_labels_in_any_case(write, counts):
    labels = ["1", "TRUE", "Yes", "success", "1.0", "0", "false", "NO", "Failure"]
    assert counts(write("\n".join(["Success", *labels]))) == {"runs": (5, 9)}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("run,success\n1,yes\n\n2,\n", {}, "line 4: column 'success' is empty"),
        ("Title\nrun,success\n1,maybe\n", {}, "line 3: column 'success' holds 'maybe'"),
        ('n,success\n"two\nlines",1\nx,2\n', {}, "line 4: column 'success' holds '2'"),
        ("run,success\n1,1\n2,0\n1,0\n", {}, "line 4: run '1' is repeated from line 2"),
        ("run,success\n1,1\n2,0\n1,1\n", {}, "line 4: .*copy, delete"),
        ("run,gen,best\n1,0,5\n1,1,0\n1,0,5\n1,1,0\n", {"target": 0}, "line 4: .*copy, delete"),
        ("run,success,size\n1,1,30\n2,0", {}, "line 3: .* cut short"),
        ('success,note\n1,"oops\n0,fine\n', {}, "line 2: a quotation mark"),
        ("run,success\n", {}, "line 1: there are no rows"),
        ("run,outcome\n1,success\n", {}, "line 1: there is no column 'success'"),
        ("v,outcome\nA,failure\nA,success\nA,success\n", {}, "line 1: there is no column"),
        ("success,success\n1,0\n", {}, "line 1: more than one column"),
        (CLEAN, {**BEST, "fitness": "error"}, "line 1: there is no column 'error'.* 'best'"),
        (CLEAN + ",3,0.1\n", BEST, "line 6: column 'variant' is empty"),
        (CLEAN + "B,-,-\n", BEST, "line 6: column 'run' holds '-'"),
        (CLEAN + "B,3,0,5\n", BEST, "line 6: .* decimal comma"),
        (CLEAN + "B,3,(0.5)\n", BEST, "line 6: .* not a number"),
        (CLEAN + "Mean,,0.6\n", BEST, "line 6: column 'run' is empty"),
        ("run;best\n1;0,5\n2;0,7\n3;1.234\n", {"target": 2}, "line 4: .* mixes"),
        ('run,best\n1,"1,234"\n2,7\n', {"target": 2}, "line 2: .* thousands separator"),
        ("k,n\n5,10\n11,10\n", COUNTS, "line 3: column 'k' holds '11': that is more than"),
        ("k,n\n0.24,50\n", COUNTS, "line 2: .* not a rate"),
        ("k,n\n24%,50\n", COUNTS, "line 2: .* not a rate"),
        ("k;n\n1;1.000\n", COUNTS, "line 2: .* thousands separator"),
        ("k,n\n0,0\n", COUNTS, "line 2: .* at least one run"),
        ("v,k,n\nA,1,5\nTotal,1,5\n", COUNTS, "line 3: .* totals"),
        ("run,gen,best\n1,0,5\n1,1,4\n1,1,3\n", {"target": 0}, "line 4: .* was there in line 3"),
        ("gen,best\n0,5\n1,4\n0,6\n", {"target": 0}, "line 4: .* a file is one run"),
        ("gen,best\n12,0\n50,4\n", {"target": 0}, "line 2: .* a file is one run"),
        ("iteration,best\n0,5\n1,4\n", {"target": 0}, "line 1: .* runs or generations"),
    ],
)
def test_bad_input_is_named_with_its_file_and_line(read, write, text, options, message):
    with pytest.raises(ValueError, match=f"runs.csv, {message}"):
        read(write(text), **options)


@pytest.mark.parametrize(
    ("second_run", "message"),
    [
        ("2,0,5\n2,1,4\n", "stops at generation 1 without success, where others reach 2"),
        ("2,1,4\n2,2,4\n", "starts at generation 1, where others start at 0"),
    ],
)
def test_an_incomplete_run_is_refused_unless_allowed(read, write, second_run, message):
    path = write("run,gen,best\n1,0,5\n1,1,4\n1,2,3\n" + second_run + "3,0,0\n")
    with pytest.raises(ValueError, match=f"line 6: .*{message}"):
        read(path, target=0)
    study = read(path, target=0, allow_uneven=True)
    assert (study.groups.iloc[0].successes, study.groups.iloc[0].runs) == (1, 3)
    assert message in study.warnings[0]


def test_gaps_are_refused_only_where_a_run_can_lose_its_best(read, counts, write):
    text = "run,gen,best\n1,0,5\n1,1,{}\n1,2,3\n2,0,5\n2,2,4\n3,0,0\n"
    assert counts(write(text.format(4)), target=0) == {"runs": (1, 3)}
    with pytest.raises(ValueError, match=r"line 6: .*has 2 generations logged, of 3"):
        read(write(text.format(6)), target=0)


@pytest.mark.parametrize("maximize", [False, True])
def test_nan_is_a_failure_and_is_counted(read, write, maximize):
    study = read(write('best\n1\nNaN\n""\n'), target=1, maximize=maximize, rows="runs")
    (group,) = study.groups.itertuples()
    assert (group.successes, group.runs, group.nan_runs) == (1, 3, 2)
    assert "runs.csv, line 3" in study.warnings[0]


def test_a_fitness_one_bit_above_the_target_fails(write, counts):
    target = 0.30000000000000004
    path = write(f"best\n{target!r}\n{float(np.nextafter(target, 1))!r}\n")
    assert counts(path, target=target, rows="runs") == {"runs": (1, 2)}


def test_counts_are_added_up_by_group(write, counts):
    path = write("problem,size,k,n\nant,1,3,10\nparity,1,0,20\nant,2,4.0,10\n")
    assert counts(path, by=("problem",), **COUNTS) == {"ant": (7, 20), "parity": (0, 20)}


def test_the_generation_of_a_success_is_read_from_a_row_per_run(read, write):
    table = read(write("success,success_generation\n1,7\n0,-1\n1,0\n"))
    np.testing.assert_equal(table.runs.success_generation.tolist(), [7, np.nan, 0])


def test_names_that_look_the_same_are_one_group_and_near_misses_are_refused(read, write):
    text = "v,success\ncafé 1,1\ncafe\u0301\u00a01,0\n"
    assert read(write(text), by="v").groups.runs.tolist() == [2]
    steps = "v,run,gen,best\ncafé 1,1,0,5\ncafe\u0301\u00a0 1,1,1,0\n"
    assert read(write(steps), by="v", target=0).groups.successes.tolist() == [1]
    for name in ("CAFÉ 1", "café 1.", "café 1\u200b", "ca\u00adfé 1", "\u200ecafé 1"):
        with pytest.raises(ValueError, match="spell them alike"):
            read(write(f"{text}{name},1\n"), by="v")


NAMES = st.text('ab,;"|=$é1', min_size=1, max_size=6).filter(
    lambda name: name != '"' and not re.fullmatch("[1,]+", name)  # a ditto mark, or a number
)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(NAMES, st.booleans()), min_size=1),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(write, counts, runs, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("variant", "success"), *runs])
    outcomes = {name: [solved for other, solved in runs if other == name] for name, _ in runs}
    expected = {name: (sum(solved), len(solved)) for name, solved in outcomes.items()}
    assert counts(write(text.getvalue()), by=("variant",)) == expected
