"""After a fault, the same command ends with the undisturbed bank and keeps every finished shard."""

import os
import signal
import subprocess

import psutil
import pytest

BANK = "results/banks/ant.parquet"
SHARDS = 4
CONFIG = {"shard_size": 20, "experiments": {"ant": {"runs": 20 * SHARDS}}}


@pytest.fixture(scope="module")
def undisturbed(new_project):
    project = new_project(CONFIG)
    project.run(BANK, shard_size=1000)
    return project.bank("ant").read_bytes()


def working_on_a_later_shard(project, snakemake):
    """Wait until one shard is stored and the worker of another has begun, and return that one."""

    def worker():
        stored = {path.stem for path in project.shard_files()}
        for child in psutil.Process(snakemake.pid).children(recursive=True) if stored else ():
            try:
                words = child.cmdline()
            except psutil.Error:
                continue
            if (
                "success_rates.workflow.bank_jobs.evolve" in words
                and words[-1].split("/")[-1][:-4] not in stored
            ):
                return child
        return None

    return project.wait_for(worker)


def assert_recovers(project, undisturbed):
    kept = {path: path.stat().st_mtime_ns for path in project.shard_files()}
    assert 0 < len(kept) < SHARDS
    assert not project.bank("ant").exists()
    assert len(project.run(BANK).shards) == SHARDS - len(kept)
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert project.bank("ant").read_bytes() == undisturbed


def test_ctrl_c(new_project, undisturbed):
    project = new_project(CONFIG)
    snakemake = project.start(BANK)
    working_on_a_later_shard(project, snakemake)
    os.killpg(snakemake.pid, signal.SIGINT)
    assert project.finish(snakemake).status != 0
    assert_recovers(project, undisturbed)


def test_a_killed_worker(new_project, undisturbed):
    project = new_project(CONFIG)
    snakemake = project.start(BANK)
    working_on_a_later_shard(project, snakemake).kill()
    assert project.finish(snakemake).status != 0
    assert_recovers(project, undisturbed)


def test_a_killed_snakemake_whose_worker_goes_on_to_finish(new_project, undisturbed):
    project = new_project(CONFIG)
    snakemake = project.start(BANK)
    worker = working_on_a_later_shard(project, snakemake)
    snakemake.kill()
    project.finish(snakemake)
    psutil.wait_procs([worker], timeout=30)
    assert len(project.shard_files()) >= 2

    assert "--unlock" in project.attempt(BANK).output
    project.run("--unlock")
    assert_recovers(project, undisturbed)


@pytest.fixture
def project_on_a_small_disk(new_project, can_unshare):
    """A real file system of 4 MB, in a private mount namespace."""
    project = new_project(CONFIG)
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


def test_a_full_disk(project_on_a_small_disk, undisturbed):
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
    assert_recovers(project, undisturbed)
