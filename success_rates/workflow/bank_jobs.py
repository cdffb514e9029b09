"""The jobs that make banks."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from success_rates.banks.archive import Archive, write_archive
from success_rates.banks.format import Bank, write_bank
from success_rates.banks.shards import Shards, split
from success_rates.experiments.orders import Order
from success_rates.workflow import layout
from success_rates.workflow.shard_plan import is_evolved

log = logging.getLogger("success_rates")
PROGRESS_SECONDS = 10
StoredOrder = dict[str, Any]


def evolve(
    orders: list[StoredOrder], shard: list[int] | None, shard_size: int, engine: str, cores: int
) -> None:
    """Evolve one shard, given as its start and stop, or else all that the orders still lack."""
    for order in map(Order.from_json, orders):
        shards, rule = _shards(order), order.stopping_rule
        log.debug("evolving into %s", shards.folder)
        if shard:
            shards.evolve(range(*shard), engine, _with_progress, cores)
        elif rule:
            shards.evolve_until(rule, engine, shard_size, cores, _with_progress)
        else:
            for gap in shards.cover(order.runs)[1]:
                for part in split(gap, shard_size):
                    shards.evolve(part, engine, _with_progress, cores)


def merge(orders: list[StoredOrder], latency: int) -> None:
    banks = [_stored(order, _merged(order, latency)) for order in map(Order.from_json, orders)]
    engines = {engine for bank in banks for engine in bank["engines"]}
    _announce(banks, f"evolved ({', '.join(sorted(engines))})")


def unarchive(orders: list[StoredOrder], source: dict[str, Any]) -> None:
    kept = Archive(Path(source["folder"]))
    banks = [_stored(order, kept.checked_bank(order)) for order in map(Order.from_json, orders)]
    check: Counter[str] = Counter()
    for bank in banks:
        check.update(bank["archive_check"])
    origin = "taken from the archive. Evolved again and identical: {identical:,} of {replayed:,}"
    if check["deap_replayed"]:
        origin += ", and {deap_identical} of {deap_replayed} on DEAP"
    _announce(banks, origin.format_map(check))


def archive(orders: list[StoredOrder], latency: int) -> None:
    def with_cost(order: Order) -> tuple[str, Bank, float]:
        bank = _merged(order, latency)
        return order.bank, bank, _shards(order).cpu_seconds(bank.runs)

    write_archive(map(with_cost, map(Order.from_json, orders)), layout.RESULTS / "archive")


def _shards(order: Order) -> Shards:
    return Shards(order.experiment, layout.SHARDS)


def _merged(order: Order, latency: int) -> Bank:
    shards, rule = _shards(order), order.stopping_rule
    # Snakemake has waited for the receipts, but a shared file system can show the shards later.
    deadline = monotonic() + latency
    while not is_evolved(order) and monotonic() < deadline:
        sleep(1)
    return shards.merge_until(rule) if rule else shards.merge(order.runs)


def _stored(order: Order, bank: Bank) -> dict[str, Any]:
    """Write the bank, and return the facts about it. Its rows need not stay in memory."""
    write_bank(bank.noting(cell=order.cell) if order.cell else bank, layout.bank_path(order.bank))
    name = order.cell["grid"] if order.cell else order.bank
    return bank.metadata | {"name": name, "successes": bank.successes, "runs": bank.runs}


def _announce(banks: list[dict[str, Any]], origin: str) -> None:
    successes, runs = (sum(bank[key] for bank in banks) for key in ("successes", "runs"))
    outcome = f"{successes:,} of {runs:,} runs succeeded"
    if len(banks) > 1:
        outcome = f"{runs:,} runs in {len(banks):,} cells"
    log.info(f"{banks[0]['name']}: {outcome}; {origin}")


def _with_progress(shard: range) -> Iterator[int]:
    reported = monotonic()
    log.debug("evolving runs %d to %d", shard[0], shard[-1])
    for done, run in enumerate(shard):
        if monotonic() - reported > PROGRESS_SECONDS:
            log.debug("%d of %d runs done", done, len(shard))
            reported = monotonic()
        yield run
