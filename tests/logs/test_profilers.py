"""samples/profilers was written by ioh 0.4.2 and coco-experiment 2.8.2. Its outcomes.csv and
triggers/truth.csv have what those packages reported of each run while it ran, and suites/ert.csv
has what cocopp makes of the logs."""

import shutil

import pandas as pd
import pytest


@pytest.fixture
def profilers(samples):
    return samples / "profilers"


@pytest.fixture
def copy(profilers, tmp_path):
    return lambda folder: shutil.copytree(profilers / folder, tmp_path / folder)


@pytest.mark.parametrize(
    ("folder", "target"),
    [
        ("ioh_minimizing", 1e-2),
        ("ioh_minimizing", 1e-8),
        ("ioh_maximizing", 14),
        ("ioh_maximizing", 16),
        ("coco", 1e-8),
    ],
)
def test_every_run_is_as_its_package_saw_it(read, profilers, folder, target):
    seen = pd.read_csv(profilers / "outcomes.csv").query("folder == @folder and target == @target")
    table = read(profilers / folder, target=target)
    assert table.runs.success.tolist() == seen.success.tolist()
    assert table.runs.evaluations.tolist() == seen.evaluations.tolist()
    assert table.groups.name.tolist() == seen.group.unique().tolist()
    assert table.by == ("algorithm", "function", "dimension")
    assert (table.maximize, table.warnings) == ("maximizing" in folder, [])


def test_a_target_finer_than_the_logger_is_refused(read, profilers):
    with pytest.raises(ValueError, match="those under 1e-10"):
        read(profilers / "ioh_minimizing", target=1e-12)


def test_expected_running_times(read, cases):
    table = read(cases / "ioh", targets=(1e-2, 1e-8), by="algorithm", where={"function": "sphere"})
    spent = table.runs.groupby("group").evaluations.sum()
    assert table.by == ("algorithm", "target")
    assert dict(zip(table.groups.name, spent / table.groups.successes, strict=True)) == {
        "ES-adapt / 0.01": pytest.approx(83.7333, abs=1e-4),
        "ES-adapt / 1e-08": pytest.approx(242.9333, abs=1e-4),
        "ES-fixed / 0.01": pytest.approx(227.9333, abs=1e-4),
        "ES-fixed / 1e-08": float("inf"),
    }


def test_the_unrounded_best_decides(counts, cases):
    best = 1.5455638645014358e-09  # the .dat has 0.0000000015
    index = cases / "ioh/ES-adapt/IOHprofiler_f1_Sphere.json"
    found = (counts(index, target=t, allow_uneven=True) for t in (best, best * 0.99))
    (at, _), (under, _) = (groups.popitem()[1] for groups in found)
    assert at == under + 1


@pytest.mark.parametrize("folder", ["ioh_minimizing", "ioh_maximizing", "coco"])
def test_a_dat_file_gives_the_same_with_or_without_its_index(counts, copy, folder):
    root, target = copy(folder), 16 if "max" in folder else 1e-8
    (dat,) = root.rglob("*.dat")
    whole = counts(root, target=target)
    assert counts(dat, target=target) == whole
    next(root.glob("*/*.*")).unlink()
    alone = counts(dat, target=target, maximize="max" in folder, allow_uneven=True)
    assert list(alone.values()) == list(whole.values())


def test_a_run_that_may_have_been_killed_is_refused_without_its_index(read, cases, write):
    lines = next((cases / "coco/percent").iterdir()).read_text().splitlines(keepends=True)
    for kept in (lines[:-2], lines[5:8]):
        with pytest.raises(ValueError, match=r"No \.info or \.json file says that it is whole"):
            read(write("".join(kept), "f1.dat"), target=1e-8)


def test_cec2013_is_judged_by_its_distance(counts, cases):
    assert list(counts(cases / "ioh_cec2013", target=7).values()) != [(0, 3)]
    assert list(counts(cases / "ioh_cec2013", target=1e-4).values()) == [(0, 3)]


@pytest.mark.parametrize("folder", ["ioh_minimizing", "coco"])
def test_runs_that_the_index_lists_must_be_there(read, copy, folder):
    root = copy(folder)
    (dat,) = root.rglob("*.dat")
    lines = dat.read_text().splitlines(keepends=True)
    dat.write_text("".join(lines[:-3]))
    with pytest.raises(ValueError, match="the last run ends before"):
        read(root, target=0)
    dat.write_text("".join(lines[:5]))
    with pytest.raises(ValueError, match=r"there are \d runs, and .* lists \d"):
        read(root, target=0)
    dat.unlink()
    with pytest.raises(ValueError, match=r"lists runs in .*, which does not exist"):
        read(root, target=0)


