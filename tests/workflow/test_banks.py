"""Which runs the plan has evolved, and the banks that come of them."""

import json
import shutil
from pathlib import Path

import pytest

from success_rates.banks.format import BankError, read_bank
from success_rates.workflow import layout, requests
from success_rates.workflow.bank_plan import BankPlan
from success_rates.workflow.config import load_config
from success_rates.workflow.job import run_job
from success_rates.workflow.shard_plan import ShardPlan

ANT = {"problem": "ant", "runs": 25, "settings": {"population": 20, "generations": 10}}
CONFIG = {"shard_size": 10, "study": {"a": ANT}}
SMALL = {"problem": "multiplexer", "settings": {"generations": 15}}


def grid(**changes):
    entry = {**SMALL, "runs": 6, "grid": {"population": [50, 300], "tournament_size": [2, 7]}}
    return {"study": {"g": entry | changes}}


def records(name="a"):
    return read_bank(layout.bank_path(name)).records


def all_banks():
    return {path.stem: path.read_bytes() for path in Path("results/banks").iterdir()}


def test_a_bank_is_the_same_in_other_shards_and_on_the_other_engine(make_banks):
    assert make_banks(CONFIG) == ["0-9", "10-19", "20-24"]
    expected, first_rows = all_banks(), records().head(5)
    shutil.rmtree("results")
    assert make_banks(CONFIG | {"shard_size": 100}) == ["0-24"]
    assert all_banks() == expected

    shutil.rmtree("results")
    make_banks(CONFIG | {"engine": "deap", "scale": 0.2})
    assert read_bank(layout.bank_path("a")).metadata["engines"] == ["deap"]
    assert records().equals(first_rows)


def test_another_scale_evolves_only_the_missing_runs(make_banks):
    make_banks(CONFIG)
    original = records()
    assert make_banks(CONFIG | {"scale": 1.6}) == ["25-29", "30-39"]
    assert (len(records()), records().head(25).equals(original)) == (40, True)
    assert make_banks(CONFIG | {"scale": 0.6}) == []
    assert records().equals(original.head(15))


@pytest.mark.parametrize("until", [{}, {"until": {"half_width": 0.01}}], ids=["fixed", "until"])
def test_a_damaged_shard_is_named_and_then_redone_alone(make_banks, until):
    config = CONFIG | {"study": {"a": ANT | until}}
    make_banks(config)
    expected, (damaged,) = all_banks(), layout.SHARDS.glob("*/10-19.parquet")
    damaged.write_bytes(damaged.read_bytes()[:500])
    with pytest.raises(BankError, match=r"10-19\.parquet is .*delete it and run the command again"):
        make_banks(config)
    damaged.unlink()
    kept = {path: path.stat().st_mtime_ns for path in damaged.parent.iterdir()}
    assert make_banks(config) == ["banks-0-0" if until else "10-19"]
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert all_banks() == expected


def test_adding_a_level_evolves_only_the_new_cells(make_banks):
    assert make_banks(grid()) == ["banks-0-3"]
    before = all_banks()
    assert "g+population=300+tournament_size=2" in before
    more = {"tournament_size": [7, 2], "population": [50, 100, 300]}
    assert make_banks(grid(grid=more)) == ["banks-1-4"]
    assert len(list(layout.SHARDS.glob("*/*.parquet"))) == 6
    assert all(read_bank(layout.bank_path(name)).runs == 6 for name in all_banks())
    assert all_banks().items() > before.items()


def test_200_small_cells_share_a_few_cluster_jobs_and_a_large_one_is_cut(make_banks):
    def jobs(**changes):
        config = load_config(overrides=grid(seconds_per_run=1, **changes))
        return len(ShardPlan(config, on_cluster=lambda: True).receipts("g"))

    assert jobs(grid={"population": [*range(1, 201)]}) == 2  # 1,200 seconds, in ten minutes each
    assert jobs(runs=1800) == 4 * 3


def test_a_rounds_jobs_stay_the_same_while_they_store_their_runs(make_banks):
    plan = ShardPlan(load_config(overrides=CONFIG), on_cluster=lambda: True)
    submitted = plan.receipts("a", 0)
    make_banks(CONFIG | {"scale": 0.6})
    assert plan.receipts("a", 0) == submitted
    assert [Path(receipt).name for receipt in plan.receipts("a", 1)] == ["15-19+1", "20-24+1"]


def test_a_smaller_half_width_goes_on_from_the_same_runs(make_banks):
    def study(half_width, **more):
        entry = {**SMALL, "until": {"half_width": half_width}, **more}
        return {"study": {"a": entry}}

    make_banks(study(0.2))
    rough = records()
    assert make_banks(study(0.1)) == ["banks-0-0"]
    assert len(records()) > len(rough)
    assert records().head(len(rough)).equals(rough)
    expected = all_banks()
    assert make_banks(study(0.1)) == []

    shutil.rmtree("results")
    make_banks(study(0.1) | {"shard_size": 7}, cores=2)
    assert all_banks() == expected
    make_banks(study(0.1, runs=20))
    stopping = read_bank(layout.bank_path("a")).metadata["stopping"]
    assert (len(records()), stopping["half_width"], stopping["reached"]) == (20, 0.1, False)


def test_an_archive_is_made_used_and_left_aside(make_banks, tiny_paper):
    def origins():
        return {read_bank(layout.bank_path(name)).metadata["origin"] for name in all_banks()}

    make_banks(tiny_paper)
    config = load_config(overrides=tiny_paper)
    request = BankPlan(config, ShardPlan(config, on_cluster=lambda: False)).archive_request()
    run_job(requests.Request(**json.loads(request.text)), {})
    evolved = {name: read_bank(layout.bank_path(name)).table for name in config.banks}

    kept = tiny_paper | {"archive_folder": "results/archive"}
    make_banks(kept)
    assert origins() == {"archive"}
    assert {name: read_bank(layout.bank_path(name)).table for name in config.banks} == evolved
    assert make_banks(kept | {"archive": "no"}) == []
    assert origins() == {"evolved"}
