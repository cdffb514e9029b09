import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from success_rates.banks.columns import HISTORY_COLUMN
from success_rates.banks.format import Bank, read_bank, schema_of, write_bank

FURTHER = ("evaluations", "start", "test_error", "generalizes", "seconds", "timed_out")
FURTHER += ("best_size", "size_by_generation")


@pytest.fixture
def bank(tmp_path):
    def bank(name, first_run=0, seed=1, settings=None, facts=None, **columns):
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
        about |= {"protocol": 1, "history": "best_by_generation" in columns} | (facts or {})
        further = {name: columns.pop(name) for name in FURTHER if name in columns}
        table = pa.table(columns, schema_of(about["history"]))
        for column, values in further.items():
            table = table.append_column(column, pa.array(values))
        path = tmp_path / f"{name}.parquet"
        write_bank(Bank(table, about), path)
        return path

    return bank


def test_banks_of_one_experiment_are_pooled(read, bank):
    (group,) = read([bank("a"), bank("b", first_run=2), bank("c", seed=2)]).groups.itertuples()
    assert (group.name, group.successes, group.runs) == ("ant", 3, 6)
    assert (group.population, group.last_generation) == (500, 3)


def test_a_command_under_two_time_limits_is_not_pooled(read, bank):
    limits = [{"command": {"success": "SAT", "timeout": limit}} for limit in (1.0, 60.0)]
    banks = [bank("a", facts=limits[0]), bank("b", first_run=2, facts=limits[1])]
    assert read(banks).groups["name"].tolist() == ["ant (timeout=1.0)", "ant (timeout=60.0)"]


def test_the_same_runs_twice_are_refused(read, bank):
    with pytest.raises(ValueError, match=r"b\.parquet: run 1 is repeated from .*a\.parquet"):
        read([bank("a"), bank("b", first_run=1)])


def test_other_settings_make_another_group(bank, counts):
    banks = [bank(size, settings={"population": size, "steps": 400}) for size in (50, 100)]
    assert list(counts(banks)) == ["ant (population=50)", "ant (population=100)"]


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


def test_banks_that_share_their_seeds_are_marked_as_pairs(read, bank):
    def streams(**other):
        banks = [bank("a"), bank("b", settings={"population": 1000}, **other)]
        return [about.get("shared_seeds") for (about,) in read(banks).groups.banks]

    assert streams() == ["ant", "ant"]
    assert streams(seed=2) == streams(first_run=2) == [None, None]


def test_other_problems_or_versions_are_never_pooled(read, bank, counts):
    banks = [bank("a"), bank("b", seed=2, facts={"protocol": "version 2"})]
    assert list(counts(banks)) == ["ant (protocol=1)", "ant (protocol=version 2)"]
    with pytest.raises(ValueError, match="differ in protocol: add --by protocol"):
        read(banks, by="problem")
    assert len(counts(banks, by=("problem", "protocol"))) == 2


def test_tasks_may_differ_in_their_settings(read, bank):
    banks = [bank("a"), bank("b", seed=2, settings={"population": 9})]
    table = read(banks, by="problem", tasks="population")
    assert table.tasks[["task", "runs"]].to_numpy().tolist() == [["500", 2], ["9", 2]]
    assert (table.groups.population.isna() & table.groups.mixed_populations).all()


def test_sizes_are_measured_unasked(read, bank):
    sizes = pa.array([[3, 5], [4, 6, 8]], HISTORY_COLUMN["best_by_generation"])
    table = read(bank("a", best_size=[7, 9], size_by_generation=sizes))
    assert table.measures.best_size.tolist() == [7, 9]
    assert table.sizes.to_numpy()[2:].tolist() == [[1, 0, 4], [1, 1, 6], [1, 2, 8]]


def test_seconds_are_the_time_where_there_is_no_other(read, bank):
    nothing, facts = pa.nulls(2, pa.float64()), {"command": {"success": "SAT", "timeout": 2.5}}
    columns = {"seconds": [0.75, 2.5], "timed_out": [False, True], "success_generation": nothing}
    table = read(path := bank("a", settings={}, facts=facts, **columns))
    assert (table.cost_unit, table.runs.evaluations.tolist()) == ("seconds", [0.75, 2.5])
    assert (table.groups.timed_out[0], table.groups.budget_evaluations[0]) == (1, 2.5)
    assert [read(path, budget=limit).groups.successes[0] for limit in (0.5, 1)] == [0, 1]
    with pytest.raises(ValueError, match=r"before the budget of 2\.9"):
        read(path, budget=2.9)


def test_a_bank_without_its_metadata_is_no_ordinary_table(read, bank):
    path = bank("a")
    pd.read_parquet(path).assign(success=True).to_parquet(path)
    with pytest.raises(ValueError, match=r"a\.parquet .*restore it"):
        read(path)


