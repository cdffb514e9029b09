import gzip

import pytest

from success_rates.tables import text as files

SOLVED, UNSOLVED = "gen,min\n0,3\n1,0\n", "gen,min\n0,3\n1,2\n"
TABLE = "problem,run,success\nant,1,1\nant,2,0\n"


def test_logs_are_grouped_by_folder_in_natural_order(write, counts, tmp_path):
    write(SOLVED, "ant/pop100/1.csv")
    write(SOLVED, "ant/pop50/1.csv")
    write(UNSOLVED, "ant/pop50/2.csv")
    write(UNSOLVED, "parity/pop50/1.csv")
    write("not a log", ".hidden/1.csv")
    assert list(counts(tmp_path, target=0).items()) == [
        ("ant/pop50", (1, 2)),
        ("ant/pop100", (1, 1)),
        ("parity/pop50", (0, 1)),
    ]


def test_a_folder_for_each_run(read, write, counts, tmp_path):
    for name in ("a/seed1", "a/seed2", "b/seed1"):
        write(SOLVED, f"{name}/log.csv")
    with pytest.raises(ValueError, match="--folder-per-run"):
        read(tmp_path, target=0)
    assert counts(tmp_path, target=0, folder_per_run=True) == {"a": (2, 2), "b": (1, 1)}


def test_each_table_is_a_group_unless_columns_are_named(read, write, counts):
    paths = [write(TABLE, "a.csv"), write(TABLE, "b.csv")]
    assert counts(paths) == {"a": (1, 2), "b": (1, 2)}
    assert list(counts(paths, by=("file", "problem"))) == ["a / ant", "b / ant"]
    with pytest.raises(ValueError, match=r"b\.csv, line 2: run '1' is repeated from .*a\.csv"):
        read(paths, by=("problem",))
    assert counts(paths, by=("problem",), run_id=("file", "run")) == {"ant": (2, 4)}


@pytest.mark.parametrize("where", ["folder=p0.5", "file=q0.5", "file=q0.5.csv"])
def test_where_takes_files_and_folders_with_dots_in_their_names(write, counts, tmp_path, where):
    write(TABLE, "p0.5/q0.5.csv")
    write(TABLE, "p0.7/q0.7.csv")
    assert counts(tmp_path, where=where) == {"q0.5": (1, 2)}


def test_tables_that_differ_only_in_suffix_stay_apart(write, counts):
    assert list(counts([write(TABLE, "a.csv"), write(TABLE, "a.txt")])) == ["a.csv", "a.txt"]


def test_a_file_given_twice_is_refused(read, write, tmp_path):
    with pytest.raises(ValueError, match="given twice"):
        read([write(TABLE), tmp_path])


def test_one_run_in_two_files_is_refused(read, samples, write, tmp_path):
    for name in ("ecj18_out.stat", "ecj18_short.stat"):
        write((samples / name).read_text(), name)
    with pytest.raises(ValueError, match=r"same history|may count twice"):
        read(tmp_path, target=0)


def test_a_forgotten_maximize_is_refused(read, write):
    with pytest.raises(ValueError, match="add --maximize"):
        read(write("gen,best\n0,60\n1,80\n"), target=100)


def test_wildcards_choose_files_and_are_columns(read, write, counts, tmp_path):
    for name, text in {"ga/seed1": SOLVED, "ga/seed2": UNSOLVED, "es/seed1": SOLVED}.items():
        write(text, f"{name}.csv")
    write("Ran on Monday", "ga/notes.txt")
    pattern = tmp_path / "{algorithm}/seed{run}.csv"
    assert counts(pattern, target=0) == {"es": (1, 1), "ga": (1, 2)}
    assert counts(pattern, target=0, where="algorithm=GA") == {"ga": (1, 2)}
    assert read(pattern, target=0, paired="run").runs.pair.tolist() == ["1", "1", "2"]


def test_a_name_that_wildcards_could_split_in_two_ways_is_refused(read, write, counts, tmp_path):
    write(SOLVED, "cma_es_bowl.csv")
    with pytest.raises(ValueError, match="say what a wildcard may hold"):
        read(tmp_path / "{algorithm}_{problem}.csv", target=0)
    found = counts(tmp_path / "{algorithm}_{problem,[^_]+}.csv", target=0)
    assert found == {"cma_es / bowl": (1, 1)}


