"""Finished runs are not evolved again, and runs of different settings never meet."""

import copy
import shutil

import pytest

from success_rates.banks.format import read_bank


def experiment(problem, population):
    return {"problem": problem, "runs": 25, "settings": {"population": population}}


CONFIG = {
    "shard_size": 10,
    "experiments": {"ant": experiment("ant", 20), "parity": experiment("parity", 20)},
}
BANKS = ("results/banks/ant.parquet", "results/banks/parity.parquet")


@pytest.fixture(scope="module")
def original(new_project):
    project = new_project(CONFIG)
    assert project.run(*BANKS, cores=2).jobs == {"evolve": 6, "merge": 2}
    return project


@pytest.fixture
def project(original, new_project):
    project = new_project(CONFIG)
    shutil.copytree(original.folder, project.folder)
    return project


def test_a_bank_is_the_same_on_other_cores_shards_and_engines(original, new_project):
    in_one_piece = new_project(CONFIG)
    assert in_one_piece.run(BANKS[0], cores=1, shard_size=100).jobs["evolve"] == 1
    assert in_one_piece.bank("ant").read_bytes() == original.bank("ant").read_bytes()

    on_deap = new_project(CONFIG)
    assert "evolved (deap)" in on_deap.run(BANKS[1], engine="deap", scale=0.2).output
    expected = read_bank(original.bank("parity")).records.head(5)
    assert read_bank(on_deap.bank("parity")).records.equals(expected)


def test_touching_forgetting_and_forcing_evolve_nothing(project):
    for path in sorted(project.folder.rglob("*")):
        path.touch()
    assert project.run(*BANKS).shards == []
    shutil.rmtree(project.folder / ".snakemake")
    assert project.run(*BANKS).shards == []
    assert project.run(*BANKS, "--forceall", "--workflow-profile", "none").jobs == {"merge": 2}


def test_raising_the_scale_evolves_only_the_missing_runs(project, original):
    assert project.run(BANKS[0], scale=1.6).shards == [("ant", 25, 29), ("ant", 30, 39)]
    old, new = (read_bank(p.bank("ant")).records for p in (original, project))
    assert len(new) == 40
    assert new.head(25).equals(old)


def test_lowering_the_scale_evolves_nothing(project, original):
    assert project.run(BANKS[0], scale=0.6).jobs == {"merge": 1}
    old, new = (read_bank(p.bank("ant")).records for p in (original, project))
    assert new.equals(old.head(15))


@pytest.mark.parametrize("forget", [False, True], ids=["with .snakemake", "without .snakemake"])
def test_changing_a_setting_and_changing_it_back(project, original, forget):
    def run(**config):
        if forget:
            shutil.rmtree(project.folder / ".snakemake")
        return project.run(*BANKS, **config)

    changed = copy.deepcopy(CONFIG["experiments"])
    changed["ant"]["settings"]["population"] = 21
    outcome = run(experiments=changed, shard_size=100)
    assert (outcome.shards, outcome.jobs["merge"]) == ([("ant", 0, 24)], 1)
    assert read_bank(project.bank("ant")).metadata["settings"]["population"] == 21

    assert run().jobs == {"merge": 1}
    assert project.bank("ant").read_bytes() == original.bank("ant").read_bytes()


def test_a_damaged_shard_is_named_and_then_redone_alone(project, original):
    damaged = project.shard_files()[1]
    damaged.write_bytes(damaged.read_bytes()[:500])
    outcome = project.attempt(BANKS[0], scale=1.2)  # leaves the receipt of runs 25 to 29 behind
    assert outcome.status != 0
    assert f"{damaged.relative_to(project.folder)} is truncated" in outcome.output
    assert "delete it and run the command again" in outcome.output

    damaged.unlink()
    next(project.folder.glob("results/shards/ant-*/25-29.parquet")).unlink()
    assert project.run(BANKS[0], scale=1.2).shards == [("ant", 10, 19), ("ant", 25, 29)]
    assert (
        read_bank(project.bank("ant")).records[:25].equals(read_bank(original.bank("ant")).records)
    )


def test_an_archive_is_made_used_and_left_aside(new_project, tiny_paper):
    project = new_project(tiny_paper)
    project.run("archive", cores=2)
    kept = {"archive_folder": "results/archive"}
    assert "taken from the archive" in project.run(BANKS[0], **kept).output
    assert read_bank(project.bank("ant")).metadata["origin"] == "archive"
    assert "evolved (compiled)" in project.run(BANKS[0], **kept, archive="no").output
    assert read_bank(project.bank("ant")).metadata["origin"] == "evolved"