def test_evaluations_follow_from_the_population(read, bank):
    table = read(bank("a"))
    assert table.runs.evaluations.tolist() == [1000, 2000]
    assert table.groups.last_evaluations.tolist() == [2000]
    assert read(bank("a"), budget=999).groups.successes.tolist() == [0]
    assert read(bank("a"), budget=1, generation="generation").groups.successes.tolist() == [1]
    assert read(bank("a"), budget=2499).groups.last_generation.tolist() == [3]
    with pytest.raises(ValueError, match="stops at evaluation 2,000 without success"):
        read(bank("a"), budget=2500)
    with pytest.raises(ValueError, match="--budget is in evaluations here"):
        read(bank("a"), budget=3)


def test_a_functions_own_columns_give_time_and_groups(read, bank, counts):
    path = bank("a", evaluations=[77, 300], start=["left", "right"])
    assert read(path).runs.evaluations.tolist() == [77, 300]
    assert counts(path, by="start") == {"left": (1, 1), "right": (0, 1)}
    assert counts(path, where="start=right") == {"ant": (0, 1)}
    assert np.isnan(read(path, target=2).runs.evaluations).all()


def test_a_stricter_target_needs_runs_that_went_on(read, counts, bank):
    with pytest.raises(ValueError, match="no chance to meet a stricter target"):
        read(bank("a"), target=-1)
    assert "stricter target" in read(bank("a"), target=-1, allow_uneven=True).warnings[0]
    assert counts(bank("b", settings={"stop_at_success": False}), target=-1) == {"ant": (0, 2)}


def test_cells_of_a_grid_mix_with_plain_experiments(read, bank):
    def cell(**levels):
        name = "+".join(["sizes", *map(str, levels.values())])
        return bank(name, facts={"experiment": name, "cell": {"grid": "sizes", "levels": levels}})

    banks = [cell(elites=0), cell(elites=[1, 2]), bank("plain", facts={"experiment": "mu+lambda"})]
    table = read(banks, by=("grid", "elites"))
    assert table.groups.key.tolist() == [("sizes", "0"), ("sizes", "[1, 2]"), ("mu+lambda", "–")]
    assert table.settings == ("elites",)
    with pytest.raises(ValueError, match=r"no column 'elitism'.*'elites'"):
        read(banks, by="elitism")


@pytest.mark.parametrize("reached", [False, True])
def test_runs_stopped_by_precision_say_so(read, bank, reached):
    rule = {"half_width": 0.05, "alpha": 0.05, "most_runs": 2, "reached": reached}
    table = read(bank("a", facts={"stopping": rule}))
    assert "until the interval was within ±0.05" in table.notes[0]
    assert ["limit of 2 runs" in warning for warning in table.warnings] == [True] * (not reached)


def test_a_bank_in_memory_is_read_as_its_file_is(read, counts, bank):
    a, b = bank("a"), bank("b", facts={"experiment": "other"})
    assert counts(read_bank(a)) == counts(a)
    assert counts([read_bank(a), read_bank(b)]) == counts([a, read_bank(b)]) == counts([a, b])
    with pytest.raises(ValueError, match="run 0 is repeated"):
        read([read_bank(a), a])


def test_further_columns_can_be_judged(read, counts, bank):
    path = bank("a", test_error=[3.0, 0.5], generalizes=[False, False])
    assert counts(path, success="generalizes", budget=2000) == {"ant": (0, 2)}
    assert counts(path, success=("success", "generalizes")) == {
        "success": (1, 2),
        "generalizes": (0, 2),
    }
    runs = read(path, fitness="test_error", target=1).runs
    assert (runs.success.tolist(), runs.evaluations.tolist()) == ([False, True], [1000, 2000])


@pytest.mark.parametrize("history", [{}, {"best_by_generation": [[5.0, 0.0], [6.0, 4.0, 2.0]]}])
def test_a_target_keeps_a_functions_evaluations_or_says_why_not(read, bank, history):
    path = bank("a", evaluations=[77, 300], **history)
    assert read(path, target=0, evaluations="evaluations").runs.evaluations.tolist() == [77, 300]
    table = read(path, target=5, evaluations="evaluations")
    assert table.runs.evaluations.isna().all()
    assert "no expected running time" in table.notes[0]


def test_a_group_has_its_banks_budget_and_metadata(read, bank):
    (group,) = read(bank("a")).groups.itertuples()
    assert (group.budget_generations, group.budget_evaluations) == (3, 2000)
    assert [about["problem"] for about in group.banks] == ["ant"]


def test_a_banks_seed_makes_no_pairs(read, bank):
    with pytest.raises(ValueError, match="use --paired run"):
        read(bank("a"), paired="seed")


def test_a_setting_and_the_text_that_spells_it_are_two_groups(counts, bank):
    banks = [bank("a", settings={"x": None}), bank("b", seed=2, settings={"x": "None"})]
    assert list(counts(banks, by="x")) == ["None", '"None"']
    assert list(counts(banks)) == ["ant (x=None)", 'ant (x="None")']
