"""After any history of commands, changes and signals, no runs are mixed and none is lost."""

import json
import os
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

import success_rates as sr
from success_rates.banks.changes import ChangedError
from success_rates.banks.loop import RunLoop, evolve
from success_rates.banks.shards import UNREPEATABLE, Shards
from success_rates.experiments.own_function import imported
from success_rates.experiments.worker import timed
from success_rates.experiments.workers import Workers
from success_rates.stats.stopping import FixedRuns, StoppingRule

COIN = """import importlib, os, pathlib, random
helper = importlib.import_module("coin_" + "helper")
def toss(seed, settings):
    data = pathlib.Path(__file__).with_name("data").read_text()
    world = f"{SOURCE} {helper.STATE} {data} {os.environ['COIN_STATE']}"
    return {"success": random.Random(seed).random() < settings["rate"], "world": world}
SOURCE = """
PARTS = ("source", "module", "data", "environment")  # the product is told of the first alone
FAULTS = (MemoryError, signal.SIGINT, signal.SIGTERM, signal.SIGHUP, "source", "data")
CELLS = st.lists(st.sampled_from([0.1, 0.5, 0.9]), min_size=2, unique=True)
TROUBLE = {"fault": st.none() | st.sampled_from(FAULTS), "after": st.integers(0, 12)}
FATES = Counter()


def text_of(identity):
    return json.dumps(identity, sort_keys=True)


class Signalled(BaseException):
    """What a signal raises here, where it must not end the process."""


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.project, self.out = Path(self.scratch.name), Path(self.scratch.name, "out")
        self.world, self.finished, self.was_refused = dict.fromkeys(PARTS, 1), set(), False
        self.change("source")
        History.current = self

    def teardown(self):
        self.scratch.cleanup()

    @rule(part=st.sampled_from(PARTS))
    def change(self, part):
        self.world[part] ^= 1
        (self.project / "coin.py").write_text(COIN + str(self.world["source"]))
        (self.project / "coin_helper.py").write_text(f"STATE = {self.world['module']}")
        (self.project / "data").write_text(str(self.world["data"]))
        os.environ["COIN_STATE"] = str(self.world["environment"])

    @precondition(lambda self: self.was_refused)
    @rule()
    def start_afresh(self):
        self.out, self.was_refused = self.out.with_name(self.out.name + "+"), False

    @rule(size=st.sampled_from([5, 12, 30, 0.3, 0.2]), first=st.sampled_from([0, 0, 8]), **TROUBLE)
    def run(self, size, first, fault, after):
        (coin,), out = self.coins([0.5]), self.out / "run" / "a.parquet"
        request = {"runs": size, "first": first} if size > 1 else {"half_width": size}
        if self.command(
            out.parent, [coin], lambda: [sr.run(coin, out=out, **request)], fault, after
        ):
            bank = sr.read_bank(out)
            if size < 1:
                first, size = 0, StoppingRule(size, 999).earliest_stop(bank.labels)
            assert bank.numbers == range(first, first + size)

    @rule(rates=CELLS, size=st.sampled_from([4, 9, 0.25]), **TROUBLE)
    def grid(self, rates, size, fault, after):
        """A job of the workflow makes the first cell, and another the rest."""
        coins, folder = self.coins(rates), self.out / "grid"
        until = FixedRuns(size) if size > 1 else StoppingRule(size, 99)

        def jobs():
            for cells in coins[:1], coins[1:]:
                loops = [RunLoop([Shards(cell, folder / cell.key)], until) for cell in cells]
                evolve(loops, Workers(), beside=[Shards(c, folder / c.key) for c in coins])
            return [RunLoop([Shards(c, folder / c.key)], until).banks()[0] for c in coins]

        self.command(folder, coins, jobs, fault, after)

    @rule(rates=CELLS, runs=st.sampled_from([10, 15]), **TROUBLE)
    def race(self, rates, runs, fault, after):
        coins, folder = self.coins(rates), self.out / "race"
        self.command(folder, coins, lambda: sr.decide(coins, runs=runs, out=folder), fault, after)

    def coins(self, rates):
        options = {"folders": [self.project]}
        return [sr.Experiment.of_function("coin:toss", {"rate": r}, **options) for r in rates]

    def command(self, folder, coins, give_banks, fault, after):
        """Whether it gave its banks."""
        self.fault, self.countdown, self.made = fault, after if fault else 1000, set()
        self.reusable, banks = self.stored(folder.rglob("*.parquet")), []
        identities = [text_of(coin.identity) for coin in coins]
        worlds = {world for identity, _, world in self.reusable if identity in identities}
        is_clean = worlds <= {self.present()} and not any(folder.rglob(UNREPEATABLE))
        self.restart()
        try:
            banks = give_banks()
        except ChangedError:
            assert not is_clean or (self.countdown < 0 and fault == "data")
            self.was_refused = True
            FATES["refused", folder.name] += 1
        except (Signalled, MemoryError, ValueError):
            assert self.countdown < 0
            FATES["stopped", folder.name] += 1
        else:
            assert {world for bank in banks for world in bank.records["world"]} == {self.present()}
            FATES["went on" if worlds else "began", folder.name] += 1
        assert not {run[:2] for run in self.reusable} & {run[:2] for run in self.made}
        self.finished |= self.made
        assert self.finished <= self.stored(self.project.rglob("*.parquet*"))
        return bool(banks)

    def present(self):
        return " ".join(map(str, self.world.values()))

    def stored(self, files):
        return {
            (text_of(bank.identity), row["run"], row["world"])
            for bank in map(sr.read_bank, filter(Path.is_file, files))
            for row in bank.table.to_pylist()
        }

    def restart(self):
        imported.cache_clear()
        sys.modules.pop("coin_helper", None)

    def make(self, tasks):
        """In place of worker processes, which take too long to start for hundreds of commands."""
        for place, (experiment, runs) in enumerate(tasks):
            runner, is_new = experiment.runner(), isinstance(runs, range)  # a list is of repeats
            for run in runs:
                self.countdown -= is_new
                if is_new and self.countdown == -1:
                    yield from self.make_trouble()
                finished = timed(runner, run)
                if is_new and not (self.fault == "source" and self.countdown < 0):
                    identity = text_of(experiment.identity)
                    self.made.add((identity, run, finished.row["world"]))
                yield place, finished

    def make_trouble(self):
        if self.fault in PARTS:
            self.change(self.fault)
        elif self.fault is MemoryError:
            raise MemoryError
        else:
            signal.raise_signal(self.fault)
            yield None  # the run goes on for ever
            pytest.fail("the signal did not stop the loop")


@pytest.fixture
def signals():
    def interrupt(*_):
        raise Signalled

    before = {n: signal.signal(n, interrupt) for n in FAULTS if isinstance(n, signal.Signals)}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


def test_after_any_history_no_runs_are_mixed_and_none_is_lost(monkeypatch, signals):
    monkeypatch.setattr(Workers, "make", lambda _, tasks: History.current.make(tasks))
    monkeypatch.setattr(Workers, "close", lambda _: History.current.restart())
    monkeypatch.setattr("success_rates.summary.api.summarize", lambda banks, **_: banks)
    monkeypatch.setattr("success_rates.banks.evolving.CONFIRMING_SHARE", 1)  # after every run
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("COIN_STATE", "")
    examples = int(os.environ.get("HISTORIES", 25))
    chosen = settings(max_examples=examples, stateful_step_count=14, deadline=None, database=None)
    run_state_machine_as_test(seed(2016)(History), settings=chosen)
    assert len(FATES) == 4 * 3, "each kind of command must have met each fate"
