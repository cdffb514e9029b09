"""The Slurm profile against a real scheduler."""

import os
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

HERE = Path(__file__).parent
PROFILE = HERE.parents[1] / "profiles" / "slurm"
BANKS = ("ant", "multiplexer", "parity", "regression")
CONFIG = {"scale": 0.002, "shard_size": 100}

pytestmark = [
    pytest.mark.slurm,
    pytest.mark.skipif(
        not shutil.which("slurmctld") or os.geteuid() != 0,
        reason="the Slurm test needs root and Debian's slurmctld, slurmd, slurm-client and munge",
    ),
]


@pytest.fixture
def cluster(can_unshare):
    """The words that run a command inside the cluster's namespaces."""
    if not can_unshare("--mount", "--net"):
        pytest.skip("the Slurm test needs to make private namespaces")
    command = [HERE / "one_node_slurm.sh", "sh", "-c", "echo up; read _"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as slurm:
        assert slurm.stdout.readline() == b"up\n"
        (first_process,) = psutil.Process(slurm.pid).children()
        yield ("nsenter", f"--target={first_process.pid}", "--mount", "--net", "--uts", "--pid")


def test_a_run_with_a_cancelled_job_gives_the_local_banks(cluster, new_project):
    def jobs(states, columns):
        listing = ["squeue", "--noheader", f"--states={states}", f"--format={columns}"]
        return subprocess.check_output([*cluster, *listing], text=True).splitlines()

    project = new_project(CONFIG, launcher=cluster)
    snakemake = project.start(
        "banks",
        *("--profile", PROFILE, "--default-resources", "slurm_partition=other"),
        *("--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=2"),
        cores=None,
    )
    cancelled = project.wait_for(lambda: jobs("RUNNING", "%i"))[0]
    subprocess.run([*cluster, "scancel", cancelled], check=True)
    outcome = project.finish(snakemake)
    assert outcome.status == 0, outcome.output

    # Seven shards, and the cancelled one again with twice the memory. Merging stays at home.
    assert sorted(jobs("all", "%T %P %m")) == [
        "CANCELLED other 500M",
        "COMPLETED other 1000M",
        *["COMPLETED other 500M"] * 6,
    ]
    local = new_project(CONFIG)
    local.run("banks", cores=2, shard_size=1000)
    for name in BANKS:
        assert project.bank(name).read_bytes() == local.bank(name).read_bytes()
