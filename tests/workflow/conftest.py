import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from success_rates.workflow import layout, requests
from success_rates.workflow.bank_plan import BankPlan
from success_rates.workflow.config import load_config
from success_rates.workflow.job import run_job
from success_rates.workflow.shard_plan import ShardPlan

CHECKOUT = Path(__file__).parents[2]
PATIENCE = 400  # seconds; only there so that a hang ends


@dataclass
class Outcome:
    status: int
    output: str

    @property
    def steps(self):
        """What the console says of each finished job."""
        return re.findall(r"^\[\d+/\d+\] (.*)", self.output, re.MULTILINE)

    @property
    def shards(self):
        """The shards that were evolved, as (experiment, first run, last run)."""
        found = re.findall(r"\] Evolving runs (\d+) to (\d+) of (\S+)-\w{12}", self.output)
        return sorted((name, int(first), int(last)) for first, last, name in found)

    @property
    def planned(self):
        """The rules that a dry run lists."""
        return set(re.findall(r"^(\S+) +\d+$", self.output, re.MULTILINE)) - {"total", "all"}


@dataclass
class Project:
    """A working folder in which Snakemake is run as a user would run it."""

    folder: Path
    config: dict = field(default_factory=dict)
    source: Path = CHECKOUT
    launcher: tuple = ()  # a command that Snakemake is run under
    root: str = ""  # where the launcher's file system is seen from here
    started: list = field(default_factory=list)

    def start(self, *arguments, cores=1, **config):
        self.folder.mkdir(exist_ok=True)
        config_file = self.folder.with_suffix(".yaml")
        config_file.write_text(yaml.safe_dump(self.config | config, sort_keys=False))
        command = [*self.launcher, sys.executable, "-P", "-m", "snakemake", *arguments]
        command += ["--snakefile", self.source / "Snakefile", "--directory", self.folder]
        command += ["--configfile", config_file, *(["--cores", str(cores)] if cores else [])]
        with self.folder.with_suffix(".out").open("w") as output:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                start_new_session=True,
                # A test runner in the background ignores Ctrl-C, and its children would too.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        self.started.append(process)
        return process

    def finish(self, process):
        return Outcome(process.wait(PATIENCE), self.folder.with_suffix(".out").read_text())

    def attempt(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def run(self, *arguments, **options):
        outcome = self.attempt(*arguments, **options)
        assert outcome.status == 0, outcome.output
        return outcome

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline
            assert self.started[-1].poll() is None, self.finish(self.started[-1]).output
            time.sleep(0.01)
        return found

    @property
    def files(self):
        return Path(f"{self.root}{self.folder}")

    def snapshot(self):
        return {path: path.stat().st_mtime_ns for path in self.files.glob("results/**/*")}

    def shard_files(self):
        return sorted(self.files.glob("results/shards/*/*.parquet"))

    def bank(self, name):
        return self.files / "results" / "banks" / f"{name}.parquet"


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    projects = []

    def make(config=None, **options):
        projects.append(Project(tmp_path_factory.mktemp("run") / "work", config or {}, **options))
        return projects[-1]

    yield make
    for process in (process for project in projects for process in project.started):
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def can_unshare():
    """Whether `unshare` with these options works: in a container even root may be refused."""

    def works(*options):
        probe = ["unshare", *options, "true"]
        return shutil.which("unshare") and subprocess.call(probe, stderr=subprocess.DEVNULL) == 0

    return works


@pytest.fixture
def make_banks(tmp_path, monkeypatch):
    """Plan and run the jobs behind some banks in this process, which spares starting Snakemake.

    Returns the tasks that were evolved, such as "0-9" or "banks-0-3".
    """
    monkeypatch.chdir(tmp_path)

    def run(text, **options):
        run_job(requests.Request(**json.loads(text)), options)

    def make(config, *entries, cores=1):
        settings = load_config(overrides=config)
        shards = ShardPlan(settings, on_cluster=lambda: False)
        banks, evolved = BankPlan(settings, shards), []
        for entry in entries or settings.entries:
            if banks.is_archived(entry):
                run(banks.request(entry).text)
                continue
            for receipt in shards.receipts(entry):
                key, part = Path(receipt).relative_to(layout.RECEIPTS).parts
                run(shards.request(SimpleNamespace(key=key, part=part)), cores=cores, minutes=0)
                evolved.append(part)
            run(banks.request(entry).text)
        return evolved

    return make


@pytest.fixture(scope="session")
def tiny_paper():
    """Every experiment of the paper's workflow, with few and small runs."""
    experiments = {}
    for name, entry in yaml.safe_load(layout.DEFAULTS.read_text())["experiments"].items():
        if "grid" in entry:
            grid = {"population": [20, 50], "tournament_size": [2, 7]}
            experiments[name] = {"runs": 10, "settings": {"evaluations": 200}, "grid": grid}
        elif "continues" in entry:
            experiments[name] = {"runs": 80}
        else:
            experiments[name] = {"runs": 40, "settings": {"population": 50, "generations": 10}}
    return {"experiments": experiments}
