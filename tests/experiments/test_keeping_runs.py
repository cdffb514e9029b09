"""`run` and `decide` lose no finished run."""

import os
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic

import pytest

import success_rates as sr
from success_rates.stats.stopping import StoppingRule

SMALL = {"settings": {"population": 20}}


def names():
    return sorted({path.name for path in Path().iterdir()} - {"mine.py", "__pycache__"})


def test_an_exception_keeps_the_runs_before_it(experiment_of, caplog):
    bad = experiment_of("pass").run_seed(190)
    experiment = experiment_of(f"assert seed != {bad} or os.path.exists('ok'); return seed % 2 > 0")
    with pytest.raises(ValueError, match="stopped in run 190"):
        sr.run(experiment, 200, out="a.csv")
    assert "190 finished runs are kept in .a.csv.shards" in caplog.text
    Path("ok").touch()
    made = []
    sr.run(experiment, 200, out="a.csv", progress=lambda runs: made.extend(runs) or runs)
    assert (made, names()) == ([*range(190, 200)], ["a.csv", "ok"])
    assert len(Path("a.csv").read_text().splitlines()) == 201


def test_a_key_that_changes_its_kind_stops_the_runs_there_and_keeps_the_rest(experiment_of):
    bad = experiment_of("pass").run_seed(7)
    experiment = experiment_of(f"return {{'success': True, 'x': 'n/a' if seed == {bad} else 1}}")
    for _ in range(2):
        with pytest.raises(ValueError, match="x is a number in run 0 and text in run 7"):
            sr.run(experiment, 10_000, out="a.parquet")
    assert [path.name for path in Path().glob(".a.*/*/*")] == ["0-6.parquet"]


def test_a_comment_in_mid_run_does_no_harm(experiment_of, caplog):
    experiment = experiment_of("return bool(open('mine.py', 'a').write('# a remark\\n'))")
    assert sr.run(experiment, 5, out="a.parquet").successes == 5
    assert (caplog.messages, names()) == ([], ["a.parquet"])


def test_nor_does_it_stop_the_workers_that_start_after_it(experiment_of):
    experiment = experiment_of("open('mine.py', 'a').write('# a remark\\n'); return seed % 2 > 0")
    assert sr.run(experiment, half_width=0.2).runs > StoppingRule(0.2, 99).looks[0]


def test_runs_of_a_helper_that_is_edited_in_mid_run_are_never_stored(project, experiment_of):
    project({"helper.py": "RATE = 0"})
    bad = experiment_of("pass").run_seed(3)
    body = f"seed == {bad} and open('helper.py', 'w').write('RATE = 1'); return True"
    with pytest.raises(ValueError, match="was edited before its runs had finished"):
        sr.run(experiment_of(body, "import helper"), 6, out="a.parquet")
    assert all(sr.read_bank(path).numbers.stop <= 3 for path in Path().glob(".a.*/*/*"))
    assert not Path("a.parquet").exists()


@pytest.mark.parametrize("racing", [False, True])
def test_without_a_file_an_exception_hands_over_the_finished_runs(project, racing):
    body = "assert settings['safe'] or run != 7; return seed % 2 > 0"
    project({"mine.py": f"def run(seed, settings, run):\n    {body}"})
    safe, unsafe = (sr.Experiment.of_function("mine:run", {"safe": s}) for s in (True, False))
    with pytest.raises(ValueError, match="stopped in run 7") as raised:
        sr.decide([safe, unsafe], runs=50) if racing else sr.run(unsafe, 50)
    banks = raised.value.banks
    assert [bank.numbers for bank in banks] == [range(10)] * racing + [range(7)]
    assert banks[-1].labels.tolist() == [unsafe.run_seed(run) % 2 > 0 for run in range(7)]
    assert f"The {7 + 10 * racing} finished runs are in" in raised.value.__notes__[-1]


def test_runs_on_both_sides_of_an_unfinished_one_are_handed_over(project):
    body = "while run == 3: time.sleep(0.01)\n    return True"
    project({"mine.py": f"import time\ndef run(seed, settings, run):\n    {body}"})

    def interrupt_after_five(runs):
        yield from runs[:5]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as raised:
        sr.run("mine:run", 99, first=2, cores=2, progress=interrupt_after_five)
    before, after = raised.value.banks
    assert (before.numbers, after.numbers.start > 3, after.runs) == (range(2, 3), True, 4)


@pytest.mark.parametrize("second", ["a.parquet", "link.parquet"])
def test_a_second_command_with_the_same_out_is_refused(project, second):
    Path("link.parquet").symlink_to("a.parquet")

    def meanwhile(runs):
        command = [sys.executable, "-m", "success_rates", "run", "ant", "--runs", "1"]
        other = subprocess.run([*command, "--out", second], capture_output=True, text=True)
        assert (other.returncode, "another command is writing" in other.stderr) == (2, True)
        return runs

    sr.run("multiplexer", 3, **SMALL, out="a.parquet", progress=meanwhile)
    assert sr.run("multiplexer", 5, **SMALL, out=second).runs == 5
    assert names() == ["a.parquet", "link.parquet"]


