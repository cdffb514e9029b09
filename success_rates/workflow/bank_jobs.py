"""The jobs that make banks."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import monotonic
from typing import Any

from success_rates.banks import loop
from success_rates.banks.archive import Archive, write_archive
from success_rates.banks.changes import check_one_version
from success_rates.banks.format import Bank, write_bank
from success_rates.banks.shards import Shards
from success_rates.experiments.planned_banks import PlannedBank, in_step
from success_rates.experiments.workers import Workers
from success_rates.interrupts import ending_by_signal
from success_rates.stats.stopping import FixedRuns
from success_rates.workflow import layout

log = logging.getLogger("success_rates")
PROGRESS_SECONDS = 60
AsJson = list[dict[str, Any]]  # planned banks


def evolve(
    banks: AsJson,
    beside: AsJson,
    shard: list[int] | None,
    shard_size: int | None,
    engine: str,
    cores: int,
    minutes: int,
) -> None:
    """Evolve one shard, given as its first run and its size, or else all that the banks lack.

    The runs must be of the same code as the stored ones, and as those of the banks `beside`.
    A cluster job has `minutes`, before whose end it stops, and leaves the rest to another.
    """
    deadline = monotonic() + 60 * max(minutes - 2, minutes / 2) if minutes else None
    first, fixed = (shard[0], FixedRuns(shard[1])) if shard else (0, None)
    loops = [
        loop.RunLoop([shards_of(planned, first) for planned in group], fixed or group[0].rule)
        for group in in_step(map(PlannedBank.from_json, banks))
    ]
    others, progress = [shards_of(PlannedBank.from_json(bank)) for bank in beside], _Progress()
    # Runs in another process can be left at the deadline, however long they take.
    with ending_by_signal(), Workers(engine, cores, apart=bool(minutes)) as workers:
        is_done = loop.evolve(
            loops, workers, beside=others, watch=progress, shard_size=shard_size, deadline=deadline
        )
    if not is_done and not progress.runs:
        raise ValueError(
            f"no run of {banks[0]['name']} ended within the job's {minutes} minutes: give its "
            "`seconds_per_run`, or more time with --set-resources evolve:runtime=MINUTES"
        )


def merge(banks: AsJson) -> None:
    facts = [_stored(planned, bank) for planned, bank, _ in _merged(banks)]
    engines = {engine for bank in facts for engine in bank["engines"]}
    _announce(facts, f"evolved ({', '.join(sorted(engines))})")


def unarchive(banks: AsJson, source: dict[str, Any]) -> None:
    kept, plan = Archive(Path(source["folder"])), map(PlannedBank.from_json, banks)
    facts = [_stored(planned, kept.checked_bank(planned)) for planned in plan]
    check: Counter[str] = Counter()
    for bank in facts:
        check.update(bank["archive_check"])
    origin = "taken from the archive. Evolved again and identical: {identical:,} of {replayed:,}"
    if check["deap_replayed"]:
        origin += ", and {deap_identical} of {deap_replayed} on DEAP"
    _announce(facts, origin.format_map(check))


def archive(banks: AsJson) -> None:
    merged = ((planned.name, bank, seconds) for planned, bank, seconds in _merged(banks))
    write_archive(merged, layout.RESULTS / "archive")


def shards_of(bank: PlannedBank, first: int = 0) -> Shards:
    return Shards(bank.experiment, layout.SHARDS / bank.experiment.key, first)


def _merged(banks: AsJson) -> Iterator[tuple[PlannedBank, Bank, float]]:
    """Each bank with its plan and its CPU seconds. The last is followed by a check of them all."""
    plan, metadata = list(map(PlannedBank.from_json, banks)), []
    for group in in_step(plan):
        stored = [shards_of(planned) for planned in group]
        merged = loop.RunLoop(stored, group[0].rule).banks()
        for planned, shards, bank in zip(group, stored, merged, strict=True):
            metadata.append(bank.metadata)
            yield planned, bank, shards.cpu_seconds(bank.runs)
    check_one_version(metadata, [name for planned in plan for name in planned.experiment.harmless])


def _stored(planned: PlannedBank, bank: Bank) -> dict[str, Any]:
    """Write the bank, and return the facts about it. Its rows need not stay in memory."""
    cell = planned.cell
    write_bank(bank.noting(cell=cell) if cell else bank, layout.bank_path(planned.name))
    name = cell["grid"] if cell else planned.name
    return bank.metadata | {"name": name, "successes": bank.successes, "runs": bank.runs}


def _announce(banks: list[dict[str, Any]], origin: str) -> None:
    successes, runs = (sum(bank[key] for bank in banks) for key in ("successes", "runs"))
    outcome = f"{successes:,} of {runs:,} runs succeeded"
    if len(banks) > 1:
        outcome = f"{runs:,} runs in {len(banks):,} cells"
    log.info(f"{banks[0]['name']}: {outcome}; {origin}")


class _Progress:
    """Counts the runs that pass through it, and reports them now and then."""

    def __init__(self) -> None:
        self.runs, self._reported = 0, monotonic()

    def __call__(self, gap: range) -> Iterator[int]:
        for run in gap:
            yield run
            self.runs += 1
            if monotonic() - self._reported > PROGRESS_SECONDS:
                log.info(f"this job has made {self.runs:,} runs")
                self._reported = monotonic()
