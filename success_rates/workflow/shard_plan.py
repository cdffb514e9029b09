"""Which runs are still to be evolved, and how they are shared out among `evolve` jobs.

A shard is never a rule's output, because Snakemake deletes outputs: before a rerun, and after an
interruption even if the job had finished. A job's output is an empty receipt, whose path names its
task. The key in it is a digest of what to evolve.

    <key>/<first>-<last>          one shard
    <key>/banks-<first>-<last>    some banks of one entry, each evolved whole, a race's together
    <key>/check                   no new runs: only the check that stored ones are of one code

A cluster job stops before its time is up. So jobs go there in rounds, each planned from the shards
that are stored by then, and a receipt's path ends in `+<round>` after the first.
"""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from success_rates.banks.format import BankError
from success_rates.banks.loop import RunLoop
from success_rates.banks.shards import split
from success_rates.experiments.planned_banks import PlannedBank, in_step
from success_rates.experiments.workers import MOST_CORES
from success_rates.workflow import costs, layout
from success_rates.workflow.bank_jobs import shards_of
from success_rates.workflow.config import Config
from success_rates.workflow.requests import Request, newest_file

Wildcards = Any
FIRST_RUNS = 10  # of a user's code: made before jobs go to several nodes, for each to repeat
MOST_BESIDE = 100  # other banks that a job checks its code against


@dataclass(frozen=True)
class Task:
    """One job's work: a shard of a single bank, or else all that its banks still lack."""

    entry: str
    banks: list[PlannedBank]
    shard: range | None = None

    def seconds(self, engine: str) -> float:
        return sum(costs.seconds(bank, engine, self.shard) for bank in self.banks)


