"""The jobs that make banks."""

import logging
from collections.abc import Iterator
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from success_rates.banks import archive
from success_rates.banks.format import Bank, write_bank
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment
from success_rates.workflow import layout
from success_rates.workflow.config import searching

log = logging.getLogger("success_rates")
PROGRESS_SECONDS = 10
LATENCY_SECONDS = 60


def evolve(
    experiment: dict[str, Any], first: int, last: int, engine: str, module_folders: list[str]
) -> None:
    shards, shard = _shards(experiment), range(first, last + 1)
    with searching(module_folders):
        shards.evolve(shard, engine, watch=_with_progress)
    log.debug("wrote %s", shards.path(shard))


def merge(experiment: dict[str, Any], runs: int) -> None:
    shards = _shards(experiment)
    # Snakemake has waited for the receipts, but a shared file system can show the shards later.
    deadline = monotonic() + LATENCY_SECONDS
    while shards.cover(runs)[1] and monotonic() < deadline:
        sleep(1)
    bank = shards.merge(runs)
    _store(bank, f"evolved ({', '.join(bank.provenance['engines'])})")


def unarchive(experiment: dict[str, Any], runs: int, source: dict[str, str]) -> None:
    bank = archive.checked_bank(Experiment(**experiment), runs, Path(source["folder"]))
    check = bank.provenance["archive_check"]
    _store(
        bank,
        "taken from the archive. Evolved again and identical: "
        f"{check['identical']:,} of {check['replayed']:,} runs on the compiled engine, "
        f"{check['deap_identical']} of {check['deap_replayed']} on DEAP",
    )


def write_archive(orders: list[dict[str, Any]]) -> None:
    banks = {o["experiment"]["name"]: (_shards(o["experiment"]), o["runs"]) for o in orders}
    archive.write_archive(banks, layout.RESULTS / "archive")


def _shards(experiment: dict[str, Any]) -> Shards:
    return Shards(Experiment(**experiment), layout.SHARDS)


def _store(bank: Bank, origin: str) -> None:
    name = bank.metadata["experiment"]
    write_bank(bank, layout.bank_path(name))
    log.info(f"{name}: {bank.successes:,} of {bank.table.num_rows:,} runs succeeded; {origin}")


def _with_progress(shard: range) -> Iterator[int]:
    reported = monotonic()
    log.debug("evolving runs %d to %d", shard[0], shard[-1])
    for done, run in enumerate(shard):
        if monotonic() - reported > PROGRESS_SECONDS:
            log.debug("%d of %d runs done", done, len(shard))
            reported = monotonic()
        yield run
