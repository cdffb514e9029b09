"""A user's command: its words, its outcome, its identity, and the processes that it starts."""

import json
import shlex
import shutil
import subprocess
import sys
import time
import tracemalloc
import uuid
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import success_rates as sr
from success_rates.experiments import command_run
from success_rates.experiments.own_function import RunError

RANDOM_SAT = Path(__file__).parents[2] / "examples" / "random_sat.sh"
SOLVERS = ("minisat", "cadical")
needs_solvers = pytest.mark.skipif(
    not all(map(shutil.which, SOLVERS)), reason="minisat or cadical is not installed"
)


@pytest.fixture
def script(project):
    """The experiment of a shell script with this body. Its arguments are the seed and the run."""

    def make(body, more="", settings=None, **options):
        project({"solver": f"#!/bin/sh\n{body}\n"})
        Path("solver").chmod(0o755)
        return sr.Experiment.of_command(f"./solver {{seed}} {{run}} {more}", settings, **options)

    return make


@pytest.fixture
def started(monkeypatch):
    """The names of the living processes that this test has started, however they were orphaned."""
    monkeypatch.setenv("STARTED_BY_TEST", mark := uuid.uuid4().hex)

    def names():
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("STARTED_BY_TEST") == mark:
                    found.append(process.name())
        return found

    return names


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@settings(max_examples=40)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs"])) | st.just("$(id) {run} 'a' *; b"))
def test_a_setting_stays_one_word_that_nothing_interprets(text):
    line = "printf '%s|%s|%s\\n' x={x} {{x}} {run}"
    experiment = sr.Experiment.of_command(line, {"x": text}, success="(?P<said>.*)")
    assert sr.replay(experiment, 3).further["said"] == f"x={text}|{{x}}|3"


def test_seeds_fit_a_signed_32_bit_integer(script):
    experiment = script("echo $1", success=r"(?P<given>\d+)")
    seeds = [experiment.run_seed(run) for run in range(1000)]
    assert 2**30 < max(seeds) < 2**31
    assert sr.run(experiment, 5).table["given"].to_pylist() == seeds[:5]


def test_the_first_match_decides_and_its_groups_are_columns(script):
    pattern = r"^won at (?P<success_generation>\d+) after (?P<evaluations>\S+)( by (?P<who>\w+))?$"
    body = r"""case $2 in
        0) printf 'noise \377\n50%%\rwon at 3 after 1e3 by me\r\nwon at 4 after 5';;
        1) echo won at 0 after 7 >&2;;
        2) echo never won at 1 after 1;;
    esac"""
    rows = sr.run(script(body, success=pattern), 3).table.to_pylist()
    keys = "success", "success_generation", "evaluations", "who"
    found = [tuple(row[key] for key in keys) for row in rows]
    assert found == [(True, 3, 1000, "me"), (True, 0, 7, None), (False, None, None, None)]


def test_without_a_pattern_the_last_line_is_a_functions_outcome(script):
    body = """echo '{"success": false}'; echo '{"success": true, "x": 2}'; echo; echo bye >&2"""
    assert sr.replay(script(body), 0) == sr.Record(True, further={"x": 2})


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        (
            "echo ok; echo no memory >&2; exit 3",
            {"success": "ok"},
            "code 3 {}.*\n  ok\n  no memory",
        ),
        ("exit 0", {"success": "ok", "exit_codes": [10, 20]}, "code 0 {}: .* exit_codes"),
        ("kill -9 $$", {"success": "ok", "timeout": 600}, "signal 9 .* {}"),
        ("echo true", {}, "no JSON object last {}.*\n  true"),
        ("""echo '{"success": 1}'""", {}, "wrong outcome {}: success must be True or False"),
    ],
)
def test_a_crash_is_an_error_that_names_the_run(script, body, options, message):
    experiment = script(body, **options)
    with pytest.raises(RunError, match=message.format(f"in run 4, seed {experiment.run_seed(4)}")):
        sr.run(experiment, 1, first=4)


def test_output_of_any_length_takes_bounded_memory(script, monkeypatch):
    monkeypatch.setattr(command_run, "LONGEST_LINE", 2**16)
    # One endless line, which is cut inside the number.
    body = f"head -c {2**25 - 6} /dev/zero; echo won 123456; head -c {2**25} /dev/zero >&2"
    runner = script(body, success=r"won (?P<n>\d+)").runner()
    tracemalloc.start()
    record, peak = runner(0), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (record.further, peak < 2**21) == ({"n": 123456}, True)


@pytest.mark.parametrize("wrapper", ["", "timeout 600"])  # which makes a group of its own
def test_the_time_limit_ends_all_that_it_started_and_is_a_failure(script, started, wrapper):
    body = f"trap '' TERM; {wrapper} sleep 600 & echo won; sleep 600"
    record = sr.replay(script(body, success="won", timeout=0.3), 0)
    assert record == sr.Record(False, further={"seconds": 0.3, "timed_out": True})
    wait_until(lambda: not started())


def test_a_run_ends_with_its_program_and_leaves_nothing(script, started):
    body = "sleep 600 > /dev/null 2>&1 & echo won"
    record = sr.replay(script(body, success="won", timeout=500), 0)
    assert (record.success, record.further["timed_out"]) == (True, False)
    assert 0 < record.further["seconds"] < 500
    wait_until(lambda: not started())


