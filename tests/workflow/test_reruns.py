"""Snakemake redoes what a change calls for, and never evolves a finished run again."""

import shutil

import pytest

from success_rates.banks.format import read_bank


def ant(population):
    return {"ant": {"runs": 15, "settings": {"population": population}}}


CONFIG = {"shard_size": 10, "experiments": ant(20)}
BANK = "results/banks/ant.parquet"
MERGE = "Merging the shards of ant"


@pytest.fixture(scope="module")
def original(new_project):
    project = new_project(CONFIG)
    assert project.run(BANK, cores=2).shards == [("ant", 0, 9), ("ant", 10, 14)]
    return project


@pytest.fixture
def project(original, new_project):
    project = new_project(CONFIG)
    shutil.copytree(original.folder, project.folder)
    return project


def test_touching_forgetting_and_forcing_evolve_nothing(project):
    for path in sorted(project.folder.rglob("*")):
        path.touch()
    shutil.rmtree(project.folder / ".snakemake")
    assert project.run(BANK).steps == []
    assert project.run(BANK, "--forceall", "--workflow-profile", "none").steps == [MERGE]


def test_changing_a_setting_and_changing_it_back(project, original):
    outcome = project.run(BANK, experiments=ant(21), shard_size=100)
    assert (outcome.shards, outcome.steps[-1]) == ([("ant", 0, 14)], MERGE)
    assert read_bank(project.bank("ant")).metadata["settings"]["population"] == 21

    shutil.rmtree(project.folder / ".snakemake")
    assert project.run(BANK).steps == [MERGE]
    assert project.bank("ant").read_bytes() == original.bank("ant").read_bytes()


def test_a_receipt_that_outlives_its_shard_is_no_shard_and_planning_only_reads(project, original):
    shard = project.shard_files()[1]
    receipt = project.folder / "results" / ".receipts" / shard.parent.name / shard.stem
    receipt.parent.mkdir(parents=True, exist_ok=True)
    receipt.touch()
    shard.unlink()
    project.bank("ant").unlink()

    before = project.snapshot()
    assert {"evolve", "merge_ant", "report"} <= project.run("--dry-run").planned
    assert project.snapshot() == before
    assert project.run(BANK).shards == [("ant", 10, 14)]
    assert project.bank("ant").read_bytes() == original.bank("ant").read_bytes()


def test_a_mistake_stops_snakemake_before_any_job(new_project):
    project = new_project()
    outcome = project.attempt("--config", "experiments={ant: {settings: {population: 0}}}")
    assert outcome.status == 2
    assert "error: config: experiments.ant: population must be" in outcome.output
    assert "Traceback" not in outcome.output
    assert not (project.folder / "results").exists()
