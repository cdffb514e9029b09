"""The Slurm profile against a real scheduler, and against stand-ins that misbehave."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

import success_rates as sr
from success_rates.workflow.slurm import understood

HERE = Path(__file__).parent
PROFILE = HERE.parents[1] / "profiles" / "slurm"
SMALL = {"problem": "multiplexer", "settings": {"generations": 15}}
QUICKLY = ("--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1")
COIN = """import os, random, time
def toss(seed, settings, run):
    while str(run) == os.environ.get("HANG_IN_RUN"):
        time.sleep(1)
    return random.Random(seed).random() < settings["rate"] + float(os.environ.get("BIAS", 0))
"""
STUDY = {
    "fixed": {**SMALL, "runs": 20},
    "race": {
        **SMALL,
        "grid": {"population": [20, 400, 500]},
        "shared_seeds": True,
        "runs": 80,
        "until": {"decided": True},
    },
}


@pytest.fixture
def cluster(can_unshare):
    """The words that run a command inside the cluster's namespaces."""
    if not shutil.which("slurmctld") or os.geteuid() != 0:
        pytest.skip("the Slurm test needs root and Debian's slurmctld, slurmd and munge")
    if not can_unshare("--mount", "--net"):
        pytest.skip("the Slurm test needs to make private namespaces")
    command = [HERE / "one_node_slurm.sh", "sh", "-c", "echo up; read _"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as slurm:
        assert slurm.stdout.readline() == b"up\n"
        (first_process,) = psutil.Process(slurm.pid).children()
        yield ("nsenter", f"--target={first_process.pid}", "--mount", "--net", "--uts", "--pid")


@pytest.mark.slurm
def test_cancelled_and_pre_empted_jobs_are_tried_again(cluster, new_project, make_banks):
    def slurm(*command):
        return subprocess.check_output([*cluster, *command], text=True).splitlines()

    def jobs(states, columns):
        return slurm("squeue", "-h", "--partition=all", f"--states={states}", f"--format={columns}")

    project = new_project({"study": STUDY}, launcher=cluster)
    snakemake = project.start(
        "banks",
        *("--profile", PROFILE, "--default-resources", "slurm_partition=all"),
        *QUICKLY,
        cores=None,
    )
    project.wait_for(lambda: len(jobs("RUNNING", "%i")) == 2)
    slurm("scancel", jobs("RUNNING", "%i")[0])
    slurm("sbatch", "--partition=urgent", "--exclusive", "--output=/dev/null", "--wrap=true")
    outcome = project.finish(snakemake)
    assert outcome.status == 0, outcome.output

    # A job for each entry, and each again with twice the memory. Merging is not submitted.
    ended = dict(line.split() for line in jobs("all", "%T %m"))
    assert sorted(jobs("all", "%T")) == ["CANCELLED", "COMPLETED", "COMPLETED", "PREEMPTED"]
    assert int(ended["COMPLETED"][:-1]) == 2 * int(ended["CANCELLED"][:-1])
    assert set(re.findall(r"Requeue=\d", "".join(slurm("scontrol", "show", "jobs", "-o")[:2]))) == {
        "Requeue=0"
    }
    make_banks({"study": STUDY})
    local = list(Path("results/banks").iterdir())
    assert len(local) == 4
    for bank in local:
        assert project.bank(bank.stem).read_bytes() == bank.read_bytes()


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """The folder of the commands, which are first on the path."""
    folder = tmp_path / "slurm"
    folder.mkdir()
    for name in "sbatch", "srun", "sacct", "squeue", "sinfo", "scontrol", "scancel":
        (folder / name).symlink_to(HERE / "stand_in_slurm.sh")
    (folder / "sacct-answers").write_text("yes\n")
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return folder


def submit(new_project, entry, *arguments, **config):
    project = new_project({"study": {"a": entry}, **config})
    (project.folder.parent / "coin.py").write_text(COIN)
    options = ("--profile", PROFILE, *QUICKLY, "--latency-wait=1", *arguments)
    return project, project.attempt("banks", *options, cores=None)


def minutes_asked(stand_ins):
    return list(map(int, re.findall(r" -t (\d+)", (stand_ins / "submitted").read_text())))


@pytest.mark.parametrize(
    "answers", ["yes\nno\nyes\n", "no\n"], ids=["sacct falters", "squeue forgets"]
)
def test_a_job_that_vanished_is_noticed_and_submitted_again(stand_ins, new_project, answers):
    (stand_ins / "sacct-answers").write_text(answers)
    (stand_ins / "before-job-1").write_text("exit")
    project, outcome = submit(new_project, STUDY["fixed"], "--slurm-status-attempts=1")
    assert outcome.status == 0, outcome.output
    assert minutes_asked(stand_ins) == [6, 12]
    assert sr.read_bank(project.bank("a")).runs == 20


def test_a_long_race_goes_on_in_further_jobs_without_a_retry(stand_ins, new_project, make_banks):
    race = {"function": "coin:toss", "grid": {"rate": [0.8, 0.9]}, "until": {"decided": True}}
    race |= {"runs": 30}
    (stand_ins / "before-job-2").write_text("export HANG_IN_RUN=14")
    limits = "--retries=0", "--set-resources", "evolve:runtime=1"
    project, outcome = submit(new_project, race, *limits)
    assert outcome.status == 0, outcome.output
    assert minutes_asked(stand_ins) == [1, 1, 1]  # the first runs, and the race twice
    assert sum(sr.read_bank(shard).runs for shard in project.shard_files()) == 60
    Path("coin.py").write_text(COIN)
    make_banks(project.config)
    for bank in Path("results/banks").iterdir():
        assert sr.read_bank(project.bank(bank.stem)).table == sr.read_bank(bank).table


def test_a_node_that_gives_other_runs_adds_none_and_the_console_says_why(stand_ins, new_project):
    (stand_ins / "before-job-3").write_text("export BIAS=0.8")
    entry = {"function": "coin:toss", "runs": 40, "settings": {"rate": 0.1}}
    project, outcome = submit(new_project, entry, "--retries=0", shard_size=20)
    assert outcome.status != 0
    assert "came out otherwise" in outcome.output
    assert "Traceback" not in outcome.output
    assert "`version`" in outcome.output
    assert "`repeatable: false`" in outcome.output
    assert sum(sr.read_bank(shard).runs for shard in project.shard_files()) in (20, 30)
    assert not project.bank("a").exists()


def test_states_that_the_plugin_would_take_for_running():
    reported = {"1": "CANCELLED by 1000", "2": "PREEMPTED", "3": "RUNNING"}
    expected = {"1": "CANCELLED", "2": "CANCELLED", "3": "RUNNING", "4": "UNKNOWN"}
    assert understood(reported, ended_unless_listed=["3", "4"]) == expected


def test_an_account_is_not_taken_for_a_subtraction(new_project):
    names = ("--default-resources", "slurm_account=2024-123", "slurm_partition='all'")
    outcome = new_project({"study": STUDY}).run("banks", "--dry-run", *names)
    assert "slurm_account=2024-123, slurm_partition=all" in outcome.output