def test_output_that_comes_after_the_programs_end_is_never_missed(script, started, monkeypatch):
    assert sr.replay(script("echo won | (sleep 0.2; cat) &", success="won"), 0).success
    monkeypatch.setattr(command_run, "FLUSH_SECONDS", 0.1)
    with pytest.raises(RunError, match="left a process running in run 0"):
        sr.replay(script("(sleep 600; echo won) &", success="won"), 0)
    wait_until(lambda: not started())


@needs_solvers
def test_two_solvers_are_raced_and_none_is_left_running(started):
    rivals = [
        sr.Experiment.of_command(
            shlex.join([str(RANDOM_SAT), "{solver}", "{variables}", "{seed}"]),
            {"solver": solver, "variables": variables},
            success="^(s )?(UN)?SATISFIABLE",
            exit_codes=[10, 20],
            timeout=timeout,
        )
        for solver, variables, timeout in [("minisat", 30, 600), ("cadical", 2000, 0.1)]
    ]
    decision = sr.decide(rivals, runs=50, cores=2).decision
    assert decision["status"].tolist() == ["best", "beaten"]
    assert "minisat" in decision["group"][0]
    wait_until(lambda: not started())


@needs_solvers
def test_no_solver_outlives_a_race_that_is_killed(started):
    race = (
        "import sys, success_rates as sr\n"
        "sr.decide([sr.Experiment.of_command(sys.argv[1], {'solver': solver}, timeout=600)"
        f" for solver in {SOLVERS}], runs=1, cores=2)"
    )
    line = shlex.join([str(RANDOM_SAT), "{solver}", "2000", "{seed}"])
    with subprocess.Popen([sys.executable, "-c", race, line]) as process:
        try:
            wait_until(lambda: set(SOLVERS) <= set(started()))
        finally:
            process.kill()
    wait_until(lambda: not started())


@pytest.mark.parametrize(
    "more", ["a.txt", "--in=a.txt", "-cp b.jar:a.txt", "{x}.txt", "'cat a.txt'"]
)
def test_the_program_and_the_files_that_it_names_are_the_identity(script, project, more):
    def key(body="", **options):
        return script(body, more, {"x": "a"} if "{x}" in more else None, **options).key

    project({"a.txt": "1"})
    first = key()
    assert first == key(exit_codes=[0, 1], repeatable=False)
    assert first not in (key("# rebuilt"), key(timeout=5), key(success="won"))
    project({"a.txt": "22"})
    assert key() != first
    assert key("# rebuilt", version=1) == key(version=1)


def test_a_file_of_one_run_is_reported_unless_the_run_writes_it(script, project):
    project({"in/3.txt": "1", "out/3.txt": "old"})
    experiment = script("cp $3 $4", "in/{run}.txt out/{run}.txt", success="won")
    loaded = experiment.runner()(3).loaded
    assert list(loaded) == ["./in/3.txt"]
    assert experiment.loaded_now(loaded) == loaded
    project({"in/3.txt": "22"})
    assert experiment.loaded_now(loaded) != loaded


def test_a_log_that_all_runs_write_is_refused_with_a_remedy(script):
    with pytest.raises(ValueError, match=r"log\) changed .* put \{run\} into its name"):
        sr.run(script("echo $1 > $3", "log", success="won"), 3)
    for runs in 3, 5:
        experiment = script("echo $1 > $3", "log{run}", success="won")
        assert sr.run(experiment, runs, out="a.parquet").runs == runs


def test_it_runs_in_the_folder_of_its_files_and_survives_json(project):
    project({"study/a.txt": "", "work/b.txt": "won"})
    experiment = sr.Experiment.of_command(
        "cat b.txt", success="won", folders=["study", "work"], repeatable=False
    )
    copy = sr.Experiment(**json.loads(json.dumps(asdict(experiment))))
    assert (copy.key, copy.runner()(0).success) == (experiment.key, True)


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        ("", {}, "is empty"),
        (["echo"], {}, "as one text"),
        ("echo '{seed}", {}, "cannot be split"),
        ("echo {seed} | cat", {}, r"no shell sees the command's \|"),
        ("echo {seed} 2>&1", {}, "no shell sees"),
        ("echo {sed}", {}, "{sed} is neither"),
        ("echo 1", {}, "neither {seed} nor {run}"),
        ("echo {seed}", {"settings": {"noise": 1}}, "has no {noise}"),
        ("echo {seed}", {"settings": {"seed": 1}}, "rename that setting"),
        ("no-such-solver {seed}", {}, "no program 'no-such-solver'"),
        ("THREADS=1 echo {seed}", {}, "start the command with env"),
        ("./plain {seed}", {}, r"chmod \+x"),
        ("plain {seed}", {}, r"write \./plain"),
        ("echo {seed}", {"success": "("}, "no regular expression"),
        ("echo {seed}", {"success": r"a\nb"}, "one line at a time"),
        ("echo {seed}", {"success": "(?P<success>a)"}, "group named success"),
        ("echo {seed}", {"exit_codes": [-11]}, "from 0 to 255"),
        ("echo {seed}", {"timeout": 0}, "seconds above 0"),
        ("echo {seed}", {"timeout": "1m"}, "seconds above 0"),
    ],
)
def test_a_wrong_command_is_refused_at_once(project, line, options, message):
    project({"plain": ""})
    with pytest.raises(ValueError, match=message):
        sr.Experiment.of_command(line, **options)
