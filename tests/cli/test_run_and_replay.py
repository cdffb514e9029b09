import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pandas as pd
import psutil
import pytest
from deap import gp

import success_rates as sr
from gp_problems.multiplexer import Multiplexer
from success_rates.experiments.settings import parse_settings

COMMAND = [sys.executable, "-m", "success_rates"]
SMALL = ("multiplexer", "--set", "population=150", "--set", "generations=15")


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    handler = signal.getsignal(signal.SIGINT)
    yield
    signal.signal(signal.SIGINT, handler)


@pytest.fixture
def own(tmp_path):
    def write(body):
        (tmp_path / "mine.py").write_text(
            f"import multiprocessing\ndef run(seed, settings):\n    {body}\n"
        )

    return write


def test_run_writes_the_same_rows_in_either_format_from_either_engine(command):
    small = ("regression", "--seed", 5, "--set", "population=30", "--set", "generations=5")
    command("run", *small, "--runs", 6, "--out", "new/a.parquet")
    command("run", *small, "--first", 4, "--runs", 2, "--engine", "deap", "--out", "b.csv")

    bank = sr.read_bank("new/a.parquet")
    assert (bank.metadata["seed"], bank.metadata["settings"]["population"]) == (5, 30)
    later = bank.records[4:].reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_csv("b.csv"), later, rtol=1e-15, atol=0)


def test_run_until_precise_goes_on_from_its_bank(command, tmp_path):
    result = command("run", *SMALL, "--half-width", 0.15, "--out", "a.parquet")
    coarse = sr.read_bank("a.parquet")
    lower, upper = sr.interval(coarse.successes, coarse.runs)
    assert f"a half-width of {(upper - lower) / 2:.3f}" in result.out
    assert (upper - lower <= 0.3, result.err) == (True, "")

    made, settings = [], coarse.metadata["settings"]
    note = {"progress": lambda runs: made.extend(runs) or runs}
    finer = sr.run("multiplexer", half_width=0.1, settings=settings, out="a.parquet", **note)
    assert made == list(range(coarse.runs, finer.runs)) != []
    command("run", *SMALL, "--half-width", 0.1, "--out", "b.parquet")
    assert (tmp_path / "a.parquet").read_bytes() == (tmp_path / "b.parquet").read_bytes()

    result = command(
        "run", *SMALL, "--half-width", 0.1, "--runs", 9, "--seed", 1, "--out", "a.parquet"
    )
    assert "--runs ended it before" in result.err
    assert sr.read_bank("a.parquet").table != finer.table[:9]


def test_replay_prints_a_program_that_deap_can_run(command):
    lines = command("replay", "multiplexer", 7).out.splitlines()
    assert lines[-2].startswith(f"Success in generation {lines[-4].split()[0]}.")
    problem = Multiplexer()
    assert problem.error_function(Random(0))(gp.compile(lines[-1], problem.primitive_set())) == 0


def test_replay_gives_a_function_the_seed_settings_and_hashes_of_its_bank(command, own):
    own("return {'success': True, 'said': f'={seed} {settings} {hash(\"a\")}'}")
    options = ("--set", "sizes=[1, 2]", "--experiment", "e", "--seed", "3")
    command("run", "mine:run", "--first", 2, "--runs", 1, *options, "--out", "a.csv")
    (said,) = pd.read_csv("a.csv")["said"]
    assert said.startswith("'=")  # or a spreadsheet would take it for a formula
    assert "{'sizes': [1, 2]}" in said
    replay = [Path(sys.executable).with_name("success-rates"), "replay", "mine:run", "2", *options]
    shown = subprocess.run(replay, capture_output=True, text=True)
    assert shown.stdout.endswith(f"success: True\nsaid: {said[1:]!r}\n")
    assert shown.stderr == ""


def test_replay_takes_an_experiment_from_a_study(command, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "cells.py").write_text(
        "run = lambda seed, settings: {'success': True, 'seed': seed, **settings}"
    )
    study = tmp_path / "study" / "sizes.yaml"
    study.write_text("seed: 4\nstudy: {s: {function: 'cells:run', runs: 9, grid: {size: [1, 2]}}}")
    seed = sr.Experiment("s+size=2", 4, "cells:run", {}).run_seed(7)
    shown = command("replay", "s+size=2", 7, "--configfile", study).out
    assert shown.endswith(f"seed: {seed}\nsize: 2\n")
    refused = command("replay", "s+size=22", 7, "--configfile", study).err
    assert "no bank 's+size=22': choose from s+size=2, s+size=1" in refused