class ShardPlan:
    def __init__(self, config: Config, on_cluster: Callable[[], bool]) -> None:
        """`on_cluster` is asked late: Snakemake reads the Snakefile before it has an executor."""
        self.config, self.on_cluster = config, on_cluster
        self._keys = {entry: _key(entry, banks) for entry, banks in config.entries.items()}
        self._entry_of = {key: entry for entry, key in self._keys.items()}
        self._bank_of = {
            bank.experiment.key: (entry, bank)
            for entry, banks in config.entries.items()
            for bank in banks
        }
        self._relatives, self._stored_at_start = _relatives(config), _stored_keys()
        # Snakemake asks again while a round's jobs are running, and must get the same jobs.
        self.receipts = cache(self._receipts)

    def _receipts(self, entry: str, round_: int = 0) -> list[str]:
        """A receipt for each job that the entry's banks need next."""
        tasks = list(self._tasks(entry))
        if tasks and self.on_cluster() and round_ == 0:
            # One small job comes first. If a user's code has changed, it alone fails.
            gaps = (gap for group in in_step(self._relatives[entry]) for gap in _gaps(group))
            if first := next((gap for gap in gaps if gap[0].experiment.user_code), None):
                bank, gap = first
                size = costs.shard_size(bank, self.config, on_cluster=True)
                tasks = [_shard_task(bank, gap[: min(FIRST_RUNS, size)])]
        return [str(layout.RECEIPTS / task) + (f"+{round_}" if round_ else "") for task in tasks]

    def checks(self, entries: Collection[str], joining: Request) -> list[str]:
        """Receipts for checks, if `joining` takes in stored runs that it did not take last time.

        They may be of a cell that was out of the configuration while the code changed.
        """
        joined = joining.record.read_text("utf-8") if joining.record.exists() else ""
        names = {bank.name for entry in entries for bank in self.config.entries[entry]}
        receipts = set()
        for relatives in (self._relatives[entry] for entry in entries):
            stored = names & {
                b.name for b in relatives if b.experiment.key in self._stored_at_start
            }
            if len(stored) > 1 and any(json.dumps(name) not in joined for name in stored):
                first_entry = self._bank_of[relatives[0].experiment.key][0]
                receipts.add(str(layout.RECEIPTS / self._keys[first_entry] / "check"))
        return sorted(receipts)

    @property
    def entries_that_share_code(self) -> list[str]:
        entries = self.config.entries
        return [entry for entry in entries if len(self._relatives[entry]) > len(entries[entry])]

    def inputs(self, wildcards: Wildcards) -> list[str]:
        """A receipt can outlive its shard, if that is deleted. It must not pass for the shard."""
        is_left_over = (layout.RECEIPTS / wildcards.key / wildcards.part).exists()
        return [newest_file()] if is_left_over else []

    def request(self, wildcards: Wildcards) -> str:
        task, config, stored = self._task(wildcards), self.config, _stored_keys()
        stored -= {bank.experiment.key for bank in task.banks}
        beside = [bank for bank in self._relatives[task.entry] if bank.experiment.key in stored]
        arguments = {
            "banks": [bank.as_json for bank in task.banks],
            "beside": [bank.as_json for bank in beside[:: 1 + len(beside) // MOST_BESIDE]],
            "shard": task.shard and [task.shard.start, len(task.shard)],
            "shard_size": config.shard_size,
            "engine": config.engine,
        }
        return Request("success_rates.workflow.bank_jobs.evolve", arguments).text

    def message(self, wildcards: Wildcards) -> str:
        task = self._task(wildcards)
        if not task.banks:
            return f"Checking the stored runs of {task.entry}"
        first = task.banks[0]
        if task.shard:
            return f"Evolving runs {task.shard[0]} to {task.shard[-1]} of {first.experiment.key}"
        if first.race:
            return f"Racing {len(task.banks):,} cells of {task.entry}"
        others = f" and {len(task.banks) - 1:,} more" if len(task.banks) > 1 else ""
        return f"Evolving {first.name}{others}"

    def threads(self, wildcards: Wildcards) -> int:
        """Snakemake caps this at `--cores`. A cluster's nodes are of unknown size: it gets one."""
        task = self._task(wildcards)
        if task.shard or not task.banks or self.on_cluster():
            return 1
        if task.banks[0].race or self._relatives[task.entry]:  # their time is hardly known
            return min(MOST_CORES, sum(bank.longest for bank in task.banks))
        return max(1, int(task.seconds(self.config.engine) / costs.SECONDS_WORTH_A_CORE))

    def minutes(self, wildcards: Wildcards, attempt: int) -> int:
        task = self._task(wildcards)
        repeated = self._relatives[task.entry]
        return costs.minutes_to_ask_for(task.banks, task.shard, repeated, self.config, attempt)

    def megabytes(self, wildcards: Wildcards, threads: int, attempt: int) -> int:
        task = self._task(wildcards)
        banks = task.banks or self.config.entries[task.entry]
        return attempt * max(costs.megabytes_to_ask_for(bank, threads) for bank in banks)

    def _tasks(self, entry: str) -> Iterator[str]:
        """Large banks are cut into shards, and the small cells of a grid share a job."""
        banks, on_cluster = self.config.entries[entry], self.on_cluster()
        if self._relatives[entry] and not on_cluster:  # one job loads and checks the code once
            if any(map(_gaps, in_step(banks))):
                yield f"{self._keys[entry]}/banks-0-{len(banks) - 1}"
            return
        batches: list[list[int]] = []
        room, places = 0.0, {bank.name: at for at, bank in enumerate(banks)}
        for group in in_step(banks):
            bank = group[0]
            size = costs.shard_size(bank, self.config, on_cluster)
            if bank.stopping_rule is None and (bank.cell is None or bank.runs > size):
                room = 0  # a batch holds neighbours only
                shards = (shard for _, gap in _gaps(group) for shard in split(gap, size))
                yield from (_shard_task(bank, shard) for shard in shards)
            elif _gaps(group):
                seconds = Task(entry, group).seconds(self.config.engine)
                if seconds > room:
                    batches.append([])
                    room = costs.job_seconds(self.config, on_cluster)
                batches[-1] += [places[bank.name] for bank in group]
                room -= seconds
        yield from (f"{self._keys[entry]}/banks-{batch[0]}-{batch[-1]}" for batch in batches)

    def _task(self, wildcards: Wildcards) -> Task:
        key, part = wildcards.key, wildcards.part.partition("+")[0].split("-")
        # A cluster job reads the configuration again when it starts.
        if key not in (self._bank_of if part[0].isdigit() else self._entry_of):
            raise ValueError(f"the configuration or the code has changed since {key} was submitted")
        match part:
            case ["check"]:
                return Task(self._entry_of[key], [])
            case ["banks", first, last]:
                entry = self._entry_of[key]
                return Task(entry, self.config.entries[entry][int(first) : int(last) + 1])
        entry, bank = self._bank_of[key]
        return Task(entry, [bank], range(int(part[0]), int(part[1]) + 1))


def _shard_task(bank: PlannedBank, runs: range) -> str:
    return f"{bank.experiment.key}/{runs[0]}-{runs[-1]}"


def _key(entry: str, banks: list[PlannedBank]) -> str:
    text = json.dumps([bank.as_json for bank in banks])
    return f"{entry}-{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def _stored_keys() -> set[str]:
    return {folder.name for folder in layout.SHARDS.glob("*")}


def _relatives(config: Config) -> dict[str, list[PlannedBank]]:
    """For an entry that runs a user's code, the banks of every entry that runs the same."""
    code = {
        entry: {bank.experiment.user_code for bank in banks} - {None}
        for entry, banks in config.entries.items()
    }
    return {
        entry: [bank for other in code if code[other] & used for bank in config.entries[other]]
        for entry, used in code.items()
    }


def _gaps(group: list[PlannedBank]) -> list[tuple[PlannedBank, range]]:
    """The runs that these banks, which are under one rule, need next."""
    first, bank_of = group[0], {shards_of(bank): bank for bank in group}
    if first.stopping_rule is None:  # then the shards' names tell, and none need be read
        return [(first, gap) for gap in shards_of(first).cover(first.runs)[1]]
    try:
        missing = RunLoop(list(bank_of), first.rule).missing()
    except BankError:
        return [(first, range(1))]  # the job will name the damaged shard
    return [(bank_of[shards], gap) for shards, gap in missing]