@pytest.mark.parametrize("name", ["a.parquet", "a.csv"])
def test_a_symbolic_link_is_written_through(project, name):
    Path("disk").mkdir()
    Path(name).symlink_to("disk/kept")
    for runs in 3, 5, 2:
        sr.run("multiplexer", runs, **SMALL, out=name)
    assert Path(name).is_symlink()
    assert sorted(path.name for path in Path("disk").iterdir()) == ["kept", "kept.1.old"]
    assert sr.summarize(name).rates["runs"].tolist() == [2]


def test_runs_can_be_made_in_a_thread(experiment_of):
    with ThreadPoolExecutor() as threads:
        assert threads.submit(sr.run, experiment_of("return True"), 3).result().successes == 3


def test_a_csv_file_is_moved_aside_unless_the_new_one_begins_with_it(project, caplog):
    for runs in 3, 5, 2:
        sr.run("multiplexer", runs, settings={"population": 20}, out="a.csv")
    assert names() == ["a.csv", "a.csv.1.old"]
    assert len(Path("a.csv.1.old").read_text().splitlines()) == 1 + 5
    assert caplog.messages == [
        "note: the new a.csv lacks what the old one held, now in a.csv.1.old"
    ]
    with warnings.catch_warnings(action="ignore"):
        assert sr.summarize(".").rates["runs"].tolist() == [2]


@pytest.mark.parametrize("given", ["data/cases.csv", "data"])
def test_an_input_is_never_the_output(project, experiment_of, given):
    project({"data/cases.csv": "1,2"})
    with pytest.raises(ValueError, match="is an input of the runs"):
        sr.run(experiment_of("return True", inputs=[given]), 1, out="data/../data/cases.csv")


COMMAND = """from success_rates.cli.app import main
sys.argv[1:] = "run mine:run --set seen=[] --runs 9 --out a.parquet".split()
main()"""
CALL = "import success_rates as sr; sr.run('mine:run', 9, settings={'seen': []}, out='a.parquet')"


@pytest.mark.parametrize(
    ("ending", "program"),
    [
        *[(ending, COMMAND) for ending in ("SIGINT", "SIGTERM", "SIGHUP", "SIGKILL")],
        ("SIGTERM", CALL),
    ],
    ids=["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL", "SIGTERM in Python"],
)
def test_the_same_command_goes_on_after_a_signal(experiment_of, ending, program):
    last, ending = experiment_of("pass").run_seed(6), signal.Signals[ending]
    # As from a terminal, even if the tests run in the background or under nohup.
    start = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
    )
    wait = "def wait():\n    pass"
    if ending == signal.SIGKILL:  # which keeps only what the clock has stored
        start += "from success_rates.banks import evolving; evolving.SHARD_SECONDS = 0\n"
        wait = "def wait():\n    while not glob.glob('.a.*/*/*-5.parquet'): time.sleep(0.01)"
    stop = f"os.kill(int(os.environ['MAIN']), {int(ending)}); time.sleep(600)"
    body = f"if seed == {last} and not os.path.exists('ok'): wait(); {stop}\n    return True"
    experiment = experiment_of(body, f"import glob, time\n{wait}")
    start += "import os; os.environ['MAIN'] = str(os.getpid())\n"
    assert subprocess.run([sys.executable, "-c", start + program]).returncode == -ending
    Path("ok").touch()
    (next(Path().glob(".a.*/*")) / ".0f.unfinished").touch()
    made = []
    sr.run(experiment, 9, out="a.parquet", progress=lambda runs: made.extend(runs) or runs)
    assert (made, names()) == ([6, 7, 8], ["a.parquet", "ok"])


def test_a_run_that_gives_up_on_a_signal_is_not_counted(project, monkeypatch):
    """Run 2 stands for one that catches the SIGTERM which a scheduler sends to all of a job."""
    give_up = (
        f"os.kill({os.getpid()}, 15)\n        while not os.path.exists('told'): time.sleep(0.01)"
    )
    body = f"if run == 2:\n        {give_up}\n    return run != 2"
    project({"mine.py": f"import os, time\ndef run(seed, settings, run):\n    {body}"})

    def timed_and_told():
        now = monotonic()
        Path("told").touch()
        return now

    monkeypatch.setattr("success_rates.interrupts.monotonic", timed_and_told)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as raised:
            sr.run("mine:run", 9)
    finally:
        signal.signal(signal.SIGTERM, before)
    assert [bank.labels.tolist() for bank in raised.value.banks] == [[True, True]]
