"""A race has the same banks however it is run, and goes on from them."""

import os
import pty
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import success_rates as sr
from success_rates.stats.race import Race
from success_rates.workflow import layout
from success_rates.workflow.config import load_config

COINS = """import os, random, time
def toss(seed, settings, run):
    while run == 13 and os.path.exists("hold"):
        open("held", "w").close(), time.sleep(0.01)
    draw = random.Random(seed).random()
    return {"success": draw < settings["rate"], "draw": draw, "trace": [(1, 1), (run + 2, draw)]}
"""
RACE = {
    "function": "coins:toss",
    "runs": 60,
    "grid": {"rate": [0.05, 0.9, 0.85], "side": ["a", "b"]},
    "shared_seeds": ["rate"],
    "until": {"decided": ["rate"]},
}


def study(**changes):
    return {"study": {"r": RACE | changes}}


def banks(folder=layout.RESULTS / "banks"):
    return {path.stem: sr.read_bank(path) for path in sorted(folder.glob("*.parquet"))}


def files():
    return {path.name: path.read_bytes() for path in Path("results/banks").iterdir()}


@pytest.fixture(autouse=True)
def coins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("coins.py").write_text(COINS)


def test_each_side_has_a_race_and_seeds_of_its_own(make_banks):
    make_banks(study())
    a, b = ([banks()[f"r+rate={p}+side={side}"] for p in RACE["grid"]["rate"]] for side in "ab")
    for side, rivals in {"a": a, "b": b}.items():
        decision = Race(60).decide([bank.labels for bank in rivals])
        assert [bank.runs for bank in rivals] == decision.runs
        assert decision.runs[0] < 60 == decision.runs[1]
        rule = {"name": f"r+side={side}", "cells": 3, "most_runs": 60, "margin": None}
        rule |= {"alpha": 0.05, "id": rivals[0].metadata["race"]["id"]}
        for place, status in enumerate(["beaten", "undecided", "undecided"]):
            assert rivals[place].metadata["race"] == rule | {"place": place, "status": status}
        assert rivals[1].table["draw"] == rivals[2].table["draw"]
    assert a[0].metadata["race"]["id"] != b[0].metadata["race"]["id"]
    assert not set(a[1].records["draw"]) & set(b[1].records["draw"])
    assert a[1].table["trace"][7][1][0].as_py() == 9
    stored = sum(sr.read_bank(shard).runs for shard in layout.SHARDS.glob("*/*"))
    assert stored == sum(bank.runs for bank in a + b)


def test_cells_without_shared_seeds_keep_those_of_their_names():
    entry = {key: value for key, value in RACE.items() if key != "shared_seeds"}
    for name, bank in load_config(overrides={"study": {"r": entry}}).banks.items():
        alone = sr.Experiment.of_function("coins:toss", bank.experiment.settings, name=name)
        assert (bank.experiment.key, bank.experiment.run_seed(3)) == (alone.key, alone.run_seed(3))


def test_more_runs_or_a_smaller_margin_go_on_to_the_banks_of_a_fresh_start(make_banks):
    def race(**changes):
        entry = RACE | {"grid": {"rate": [0.05, 0.9, 0.89]}} | changes
        return {"study": {"r": {key: value for key, value in entry.items() if value}}}

    make_banks(race(runs=13))
    assert make_banks(race(runs=13)) == []
    lengths = [13]
    for margin in 0.4, 0.15:
        last = race(runs=None, until={"decided": True, "margin": margin})
        assert make_banks(last) == ["banks-0-2"]
        leader = banks()["r+rate=0.9"]
        assert leader.metadata["race"]["status"] == "level"
        lengths.append(leader.runs)
    assert lengths == sorted(set(lengths))
    shards = [sr.read_bank(shard).runs for shard in layout.SHARDS.glob("*/*")]
    assert sum(shards) == sum(bank.runs for bank in banks().values())  # none was made twice
    expected = files()
    shutil.rmtree("results")
    make_banks(last | {"shard_size": 7}, cores=2)
    assert files() == expected


def test_the_race_is_the_same_on_one_core_and_on_two_after_kill_9(new_project, make_banks):
    project = new_project(study())
    project.folder.mkdir()
    shutil.copy("coins.py", project.folder)
    (project.folder / "hold").touch()
    snakemake = project.start("banks", cores=2)
    project.wait_for((project.folder / "held").exists)
    os.killpg(snakemake.pid, signal.SIGKILL)
    snakemake.wait()
    (project.folder / "hold").unlink()
    kept = {path: path.stat().st_mtime_ns for path in project.shard_files()}

    outcome = project.run("banks", "--nolock", cores=2)
    assert outcome.steps.count("Racing 6 cells of r") == 1
    assert {path: path.stat().st_mtime_ns for path in kept} == kept != {}
    make_banks(study(), cores=1)
    resumed = banks(project.folder / "results" / "banks")
    assert len(resumed) == 6
    for name, bank in banks().items():  # their metadata also says where the config file lay
        assert resumed[name].table == bank.table
        assert resumed[name].metadata["race"] == bank.metadata["race"]


def test_a_race_takes_every_core(new_project):
    project = new_project(study(seconds_per_run=0.001))
    shutil.copy("coins.py", project.folder.parent)
    assert ".log 5 0 " in project.run("banks", "--dry-run", "--printshellcmds", cores=5).output


def test_decide_shows_its_looks_on_a_terminal_and_goes_on_from_its_folder():
    def rivals():
        return [sr.Experiment.of_function("coins:toss", {"rate": p}) for p in (0.05, 0.9, 0.85)]

    program = """import success_rates as sr
rivals = [sr.Experiment.of_function("coins:toss", {"rate": p}) for p in (0.05, 0.9, 0.85)]
sr.decide(rivals, runs=12, out="kept")"""
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-c", program], stderr=terminal, check=True)
    shown = os.read(screen, 10_000).decode().splitlines()
    os.close(screen), os.close(terminal)
    assert shown[0].startswith("race, 10 runs: coins:toss #2 leads with ")
    assert shown[0].endswith("%; still in: coins:toss #1, coins:toss #3")
    assert shown[1].startswith("race, 12 runs")

    further = sr.decide(rivals(), runs=40, out="kept", cores=2)
    assert further.rates.equals(sr.decide(rivals(), runs=40).rates)
    beaten, *rest = further.rates["runs"]
    assert beaten < 40
    assert rest == [40, 40]
    assert len(list(Path("kept").iterdir())) == len(banks(Path("kept"))) == 3


@pytest.mark.parametrize(
    ("experiments", "options", "cause"),
    [
        (["ant", "parity"], {}, "needs runs or a margin"),
        ("ant", {"runs": 5}, "two or more"),
        (["ant", "ant"], {"runs": 5}, "all different"),
        (["ant", "parity"], {"margin": 5}, "the margin"),
        (["ant", "parity"], {"runs": 10**8}, "runs must be at most"),
        (["ant", "parity"], {"runs": 5, "alpha": 0.95}, "alpha must lie"),
    ],
)
def test_decide_names_a_mistake_before_any_run(experiments, options, cause):
    with pytest.raises(ValueError, match=cause):
        sr.decide(experiments, **options)