def test_experiments_that_share_an_algorithms_name_are_refused(read, copy):
    root = copy("coco")
    (dat,) = shutil.copytree(root / "ES", root / "ES-001").rglob("*.dat")
    dat.write_text(dat.read_text().replace("e-0", "e-1"))
    with pytest.raises(ValueError, match="differ in folder: add --by folder"):
        read(root, target=0)
    assert read(root, target=0, by="folder").groups.runs.tolist() == [4, 4]


def test_the_direction_is_the_logs(read, profilers, cases):
    with pytest.raises(ValueError, match="add --maximize"):
        read(cases / "ioh_old", target=10)
    with pytest.raises(ValueError, match="drop --maximize"):
        read(profilers / "coco", target=0, maximize=True)
    with pytest.raises(ValueError, match="summarize them apart"):
        read([profilers / "ioh_minimizing", profilers / "ioh_maximizing"], target=0)


def test_instances_can_be_groups_and_pairs(read, counts, profilers):
    assert counts(profilers / "ioh_maximizing", target=0, by="instance") == {
        "1": (3, 3),
        "2": (3, 3),
    }
    assert read(profilers / "coco", target=0, paired="instance").runs.pair.tolist() == list("1234")


SAMPLED = ("at", "each", "during", "delta")


@pytest.mark.parametrize("kind", ["bbob", "pbo"])
@pytest.mark.parametrize(
    "trigger", [*SAMPLED, "default", "improvement", "always", "each_and_improvement"]
)
def test_under_every_trigger_a_run_is_as_it_was_or_the_doubt_is_said(
    read, profilers, kind, trigger
):
    seen = pd.read_csv(profilers / "triggers/truth.csv").query(f"folder == '{kind}_{trigger}'")
    folder = profilers / f"triggers/{kind}_{trigger}"
    table = read(folder, target=seen.target.iloc[0], allow_uneven=trigger in SAMPLED)
    success, spent = seen.success.to_numpy(), seen.evaluations.to_numpy()
    assert table.groups.budget_evaluations.tolist() == [63]
    assert (table.runs.success <= success).all()
    assert (table.runs.evaluations >= spent).all()
    if (table.runs.success != success).any():
        assert "a success may be unseen" in table.warnings[0]
    if (table.runs.evaluations != spent).any():
        assert "not every improvement was logged" in table.notes[0]
    if trigger not in SAMPLED:
        assert (table.runs.evaluations.tolist(), table.warnings) == (spent.tolist(), [])


def running_times(table):
    return (table.runs.groupby("group").evaluations.sum() / table.groups.successes).tolist()


@pytest.mark.parametrize(
    "suite", ["", "-boxed", "-constrained", "-largescale", "-mixint", "-noisy"]
)
def test_the_running_times_of_every_suite_are_those_of_cocopp(read, profilers, suite):
    cocopp = pd.read_csv(profilers / "suites/ert.csv").query(f"folder == 'bbob{suite}'")
    table = read(profilers / f"suites/bbob{suite}", targets=cocopp.target)
    assert (running_times(table), table.warnings) == (pytest.approx(cocopp.ert.tolist()), [])


def test_cocos_two_objectives_are_refused(read, profilers):
    with pytest.raises(ValueError, match="two objectives"):
        read(profilers / "suites/bbob-biobj", target=0.1)


@pytest.mark.parametrize(
    ("folder", "target", "time"),
    [("without_index", 1e-2, 2100), ("last_run_short", 1e-8, 280), ("constrained", 0.1, 1643.125)],
)
def test_a_failed_run_costs_its_whole_length(read, cases, folder, target, time):
    assert running_times(read(cases / "coco" / folder, target=target)) == [time]


def test_the_old_loggers_last_run_is_cut_if_the_index_has_a_better_best(read, cases, tmp_path):
    root = shutil.copytree(cases / "coco/last_run_short", tmp_path / "ES")
    index = root / "bbobexp_f2.info"
    index.write_text(index.read_text().replace("3:400|3.0e+00", "3:400|-9.0e-09"))
    with pytest.raises(ValueError, match="the last run ends before"):
        read(root, target=1e-8)


def test_under_constraints_the_advised_column_gives_what_ioh_reported(read, profilers):
    with pytest.raises(ValueError, match="--fitness current_y_best"):
        read(profilers / "ioh_constrained", target=10)
    table = read(profilers / "ioh_constrained", target=10, fitness="current_y_best")
    reported = [9.96414138, 9.36034567, 10.57061984, 9.74478742, 10.38012336, 9.44319255]
    assert table.runs.best_fitness.tolist() == pytest.approx(reported)
