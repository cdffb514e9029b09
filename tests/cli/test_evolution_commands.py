import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest
from deap import gp

from gp_problems.multiplexer import Multiplexer
from success_rates.banks.format import read_bank

COMMAND = [sys.executable, "-m", "success_rates"]


def success_rates(*arguments, **options):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, **options)


def test_run_writes_the_same_rows_in_either_format_from_either_engine(tmp_path):
    small = ("regression", "--seed", "5", "--set", "population=30", "--set", "generations=5")
    success_rates("run", *small, "--runs", "6", "--out", tmp_path / "new" / "a.parquet", check=True)
    later = ("--first", "4", "--runs", "2", "--engine", "deap")
    success_rates("run", *small, *later, "--out", tmp_path / "b.csv", check=True)

    bank = read_bank(tmp_path / "new" / "a.parquet")
    assert (bank.metadata["seed"], bank.metadata["settings"]["population"]) == (5, 30)
    rows = pd.read_csv(tmp_path / "b.csv")
    assert rows.equals(bank.records[4:].reset_index(drop=True))


def test_replay_prints_a_program_that_deap_can_run():
    lines = success_rates("replay", "multiplexer", "7", check=True).stdout.splitlines()
    assert lines[-2].startswith(f"Success in generation {lines[-4].split()[0]}.")
    problem = Multiplexer()
    assert problem.error_function()(gp.compile(lines[-1], problem.primitive_set())) == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("aunt --runs 1 --out a.csv", "unknown problem 'aunt'"),
        ("ant --runs 1 --out a.txt", "must end in .parquet or .csv"),
        ("ant --runs 1 --out a.csv --set population", "KEY=VALUE"),
        ("ant --runs 1 --out a.csv --set population=many", "not 'many'"),
        ("ant --runs 1 --out a.csv --engine ecj", "unknown engine 'ecj'"),
        ("ant --runs 100000000 --out a.csv", "at most 10,000,000"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, cause, tmp_path):
    result = success_rates("run", *arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_stops_a_generation_that_would_take_minutes_and_keeps_the_old_file(tmp_path):
    out = tmp_path / "ant.csv"
    out.write_text("earlier results")
    endless = ("--set", "population=1000000", "--set", "steps=100000")
    with subprocess.Popen(
        [*COMMAND, "run", "ant", "--runs", "1", *endless, "--out", out],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and psutil.Process(process.pid).memory_info().rss < 500e6:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert out.read_text() == "earlier results"
