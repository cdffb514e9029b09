"""Each row of cases/cases.csv: an input, its options, the right counts, and whether a refusal
will do."""

import csv
import re
from pathlib import Path

import pytest

with (Path(__file__).parents[1] / "cases/cases.csv").open() as file:
    CASES = list(csv.DictReader(file))
# Where a case allows a refusal, ours must name this cause. The others must be counted.
CAUSES = {
    "milestones": "no column names the runs.*--rows steps",
    "jmetal": "run '0' is repeated .* --where COL=VALUE",
    "header_changes.csv": "line 5: this is a second header",
    "commented_row.csv": "line 4: this could be a row or a comment",
    "cut_short.csv": "stops at generation 2 without success, where others reach 20",
    "ecj18_steady_state": "quits on an ideal individual before it logs it(?!.*--allow-uneven)",
    "ecj27_modulus5_quit": "in a generation that it does not log(?!.*--allow-uneven)",
    "banks/altered.parquet": r"altered\.parquet has been altered",
    "banks/damaged.parquet": r"damaged\.parquet .*restore it",
    "plateau": "no column names the runs.*--rows steps",
    "sorted_runs.csv": "no column names the runs.*--rows runs",
    "shared_run_numbers.csv": "column 'config' .* changes within a run.*--by",
    "versions.csv": "holds '1.1' and '1.10'.*--by version",
    "side_file": r"notes\.txt.*wildcards",
    "wide/constant_column.csv": "'dimension' never changes",
    "wide/grouped.csv": "differs from the mean, so the line is several runs",
    "ioh_two_objectives": "several objectives",
    "two_objectives.csv": "several objectives",
    "published/impossible.csv": "line 2, column 'Ours': no count of 30 runs gives '85%'",
    "published/shares.csv": "'0.5'.*that is no count.*--cells",
    "published/called_rank.csv": "'Rank' may hold no results",
    "published/dimension_column.csv": "'D' may hold no results",
    "published/bare_percentages.csv": "'85'.*more than all of the runs.*--cells",
    "pymoo_log": "'n_gen' could count runs or generations",
    "hall_of_fame": "no column names the runs.*--rows steps",
    "one_run.csv": "no column names the runs.*--rows steps",
    "nested.json": "holds lists.*build a DataFrame",
    "individuals_once.csv": "--rows individuals",
    "trailer.csv": "line 11: this is a second header.*build a DataFrame",
    "totals_row.csv": "line 4: .*this row sums the others",
    "ditto.csv": "line 3: .*ditto marks",
    "empty_log": r"run_ef\.csv is empty",
    "ioh_constrained": "lacks the penalty of a constraint",
    "ioh_twice": "runs with the same history",
}


def keywords(flags):
    options = {}
    for flag in flags.split("--")[1:]:
        name, _, value = flag.strip().partition(" ")
        if name in ("success", "by", "names", "where"):
            options.setdefault(name, []).extend(value.split(","))
        else:
            parse = {"target": float, "expect": int}.get(name, str)
            options[name.replace("-", "_")] = parse(value) if value else True
    return options


def fractions(table):
    return sorted(f"{group.successes}/{group.runs}" for group in table.groups.itertuples())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['input']} {case['options']}")
def test_a_case_gives_the_right_counts_or_names_the_cause(read, cases, case):
    paths, options = [cases / name for name in case["input"].split()], keywords(case["options"])
    if case["also_accepted"] == "refusal" and case["input"] in CAUSES:
        with pytest.raises(ValueError, match=CAUSES[case["input"]]):
            read(paths, **options)
    else:
        table = read(paths, **options)
        assert (fractions(table), table.warnings) == (sorted(case["right"].split()), [])


@pytest.mark.parametrize(
    ("name", "flags", "advice", "right"),
    [
        ("plateau", "--target 90 --maximize --rows steps", "--folder-per-run", "1/3"),
        ("pymoo_log", "--fitness f_min --target 0", "--generation n_gen", "1/2"),
        ("one_run.csv", "--target 0", "--rows steps", "1/1"),
        (
            "shared_run_numbers.csv",
            "--target 0 --evaluations evals --rows steps",
            "--by config",
            "0/4 4/4",
        ),
        (
            "placeholder_seed.csv",
            "--by method --fitness loss --target 1e-3",
            "--rows runs",
            "1/3 2/3",
        ),
        ("milestones", "--fitness error --target 0 --rows steps", "--generation milestone", "2/3"),
        ("versions.csv", "--where version=1.10", "--by version", "0/3 3/3"),
        ("individuals.csv", "--fitness total-error --target 0", "--rows individuals", "1/1"),
        ("status_words.csv", "--by solver", "--success status=ok", "1/4 2/4"),
        (
            "wide/constant_column.csv",
            "--wide --generation milestone --target 10",
            "--columns ?",
            "0/3",
        ),
        (
            "published/dimension_column.csv",
            "--matrix --runs 30",
            "--by problem,D",
            "11/30 17/30 22/30 9/30",
        ),
        (
            "published/called_rank.csv",
            "--matrix --runs 50",
            "--where algorithm=Rank",
            "30/50 39/50 44/50",
        ),
        ("avida/A/0", "--target 1 --maximize --rows steps", "--names update,not,max", "1/1"),
        ("matrix", "--target 1e-8", "--wide", "2/3 2/3 2/3"),
        ("push_logs", "--target 0 --rows steps", r"--grep ^Total:\s(?P<best>\S+)", "2/3"),
    ],
)
def test_following_a_refusal_gives_the_right_count(read, cases, name, flags, advice, right):
    with pytest.raises(ValueError, match=re.findall(r"--[\w-]+", advice)[0]):
        read(cases / name, **keywords(flags))
    assert fractions(read(cases / name, **keywords(f"{flags} {advice}"))) == right.split()


def test_the_generation_of_a_success_counts_beside_any_label(read, cases):
    table = read(cases / "success_generation.csv", success="solved")
    assert table.runs.success_generation.dropna().tolist() == [5, 9]
    assert table.groups.last_generation.tolist() == [9]


def test_the_files_beside_a_log_are_named(read, cases):
    notes = read(cases / "run_folders", target=0, folder_per_run=True).notes
    assert "best.txt (and 5 more): left aside" in notes[0]


def test_methods_in_the_rows_are_compared_within_the_columns(read, cases):
    table = read(cases / "published/methods_in_rows.md", matrix=True, runs=50)
    assert (table.by, table.within) == (("problem", "Model"), ("problem",))


def test_a_criterion_names_the_last_generation_that_ecj_logged(read, cases):
    (criterion,) = read(cases / "ecj27_modulus5", target=0.51).groups.criterion
    assert "by generation 39, the last that was logged" in criterion


def test_nevals_that_happen_to_rise_are_still_summed(read, cases):
    assert read(cases / "deap/rising_nevals.csv", target=0).runs.evaluations.tolist() == [460]


def test_the_advice_for_several_measures_names_one_that_is_there(read, counts, write):
    path = write("Step,a - loss,a - size,b - loss,b - size\n0,3,9,4,9\n1,0,8,2,7\n")
    options = {"wide": True, "generation": "Step", "target": 0}
    with pytest.raises(ValueError, match=r"--columns .* '\* - loss'"):
        read(path, **options)
    assert counts(path, columns="* - loss", **options) == {"runs": (1, 2)}
