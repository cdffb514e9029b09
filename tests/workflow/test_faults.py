"""After any fault, the same command ends with the undisturbed bank, and keeps every finished shard.

The faults strike one after another in one folder, each time after a further shard is stored.
"""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from success_rates.banks.format import read_bank
from success_rates.workflow import layout

BANK = "results/banks/a.parquet"
FIXED = {"problem": "ant", "runs": 10, "settings": {"population": 20}}
HANGS = """import pathlib, time
def run(seed, settings, run):
    if run == 12:
        pathlib.Path("hanging").touch()
        time.sleep(600)
    return True
"""


def working_on_a_later_shard(project, snakemake):
    """Wait until one more shard is stored and the worker of another has begun, and return it."""
    before = len(project.shard_files())

    def worker():
        stored = {f"/{path.stem}.log" for path in project.shard_files()}
        children = psutil.Process(snakemake.pid).children(recursive=True)
        for child in children if len(stored) > before else ():
            try:
                words = child.cmdline()
            except psutil.Error:
                continue
            if "success_rates.workflow.job" in words and not words[-3].endswith(tuple(stored)):
                return child
        return None

    return project.wait_for(worker)


def times(project):
    return {path: path.stat().st_mtime_ns for path in project.shard_files()}


def test_ctrl_c_a_killed_worker_and_a_killed_snakemake(new_project, make_banks):
    config = {"shard_size": 2, "study": {"a": FIXED | {"runs": 12}}}
    project = new_project(config)

    snakemake = project.start(BANK)
    working_on_a_later_shard(project, snakemake)
    os.killpg(snakemake.pid, signal.SIGINT)
    assert project.finish(snakemake).status != 0
    kept = times(project)

    snakemake = project.start(BANK)
    working_on_a_later_shard(project, snakemake).kill()
    assert "Failed: Evolving runs" in project.finish(snakemake).output
    kept = times(project) | kept

    snakemake = project.start(BANK)
    worker = working_on_a_later_shard(project, snakemake)
    snakemake.kill()
    project.finish(snakemake)
    psutil.wait_procs([worker], timeout=60)  # it goes on, and its shard counts
    kept = times(project) | kept
    assert len(kept) in (4, 5)  # a worker that is still starting can miss Ctrl-C, and finish
    assert not project.bank("a").exists()

    assert "--unlock" in project.attempt(BANK).output
    project.run("--unlock")
    assert len(project.run(BANK).shards) == 6 - len(kept)
    assert times(project).items() > kept.items()
    make_banks(config | {"shard_size": 100})
    assert project.bank("a").read_bytes() == Path(BANK).read_bytes()


def test_ctrl_c_stores_the_finished_runs_and_reads_as_no_failure(new_project):
    project = new_project({"study": {"a": {"function": "mine:run", "runs": 20}}})
    (project.folder.parent / "mine.py").write_text(HANGS)
    snakemake = project.start()
    project.wait_for((project.folder / "hanging").exists)
    os.killpg(snakemake.pid, signal.SIGINT)
    outcome = project.finish(snakemake)
    assert outcome.status != 0
    assert not re.search("Failed|Exception|Traceback", outcome.output), outcome.output
    assert sum(read_bank(shard).runs for shard in project.shard_files()) == 12


def test_a_job_of_the_pool_that_fails_says_why_and_no_more(new_project, tmp_path):
    shutil.copy(layout.ARCHIVE / "manifest.json", tmp_path)
    outcome = new_project({"archive_folder": str(tmp_path)}).attempt("results/banks/ant.parquet")
    assert outcome.status != 0
    assert "restore the archive" in outcome.output
    assert "Failed: Checking ant from the archive\n  see results/logs/banks/ant" in outcome.output
    assert "Exception" not in outcome.output


def test_runs_until_precise_that_are_killed_give_the_undisturbed_bank(new_project, make_banks):
    config = {"study": {"a": {"problem": "multiplexer", "until": {"half_width": 0.012}}}}
    project = new_project(config)
    snakemake = project.start(BANK)
    project.wait_for(project.shard_files)
    os.killpg(snakemake.pid, signal.SIGKILL)
    project.finish(snakemake)
    kept = times(project)

    assert "Evolving a" in project.run(BANK, "--nolock").steps
    assert times(project).items() > kept.items()
    make_banks(config)
    assert project.bank("a").read_bytes() == Path(BANK).read_bytes()


@pytest.fixture
def project_on_a_small_disk(new_project, can_unshare):
    """A real file system of 4 MB, in a private mount namespace."""
    project = new_project({"shard_size": 5, "study": {"a": FIXED}})
    project.folder.mkdir()
    if not can_unshare("--map-root-user", "--mount"):
        pytest.skip("a disk to fill needs Linux's user namespaces")
    script = 'mount -t tmpfs -o size=4m none "$0" && echo mounted && read _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, project.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        inside = ("--user", "--mount", "--preserve-credentials", f"--target={holder.pid}")
        project.launcher = ("nsenter", *inside)
        project.root = f"/proc/{holder.pid}/root"
        yield project


def test_a_full_disk(project_on_a_small_disk, make_banks):
    project = project_on_a_small_disk
    snakemake = project.start(BANK)
    working_on_a_later_shard(project, snakemake)
    filler = project.files / "filler"
    with pytest.raises(OSError, match="No space left"):
        filler.write_bytes(bytes(8_000_000))
    outcome = project.finish(snakemake)
    assert outcome.status != 0
    assert "No space left on device" in outcome.output

    filler.unlink()
    kept = times(project)
    assert len(project.run(BANK).shards) == len(kept) == 1
    assert times(project).items() > kept.items()
    make_banks(project.config)
    assert project.bank("a").read_bytes() == Path(BANK).read_bytes()
