import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from success_rates.banks.format import Bank, schema_of, write_bank


@pytest.fixture
def bank(tmp_path):
    def bank(name, first_run=0, seed=1, settings=None, **columns):
        columns = {
            "run": [first_run, first_run + 1],
            "success": [True, False],
            "success_generation": [1, None],
            "best_fitness": [0.0, 2.0],
            "mean_size": [10.0, 20.0],
            **columns,
        }
        settings = {"population": 500, "generations": 3} if settings is None else settings
        about = {"experiment": "ant", "problem": "ant", "seed": seed, "settings": settings}
        about |= {"protocol": 1, "history": "best_by_generation" in columns}
        path = tmp_path / f"{name}.parquet"
        write_bank(Bank(pa.table(columns, schema_of(about["history"])), about), path)
        return path

    return bank


def test_banks_of_one_experiment_are_pooled(read, bank):
    (group,) = read([bank("a"), bank("b", first_run=2), bank("c", seed=2)]).groups.itertuples()
    assert (group.name, group.successes, group.runs) == ("ant", 3, 6)
    assert (group.population, group.last_generation) == (500, 3)


def test_the_same_runs_twice_are_refused(read, bank):
    with pytest.raises(ValueError, match=r"b\.parquet: run 1 is repeated from .*a\.parquet"):
        read([bank("a"), bank("b", first_run=1)])


def test_other_settings_make_another_group(bank, counts):
    banks = [bank(size, settings={"population": size, "steps": 400}) for size in (50, 100)]
    assert list(counts(banks)) == ["ant (population=50)", "ant (population=100)"]
    assert counts(banks, by=("steps",)) == {"400": (2, 4)}


def test_a_target_judges_the_runs_again(read, bank):
    path = bank("a", best_by_generation=[[5.0, 0.0], [6.0, 4.0, 2.0, 3.0]])
    table = read(path, target=2)
    np.testing.assert_equal(table.runs.success_generation.tolist(), [1, 2])
    assert read(bank("b"), target=2).groups.last_generation.isna().all()


def test_a_bank_of_labels_alone(read, bank):
    nothing = pa.nulls(2, pa.float64())
    path = bank("own", settings={}, success_generation=nothing, best_fitness=nothing)
    (group,) = read(path).groups.itertuples()
    assert (group.successes, group.nan_runs) == (1, 0)
    assert (group.last_generation, group.population) == (pd.NA, pd.NA)
    with pytest.raises(ValueError, match="records no fitness"):
        read(path, target=0)


def test_groups_that_share_their_seeds_are_warned_of(read, bank):
    larger = {"settings": {"population": 1000}}
    (warning,) = read([bank("a"), bank("b", **larger)]).warnings
    assert "not independent" in warning
    assert not read([bank("a"), bank("c", seed=2, **larger)]).warnings
    assert not read([bank("a"), bank("d", first_run=2, **larger)]).warnings
