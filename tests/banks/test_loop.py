import pytest

import success_rates.banks.shards
from success_rates.banks.evolving import evolve_runs
from success_rates.banks.format import BankError, read_expected, write_bank
from success_rates.banks.loop import RunLoop, evolve
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.races import RaceRule
from success_rates.experiments.workers import Workers
from success_rates.stats.stopping import FixedRuns, StoppingRule

EXPERIMENT = Experiment.of_problem("multiplexer", {"population": 150, "generations": 15})
RULE = StoppingRule(0.1, 1000)


def loop_in(folder, rule=RULE):
    return RunLoop([Shards(EXPERIMENT, folder)], rule)


def evolved(folder, rule=RULE, cores=1, **options):
    """The bank as it is then merged from the files."""
    with Workers(cores=cores) as workers:
        evolve([loop_in(folder, rule)], workers, **options)
    return loop_in(folder, rule).banks()[0]


def test_the_bank_is_the_same_whatever_the_shards_cores_and_earlier_work(tmp_path):
    plain, other = tmp_path / "plain", tmp_path / "other"
    assert loop_in(plain).missing()
    assert not plain.exists()
    bank = evolved(plain)
    assert RULE.looks[0] < bank.runs < RULE.looks[-1]
    assert Shards(EXPERIMENT, plain).cover(1000)[1] == [range(bank.runs, 1000)]
    stopping = {"half_width": 0.1, "alpha": 0.05, "most_runs": 1000, "reached": True}
    assert bank.metadata["stopping"] == stopping

    for earlier in range(5, 20), range(bank.runs - 3, bank.runs + 40):
        Shards(EXPERIMENT, other).store(evolve_runs(EXPERIMENT, earlier))
    write_bank(evolved(other, cores=2, shard_size=7), other / "bank")
    write_bank(bank, plain / "bank")
    assert (other / "bank").read_bytes() == (plain / "bank").read_bytes()


def test_a_smaller_half_width_goes_on_from_the_shards(tmp_path):
    made, coarse = [], evolved(tmp_path)
    finer = evolved(tmp_path, StoppingRule(0.07, 1000), watch=lambda r: made.extend(r) or r)
    assert made == list(range(coarse.runs, finer.runs)) != []


def test_the_bank_says_if_the_most_runs_ended_it(tmp_path):
    rule = StoppingRule(0.01, 12)
    with pytest.raises(BankError, match="lacks runs 0 to 11"):
        loop_in(tmp_path, rule).banks()
    bank = evolved(tmp_path, rule)
    assert (bank.runs, bank.metadata["stopping"]["reached"]) == (12, False)


def test_merging_reads_each_shard_once(tmp_path, monkeypatch):
    evolved(tmp_path, shard_size=10)
    read = []
    counting = lambda path, *rest: read.append(path) or read_expected(path, *rest)  # noqa: E731
    monkeypatch.setattr(success_rates.banks.shards, "read_expected", counting)
    loop = loop_in(tmp_path)
    assert not loop.missing()
    loop.banks()
    assert sorted(read) == sorted(tmp_path.iterdir())


def coins(folder, body, rates):
    folder.mkdir(exist_ok=True)
    (folder / "coin.py").write_text(f"import os, time\ndef toss(seed, settings):\n    {body}\n")
    return [
        Experiment.of_function("coin:toss", {"rate": rate}, name=str(rate), folders=[folder])
        for rate in rates
    ]


def test_a_rule_can_weigh_several_experiments_that_share_the_workers(tmp_path):
    body = "return {'success': seed < settings['rate'] * 2**32, 'time_of': os.getpid()}"
    shards = [Shards(coin, None, first=1) for coin in coins(tmp_path, body, [0, 1, 1e-9])]
    loop = RunLoop(shards, RaceRule(20))
    with Workers(cores=2) as workers:
        evolve([loop], workers)
    banks = loop.banks()
    assert [(b.runs, b.metadata["race"]["status"]) for b in banks] == [
        (12, "beaten"),
        (12, "best"),
        (12, "beaten"),
    ]
    assert [bank.successes for bank in banks[:2]] == [0, 12]
    assert len({pid for bank in banks for pid in bank.records["time_of"]}) <= 2


