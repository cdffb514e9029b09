"""A bank's programs, and its runs made again."""

from dataclasses import replace
from pathlib import Path

import pytest

import success_rates as sr
from success_rates.banks.changes import ChangedError

SMALL = {"population": 30, "generations": 4}


@pytest.mark.parametrize("problem", ["multiplexer", "regression"])
def test_a_bank_keeps_the_programs_and_sizes_that_its_runs_end_with(problem, project):
    bank = sr.run(problem, 3, settings=SMALL, programs=True, out="a.parquet")
    plain = sr.run(problem, 3, settings=SMALL)
    assert bank.table.select(plain.table.column_names) == plain.table
    for row in sr.read_bank("a.parquet").table.to_pylist():
        history = sr.replay("a.parquet", row["run"], engine="deap")
        assert row["best_program"] == history.best_text
        assert row["best_size"] == len(history.best_program)
        assert row["size_by_generation"] == history.mean_sizes


def test_a_bank_with_shared_seeds_is_replayed_with_those(project):
    alone = sr.Experiment.of_problem("multiplexer", SMALL, name="grid+cell")
    bank = sr.run(replace(alone, shared_seeds="grid"), 2, first=5, out="a.parquet")
    for given in bank, "a.parquet", Path("a.parquet"):
        assert sr.replay(given, 6).mean_sizes[-1] == bank.records["mean_size"][1]
    assert sr.replay(alone, 6).mean_sizes[-1] != bank.records["mean_size"][1]
    with pytest.raises(ValueError, match="the bank has runs 5 to 6, not 4"):
        sr.replay(bank, 4)


def test_a_run_that_is_no_longer_as_its_record_is_an_error(project, experiment_of):
    project({"unlisted": "yes"})
    bank = sr.run(experiment_of("return open('unlisted').read() == 'yes'"), 2)
    assert sr.replay(bank, 1).success
    project({"unlisted": "no"})
    with pytest.raises(ChangedError, match="success was True, and is now False"):
        sr.replay(bank, 1)
    experiment_of("return True")
    with pytest.raises(ValueError, match="have changed since its runs were made"):
        sr.replay(bank, 1)


def test_a_function_itself_is_run_and_replayed():
    def echo(seed, settings):
        return {"success": True, "seed": seed}

    bank = sr.run(echo, 3)
    assert sr.replay(echo, 2).further["seed"] == bank.records["seed"][2]
    with pytest.raises(ValueError, match="give the function or its Experiment"):
        sr.replay(bank, 2)
