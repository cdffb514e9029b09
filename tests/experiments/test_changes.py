"""Changes that an experiment's identity does not show are refused, and each remedy works."""

import re
import shlex
import signal
from pathlib import Path

import pytest

import success_rates as sr
from success_rates.banks.changes import ChangedError

COIN = "import random, rates\ndef toss(seed, settings):\n"
COIN += "    return random.Random(seed).random() < rates.RATE + settings.get('d', 0)"


@pytest.fixture
def run(command):
    """`success-rates run` with these arguments, which changes how Ctrl-C is handled."""
    handler = signal.getsignal(signal.SIGINT)
    yield lambda arguments: command("run", *shlex.split(arguments))
    signal.signal(signal.SIGINT, handler)


@pytest.fixture
def install(project, tmp_path, monkeypatch):
    """Install a version of the package that coin.py imports."""
    site = tmp_path / "env" / "site-packages"
    monkeypatch.syspath_prepend(site)

    def install(version, rate):
        project(
            {
                "coin.py": COIN,
                site / "rates.py": f"RATE = {rate}  # {version * int(version)}",
                site / "rates.dist-info/METADATA": f"Name: rates\nVersion: {version}\n",
                site / "rates.dist-info/top_level.txt": "rates\n",
            }
        )

    return install


def test_a_race_does_not_go_on_after_an_upgrade_and_is_right_when_started_afresh(install):
    install("1", 0.2)
    cells = [sr.Experiment.of_function("coin:toss", {"d": d}) for d in (0, -0.1, -0.3)]
    sr.decide(cells[:2], runs=30, out="race")
    before = {path: path.read_bytes() for path in Path("race").iterdir()}
    install("2", 0.9)
    with pytest.raises(ChangedError, match="rates: 1 in the stored runs of coin:toss, but 2 now"):
        sr.decide(cells, runs=30, out="race")
    with pytest.raises(ChangedError, match=r"came out otherwise .*: success was False"):
        sr.decide(cells, runs=30, out="race", harmless=["rates==2"])
    assert {path: path.read_bytes() for path in Path("race").iterdir()} == before
    leader = sr.decide(cells, runs=30, out="afresh").decision["group"][0]
    assert "d=0" in leader


def test_a_change_is_declared_harmless_once_with_the_words_of_the_refusal(install, run):
    install("1", 0.5)
    run("coin:toss --runs 5 --out a.parquet")
    install("2", 0.5)
    refused = run("coin:toss --runs 9 --out a.parquet")
    assert (refused.status, sr.read_bank("a.parquet").runs) == (2, 5)
    remedy = re.search(r"add (--harmless \S+)", refused.err)[1]
    assert run(f"coin:toss --runs 9 --out a.parquet {remedy}").status == 0
    assert run("coin:toss --runs 12 --out a.parquet").status == 0
    bank = sr.read_bank("a.parquet")
    assert (bank.runs, bank.metadata["loaded"]["rates"]) == (12, "1, 2")


def test_a_summary_does_not_pool_banks_of_two_versions_until_told_to(install, run):
    install("1", 0.5)
    run("coin:toss --runs 5 --out a.parquet")
    install("2", 0.5)
    run(later := "coin:toss --first 5 --runs 5 --out b.parquet")
    with pytest.raises(ChangedError, match="repeat the command for the newer runs") as raised:
        sr.summarize(["a.parquet", "b.parquet"])
    run(f"{later} " + re.search(r"add (--harmless \S+)", str(raised.value))[1])
    assert sr.summarize(["a.parquet", "b.parquet"]).rates["runs"].tolist() == [10]


def test_code_that_cannot_repeat_itself_must_say_so_and_its_runs_are_kept(install, project, run):
    install("1", 0.5)
    unseeded = "    return {'success': True, 'draw': random.random()}"
    project({"coin.py": COIN.rpartition("\n")[0] + "\n" + unseeded})
    for _ in "first", "again":
        refused = run("coin:toss --runs 5 --out a.parquet")
        assert (refused.status, Path("a.parquet").exists()) == (2, False)
        assert re.search("draw was .*add --not-repeatable", refused.err, re.DOTALL)
    (shard,) = map(sr.read_bank, Path().glob(".a.*/*/*.parquet"))
    assert run("coin:toss --runs 7 --out a.parquet --not-repeatable").status == 0
    assert sr.read_bank("a.parquet").table[:5] == shard.table

    install("2", 0.5)
    project({"coin.py": COIN.rpartition("\n")[0] + "\n" + unseeded})
    assert "but 2 now" in run("coin:toss --runs 9 --out a.parquet --not-repeatable").err


def test_a_stored_run_that_now_raises_stops_the_work(project, experiment_of):
    project({"unlisted": "1"})
    experiment = experiment_of("return open('unlisted').read() == '1'")
    sr.run(experiment, 3, out="a.parquet")
    Path("unlisted").unlink()
    with pytest.raises(ValueError, match="FileNotFoundError"):
        sr.run(experiment, 5, out="a.parquet")
    assert sr.read_bank("a.parquet").runs == 3


def test_a_command_is_run_replayed_and_not_held_to_its_time_outs(project, run, command):
    """Run 1 is too slow only the first time."""
    script = "if [ $1 = 1 ] && mkdir once; then sleep 600; fi; echo found at $1; exit 10"
    project({"solve.sh": script})
    line = "'sh solve.sh {run}' --success 'found at (?P<evaluations>.)' --timeout 3 --exit-code 10"
    assert "2 of 3 runs succeeded" in run(f"{line} --runs 3 --out a.parquet").out
    assert "4 of 5 runs succeeded" in run(f"{line} --runs 5 --out a.parquet").out
    records = sr.read_bank("a.parquet").records
    assert records["timed_out"].tolist() == [False, True, False, False, False]
    assert records["seconds"][1] == 3
    assert sr.replay("a.parquet", 4).further["evaluations"] == 4
    assert sr.replay("a.parquet", 1).success
