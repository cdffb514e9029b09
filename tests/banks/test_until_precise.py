import pytest

from success_rates.banks.format import BankError, write_bank
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment
from success_rates.stats.stopping import StoppingRule

EXPERIMENT = Experiment.of_problem("multiplexer", {"population": 150, "generations": 15})
RULE = StoppingRule(0.1, 1000)


def bank_bytes(shards, rule):
    write_bank(shards.merge_until(rule), shards.root / "bank.parquet")
    return (shards.root / "bank.parquet").read_bytes()


def test_the_bank_is_the_same_whatever_the_shards_cores_and_earlier_work(tmp_path):
    plain, other = Shards(EXPERIMENT, tmp_path / "plain"), Shards(EXPERIMENT, tmp_path / "other")
    assert plain.stopped_at(RULE) is None
    assert not plain.root.exists()
    plain.evolve_until(RULE, "compiled", 1000)
    runs = plain.stopped_at(RULE)
    assert RULE.looks[0] < runs < RULE.looks[-1]
    assert plain.cover(1000)[1] == [range(runs, 1000)]

    other.evolve(range(5, 20), "compiled")
    other.evolve(range(runs - 3, runs + 40), "compiled")
    assert other.stopped_at(RULE) is None
    other.evolve_until(RULE, "compiled", 7, cores=2)
    assert bank_bytes(other, RULE) == bank_bytes(plain, RULE)
    stopping = {"half_width": 0.1, "alpha": 0.05, "most_runs": 1000, "reached": True}
    assert plain.merge_until(RULE).metadata["stopping"] == stopping


def test_a_smaller_half_width_goes_on_from_the_shards(tmp_path):
    shards, finer = Shards(EXPERIMENT, tmp_path), StoppingRule(0.07, 1000)
    shards.evolve_until(RULE, "compiled", 1000)
    assert shards.stopped_at(finer) is None
    evolved = []
    shards.evolve_until(finer, "compiled", 1000, watch=lambda runs: evolved.extend(runs) or runs)
    assert evolved == list(range(shards.stopped_at(RULE), shards.stopped_at(finer)))


def test_the_bank_says_if_the_most_runs_ended_it(tmp_path):
    shards, rule = Shards(EXPERIMENT, tmp_path), StoppingRule(0.01, 12)
    with pytest.raises(BankError, match="lacks runs 0 to 11"):
        shards.merge_until(rule)
    shards.evolve_until(rule, "compiled", 5)
    bank = shards.merge_until(rule)
    assert (bank.runs, bank.metadata["stopping"]["reached"]) == (12, False)