def test_a_functions_exception_comes_with_its_traceback(command, own):
    own("return int('many')")
    result = command("run", "mine:run", "--runs", 3, "--out", "a.csv")
    assert result.status == 2
    assert 'mine.py", line 3' in result.err
    assert result.err.splitlines()[-1].startswith("error: mine:run stopped in run 0, seed")
    with pytest.raises(ValueError, match="invalid literal") as raised:
        command("replay", "mine:run", 0)
    assert raised.traceback[-1].path.name == "mine.py"


def test_set_leaves_formulas_and_lists_of_names_as_text():
    typed = ["target=x**2 + 1", "functions=and,or", "low=-1", "rate=1e-3", "on=yes", 'name="1"']
    values = ["x**2 + 1", "and,or", -1, 0.001, True, "1"]
    assert list(parse_settings(typed).values()) == values


def test_plan_sequential(command):
    plan = ("plan", "--half-width", 0.05, "--sequential")
    numbers = json.loads(command(*plan, "--rate", 0.13, "--format", "json").out)
    assert (numbers["looks"][0], numbers["looks"][-1], numbers["fixed_runs"]) == (35, 393, 381)
    found = [numbers[key] for key in ("expected_runs", "coverage", "mean_coverage")]
    assert found == pytest.approx([188.153, 0.93292, 0.95200], rel=1e-5)
    limited = " ".join(command(*plan, "--runs", 60).out.split())
    assert "Look after 35, 42, 51 and 60 runs" in limited
    assert "0.5 60.0 94.8% 0.0%" in limited


def test_version(command):
    assert command("--version") == (0, f"success-rates {sr.__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("aunt --runs 1 --out a.csv", "unknown problem 'aunt'"),
        ("ant --runs 1 --out a.txt", "must end in .parquet or .csv"),
        ("ant --runs 1 --out a.csv --set population", "KEY=VALUE"),
        ("ant --runs 1 --out a.csv --set population=many", "not 'many'"),
        ("ant --runs 1 --out a.csv --set steps=1 --set steps=2", "steps twice"),
        ("ant --runs 1 --out a.csv --engine ecj", "unknown engine 'ecj'"),
        ("ant --runs 1 --out a.csv --cores 5000", "from 1 to 1,024"),
        ("ant --runs 1 --out a.csv --input a.txt", "inputs: there is no"),
        ("ant --runs 100000000 --out a.csv", "at most 10,000,000"),
        ("ant --out a.csv", "give --runs N, or --half-width E"),
        ("ant --half-width 5 --out a.csv", "±5 percentage points is 0.05"),
        ("ant --half-width 0.0001 --out a.csv", "give the most runs"),
        ("ant --half-width 0.1 --first 3 --out a.csv", "starts at run 0"),
        ("nowhere:run --runs 1 --out a.csv", "no module 'nowhere'"),
        ("mine.py:run --runs 1 --out a.csv", "leave out the .py"),
        ("src/mine.py:run --runs 1 --out a.csv", "of the form module:function"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, arguments, cause, tmp_path):
    result = command("run", *arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert list(tmp_path.iterdir()) == []


def started(*arguments):
    # A test runner in the background ignores Ctrl-C, and its children would too.
    return psutil.Popen(
        [*COMMAND, "run", *arguments],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_ctrl_c_stops_a_generation_that_would_take_minutes_and_keeps_the_old_file(tmp_path):
    out = tmp_path / "ant.csv"
    out.write_text("earlier results")
    endless = ("--set", "population=1000000", "--set", "steps=100000")
    with started("ant", "--runs", "1", *endless, "--out", out) as process:
        while not any(worker.memory_info().rss > 500e6 for worker in process.children()):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert out.read_text() == "earlier results"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_and_no_process_of_its_own_outlives_the_command(own, tmp_path, ending):
    own("import os; os.system(f'touch {seed}.busy; sleep 600')")
    with started("mine:run", "--runs", "4", "--cores", "2", "--out", "a.csv") as process:
        while process.poll() is None and len(list(tmp_path.glob("*.busy"))) < 2:
            time.sleep(0.02)
        workers = process.children(recursive=True)
        process.send_signal(ending)
    assert len(workers) >= 4
    deadline = time.monotonic() + 60
    while any(map(is_alive, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