def test_the_cells_of_a_grid_are_made_at_once_each_under_its_rule(tmp_path):
    """Each cell's runs wait until those of the other have begun."""
    mine, other = (f"{str(tmp_path)!r} + f'/{{{rate}}}'" for rate in ("rate", "1 - rate"))
    body = (
        f"rate = settings['rate']; open({mine}, 'w')\n"
        f"    while not os.path.exists({other}): time.sleep(0.01)\n"
        "    return rate == 1"
    )
    shards, rules = [Shards(c, None) for c in coins(tmp_path, body, [0, 1])], [FixedRuns(1), RULE]
    loops = [RunLoop([cell], rule) for cell, rule in zip(shards, rules, strict=True)]
    with Workers(cores=2) as workers:
        assert evolve(loops, workers)
    counts = [(bank.successes, bank.runs) for loop in loops for bank in loop.banks()]
    assert counts == [(0, 1), (RULE.looks[0], RULE.looks[0])]


def test_a_deadline_stops_the_loop_and_the_next_call_goes_on(tmp_path, monkeypatch):
    made = []

    def watch(runs):
        for run in runs:
            yield run
            made.append(run)

    monkeypatch.setattr("success_rates.banks.loop.monotonic", lambda: len(made))
    assert not evolve([loop_in(tmp_path)], Workers(), watch=watch, deadline=20)
    assert Shards(EXPERIMENT, tmp_path).cover(99)[1] == [range(20, 99)]
    bank = evolved(tmp_path, watch=watch)
    assert made == list(range(bank.runs))
    assert bank.table == evolve_runs(EXPERIMENT, made).table


def test_modules_of_one_name_never_share_a_worker(tmp_path):
    both = coins(tmp_path / "a", "return True", [0]) + coins(tmp_path / "b", "return False", [0])
    with Workers() as workers:
        made = sorted(filter(None, workers.make([(coin, [0]) for coin in both * 2])))
        assert [finished.row["success"] for _, finished in made] == [True, False] * 2


def test_runs_that_finish_behind_a_slow_one_are_stored_without_it(tmp_path, monkeypatch):
    monkeypatch.setattr("success_rates.banks.evolving.SHARD_SECONDS", 0)
    seed = Experiment("0", 2016, "coin:toss", {}).run_seed(1)
    last = tmp_path / "shards" / "5-5.parquet"
    body = f"while seed == {seed}: time.sleep(0.01); assert not os.path.exists({str(last)!r})\n"
    (coin,) = coins(tmp_path, body + "    return True", [0])
    shards = Shards(coin, last.parent, first=1)
    with Workers(cores=2) as workers, pytest.raises(ValueError, match="stopped in run 1"):
        evolve([RunLoop([shards], FixedRuns(5))], workers)
    assert Shards(coin, last.parent).cover(6)[1] == [range(2)]


def test_the_runs_before_one_that_hangs_reach_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr("success_rates.banks.evolving.SHARD_SECONDS", 1)
    seed = Experiment("0", 2016, "coin:toss", {}).run_seed(200)
    stored = f"glob.glob({str(tmp_path / 'shards' / '*-199.parquet')!r})"
    body = f"import glob\n    while seed == {seed}: time.sleep(0.01); assert not {stored}\n"
    (coin,) = coins(tmp_path, body + "    return True", [0])
    shards = Shards(coin, tmp_path / "shards")
    with Workers() as workers, pytest.raises(ValueError, match="stopped in run 200"):
        evolve([RunLoop([shards], FixedRuns(1000))], workers, shard_size=1000)
    assert Shards(coin, shards.folder).cover(1000)[1] == [range(200, 1000)]
