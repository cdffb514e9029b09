import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from success_rates.banks.evolving import evolve_runs
from success_rates.banks.format import BankError, read_bank, write_bank
from success_rates.banks.loop import RunLoop, evolve
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.workers import Workers
from success_rates.stats.stopping import FixedRuns

EXPERIMENT = Experiment.of_problem("multiplexer", {"population": 200}, history=True)
REFERENCE = Path(__file__).parents[1] / "reference"
FORMAT_1 = REFERENCE / "format1"


def complete(shards, runs, size):
    evolve([RunLoop([shards], FixedRuns(runs))], Workers(), shard_size=size)


@pytest.fixture
def shards(tmp_path):
    complete(Shards(EXPERIMENT, tmp_path), 30, 10)
    return Shards(EXPERIMENT, tmp_path)


@settings(max_examples=15)
@given(
    leftovers=st.lists(st.tuples(st.integers(0, 30), st.integers(1, 12)), max_size=4),
    runs=st.integers(1, 30),
    size=st.integers(3, 40),
)
def test_a_bank_has_the_same_bytes_however_it_was_sharded(tmp_path_factory, leftovers, runs, size):
    folder = tmp_path_factory.mktemp("shards")
    shards = Shards(EXPERIMENT, folder)
    for first, length in leftovers:
        shards.store(evolve_runs(EXPERIMENT, range(first, first + length)))
    missing = {run for gap in shards.cover(runs)[1] for run in gap}
    assert missing == set(range(runs)) - {r for a, n in leftovers for r in range(a, a + n)}

    complete(shards, runs, size)
    write_bank(Shards(EXPERIMENT, folder).merge(runs), folder / "merged.parquet")
    write_bank(evolve_runs(EXPERIMENT, range(runs)), folder / "whole.parquet")
    assert (folder / "merged.parquet").read_bytes() == (folder / "whole.parquet").read_bytes()


def test_a_damaged_shard_is_never_merged(shards, damage):
    spoil, complaint = damage
    spoil(shards.path(range(10, 20)))
    with pytest.raises(BankError, match=rf"10-19\.parquet .*{complaint}") as error:
        shards.merge(30)
    assert "delete it" in str(error.value) or "upgrade" in str(error.value)


def test_a_shard_copied_over_another_is_never_merged(shards):
    shutil.copy(shards.path(range(10)), shards.path(range(20, 30)))
    with pytest.raises(BankError, match=r"20-29\.parquet does not hold runs 20 to 29"):
        shards.merge(30)


def test_stray_files_are_no_shards(shards):
    for name in ("0-9 (copy).parquet", "00-9.parquet", "9-0.parquet", ".1f.unfinished"):
        (shards.folder / name).write_text("not runs")
    assert shards.merge(30).table["run"].to_pylist() == list(range(30))


def test_a_missing_shard_is_named(shards):
    shards.path(range(10, 20)).unlink()
    with pytest.raises(BankError, match="lacks runs 10 to 19"):
        shards.merge(30)


def test_experiments_never_share_a_stream():
    others = [{"name": "other"}, {"seed": 1}, {}]
    experiments = [Experiment.of_problem("ant", **change) for change in others]
    assert len({e.run_seed(run) for e in experiments for run in range(1000)}) == 3000


def test_a_default_that_is_spelt_out_names_the_same_shards():
    def key(**chosen):
        return Experiment.of_problem("ant", chosen).key

    assert key() == key(population=500) != key(population=501)
    assert key(crossover_rate=1) == key(crossover_rate=1.0)


def test_stored_files_of_format_1_still_open_and_replay():
    """These files never change. If this fails, released shards and banks are at stake."""
    merged = Shards(EXPERIMENT, FORMAT_1 / EXPERIMENT.key).merge(6)
    assert merged.table == evolve_runs(EXPERIMENT, range(6)).table
    bank = read_bank(FORMAT_1 / "bank.parquet")
    assert bank.records["mean_size"].tolist() == merged.table["mean_size"].to_pylist()


def released_experiments(folder):
    function = partial(Experiment.of_function, folders=[folder])
    if folder.name == "format1":
        return [function("coin:toss", {"rate": 0.5}, name="coin", version=v) for v in (None, 1)]
    if folder.name == "format2":
        return [function("counted:search", {"draws": 8}, name="counted")]
    cell = function("traced:search", {"draws": 8}, name="traced+draws=8")
    chosen = {"population": 20, "generations": 3, "selection": "traced:select"}
    options = {"name": "selected", "history": True, "folders": [folder]}
    selected = Experiment.of_problem("multiplexer", chosen, **options)
    return [replace(cell, shared_seeds="traced"), selected]


@pytest.mark.parametrize("release", ["format1", "format2", "format3"])
def test_the_shards_of_a_users_code_from_every_release_pass_the_check_and_are_reused(
    release, tmp_path
):
    folder, made = shutil.copytree(REFERENCE / release, tmp_path / release), []
    cells = [Shards(each, folder / each.key) for each in released_experiments(folder)]
    loops = [RunLoop([shards], FixedRuns(6)) for shards in cells]
    with Workers() as workers:
        evolve(loops, workers, watch=lambda runs: made.extend(runs) or runs)
    assert made == [4, 5] * len(cells)
    for shards in cells:
        assert shards.merge(4).table == read_bank(shards.path(range(4))).table