@pytest.mark.parametrize(
    ("source", "options"),
    [("", {"folder_per_run": True}), ("", {"by": "file"}), ("{variant}/{run}/log.csv", {})],
)
def test_an_empty_run_folder_is_refused(read, write, tmp_path, source, options):
    write(SOLVED, "a/1/log.csv")
    write(UNSOLVED, "a/2/log.csv")
    (tmp_path / "a/3").mkdir()
    with pytest.raises(ValueError, match=r"a/3 .*If a run crashed there"):
        read(tmp_path / source, target=0, **options)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "is empty"), (TABLE.encode("utf-16"), "not UTF-8"), (b"PK\x03\x04\0", "not UTF-8")],
)
def test_a_file_that_is_not_a_table_is_named(read, tmp_path, content, message):
    (tmp_path / "runs.csv").write_bytes(content)
    with pytest.raises(ValueError, match=rf"runs\.csv .*{message}"):
        read(tmp_path / "runs.csv")


def test_files_past_the_limits_are_refused(read, tmp_path):
    path = tmp_path / "runs.csv"
    path.write_bytes(b"success\n" + b"1\n" * files.MOST_LINES)
    with pytest.raises(ValueError, match="limit of 20,000,000 lines"):
        read(path)
    with path.open("wb") as sparse:
        sparse.truncate(files.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 2 GB"):
        read(path)
    path.write_text("v,success\n" + "".join(f"v{group},1\n" for group in range(10_001)))
    with pytest.raises(ValueError, match="10,001 groups"):
        read(path, by=("v",))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fitness": "best"}, "need --target"),
        ({"successes": "k"}, "go together"),
        ({"success": "ok", "target": 0}, "choose one"),
        ({"target": float("nan")}, "finite"),
    ],
)
def test_contradictory_options_are_refused(read, write, options, message):
    with pytest.raises(ValueError, match=message):
        read(write(TABLE), **options)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a/3/settings.txt", "size: 3", "a/3 gives no run"),
        ("a/3/log.csv", "gen,min\n0,3\n1", r"a/3/log.csv, line 3: .*cut short"),
        ("a/2/again.csv", UNSOLVED, "two runs with one folder"),
        ("a/summary.csv", "min\n0\n2\n", "so has a folder beneath it"),
    ],
)
def test_each_run_folder_gives_exactly_one_run(read, write, tmp_path, name, text, message):
    write(SOLVED, "a/1/log.csv")
    write(UNSOLVED, "a/2/log.csv")
    write(text, name)
    with pytest.raises(ValueError, match=message):
        read(tmp_path, target=0, folder_per_run=True)


def test_what_lies_around_run_folders_is_left_aside(read, write, tmp_path):
    write(SOLVED, "a/1/log.csv")
    write('{"size": 3}', "a/1/settings.json")
    write("A tree", "a/1/trees/best.txt")
    write("Run in March", "README.txt")
    study = read(tmp_path, target=0, folder_per_run=True)
    assert study.groups.runs.tolist() == [1]
    assert "(and 2 more): left aside" in study.notes[0]


def test_a_link_is_no_second_run_and_a_packed_copy_is_refused(read, counts, write, tmp_path):
    write(SOLVED, "a/1.csv")
    write(gzip.compress(UNSOLVED.encode()), "a/2.csv.gz")
    write(b"\x89PNG", "a/plot.png")
    (tmp_path / "latest").symlink_to(tmp_path / "a")
    assert counts(tmp_path, target=0) == {"a": (1, 2)}
    write(gzip.compress(SOLVED.encode()), "a/1.csv.gz")
    with pytest.raises(ValueError, match="two runs with one name"):
        read(tmp_path, target=0)


def test_each_run_is_listed_with_its_name_file_and_line(read, write):
    path = write("run,gen,best\n7,0,3\n7,1,0\n9,0,4\n9,1,5\n")
    runs = read(path, target=0, expect=2).runs[["name", "best_fitness", "file", "line"]]
    assert runs.to_numpy().tolist() == [["7", 0, str(path), 2], ["9", 4, str(path), 4]]
    with pytest.raises(ValueError, match=r"3 runs in each group, but 'runs' has 2.* of each run"):
        read(path, target=0, expect=3)
