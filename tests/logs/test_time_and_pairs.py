import numpy as np
import pytest

OUTCOMES = "seed,evaluations,success\n1,400,1\n2,1000,0\n3,900,1\n"
STEPS = "run,gen,best\n1,0,5\n1,1,0\n2,0,5\n2,1,4\n2,2,0\n3,0,5\n3,1,4\n"
SPENT = {"evaluations": "evaluations"}


def test_a_row_per_run_has_the_evaluations_until_its_success_or_its_end(read, write):
    table = read(write(OUTCOMES), **SPENT)
    np.testing.assert_equal(table.runs.success_evaluations.tolist(), [400, np.nan, 900])
    assert table.runs.evaluations.tolist() == [400, 1000, 900]
    assert table.groups.last_evaluations.tolist() == [1000]


def test_a_success_after_the_budget_is_a_failure(read, write):
    table = read(write(OUTCOMES), budget=400, **SPENT)
    assert table.runs.success.tolist() == [True, False, False]
    assert table.runs.evaluations.tolist() == [400, 400, 400]
    assert table.groups.criterion[0].endswith("within 400 evaluations")


def test_a_budget_makes_runs_of_different_lengths_comparable(read, counts, write):
    assert counts(write(STEPS), target=0, budget=1) == {"runs": (1, 3)}
    with pytest.raises(ValueError, match=r"line 8: .*stops at generation 1 .*budget of 2"):
        read(write(STEPS), target=0, budget=2)
    assert read(write(STEPS), target=0, budget=2, allow_uneven=True).warnings


def test_a_failed_run_without_a_time_lasted_as_long_as_the_others_took(read, write):
    path = write(OUTCOMES.replace("1000", "-"))
    assert np.isnan(read(path, **SPENT).runs.evaluations[1])
    assert read(path, budget=800, **SPENT).runs.evaluations.tolist() == [400, 800, 800]
    with pytest.raises(ValueError, match=r"line 3: .*before the budget of 950"):
        read(path, budget=950, **SPENT)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (OUTCOMES, {"budget": 1001, **SPENT}, "line 3: .*before the budget of 1,001"),
        (OUTCOMES, {"budget": 10}, "has no times"),
        (OUTCOMES.replace("400", ""), {"budget": 10, **SPENT}, "line 2: .*success has no time"),
        ("successes,runs\n1,2\n", {"budget": 10}, "has only counts"),
        ("seed,evaluations,best\n1,9,0\n", {"targets": (0, 1), **SPENT}, "several targets"),
        ("run,task,success\n1,a,1\n2,a,0\n", {"paired": "task"}, "line 3: 'a' is repeated"),
        ("run,task,success\n1,a,1\n2,,0\n", {"paired": "task"}, "line 3: column 'task' is empty"),
    ],
)
def test_what_the_runs_cannot_show_is_refused(read, write, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(write(text), **options)


def test_a_measure_is_that_of_the_last_step_within_the_budget(read, write):
    path = write("run,gen,best,size\n1,0,5,3\n1,1,4,6\n1,2,0,9\n2,0,5,4\n2,1,4,5\n2,2,4,8\n")
    assert read(path, target=0, measure="size").measures["size"].tolist() == [9, 8]
    assert read(path, target=0, measure="size", budget=1).measures["size"].tolist() == [6, 5]


@pytest.mark.parametrize("name", ["task", "task_id", "instance", "instance_id", "problem"])
def test_a_column_of_tasks_is_found_if_it_varies_within_a_group(read, write, name):
    path = write(f"{name},run,success\na,1,1\na,2,0\nb,1,1\n")
    tasks = read(path).tasks[["task", "successes", "runs"]]
    assert tasks.to_numpy().tolist() == [["a", 1, 2], ["b", 1, 1]]
    assert read(path, by=name).tasks is read(path, where=f"{name}=a").tasks is None


def test_counts_may_be_those_of_tasks(read, write):
    table = read(write("v,t,successes,runs\nA,x,1,5\nA,y,2,4\nB,x,0,5\n"), by="v", tasks="t")
    assert table.tasks.to_numpy().tolist() == [[0, "x", 1, 5], [0, "y", 2, 4], [1, "x", 0, 5]]


def test_pairs_come_from_a_column_or_from_the_names_of_files(read, write, cases, tmp_path):
    table = read(cases / "paired.csv", by=("problem", "algorithm"), success="solved", paired="seed")
    assert table.runs.pair[:3].tolist() == ["0", "1", "2"]
    assert table.source(2).endswith("paired.csv, line 4")
    for name in ("a/7.csv", "a/8.csv", "b/7.csv"):
        write("success\n1\n", name)
    assert read(tmp_path, paired="file").runs.pair.tolist() == ["7.csv", "8.csv", "7.csv"]
