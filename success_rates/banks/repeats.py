"""Make stored runs again, and compare them with their records."""

import random
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple, TypeVar

import numpy as np

from success_rates.banks.columns import table_of
from success_rates.banks.format import Bank
from success_rates.banks.shards import Shards
from success_rates.experiments.workers import Workers

MOST_REPEATS = 100  # many, because a bare True or False often agrees by chance
SHARDS_SAMPLED = 8  # of each bank
_TIMING = re.compile(r"time|second|secs|elapsed|duration", re.IGNORECASE)

T = TypeVar("T")


class StoredRun(NamedTuple):
    shards: Shards
    shard: Bank
    number: int


def difference(bank: Bank, made: Mapping[str, Any]) -> str | None:
    """How a row differs from the bank's. Timings may, and so may all of a run that timed out."""
    (stored,) = bank.table.slice(bank.numbers.index(made["run"]), 1).to_pylist()
    (repeated,) = table_of([made], bank.metadata["history"]).to_pylist()
    if stored.get("timed_out") or repeated.get("timed_out"):
        return None
    for key in stored | repeated:
        before, now = stored.get(key), repeated.get(key)
        is_same = before == now or repr(before) == repr(now)  # as text, NaN equals NaN
        if not is_same and not _TIMING.search(key):
            return f"{key} was {reprlib.repr(before)}, and is now {reprlib.repr(now)}"
    return None


def repeat(
    growing: Sequence[Shards], others: Sequence[Shards], workers: Workers, seconds: float
) -> Iterator[tuple[StoredRun, str | None, float]]:
    """Repeat a run of each `growing` bank, and runs of all the banks for about `seconds`.

    Yields each run with its `difference` and the seconds that it took.
    """
    sample = _in_turn(map(_sample, [*growing, *_spread(others)]))
    chosen = list(islice(sample, len(growing) + MOST_REPEATS))
    unchecked = {run.shards for run in chosen}.intersection(growing)
    tasks = [(run.shards.experiment, [run.number]) for run in chosen]
    for place, finished in filter(None, workers.make(tasks)):
        run = chosen[place]
        yield run, difference(run.shard, finished.row), finished.seconds
        unchecked.discard(run.shards)
        if (seconds := seconds - finished.seconds) <= 0 and not unchecked:
            workers.close()
            return


def _sample(shards: Shards) -> Iterator[StoredRun]:
    """Runs from all over a bank.

    Successes and failures take turns, as a change in a rate near 0 or 1 may show in one kind only.
    """
    kinds = []
    for shard in map(shards.read, _spread(shards.stored())[:SHARDS_SAMPLED]):
        numbers, labels = shard.table["run"].to_numpy(), shard.labels
        if "timed_out" in shard.table.column_names:
            in_time = ~np.array(shard.table["timed_out"].to_pylist(), bool)
            numbers, labels = numbers[in_time], labels[in_time]
        for label in True, False:
            spread = _spread(numbers[labels == label].tolist())
            kinds.append([StoredRun(shards, shard, number) for number in spread])
    return _in_turn(kinds)


def _spread(items: Sequence[T]) -> list[T]:
    """The first, the last, and a random choice of the rest."""
    between = items[1:-1]
    ends = [items[0], items[-1]] if between else items
    return [*ends, *random.Random(0).sample(between, min(len(between), MOST_REPEATS))]


def _in_turn(sources: Iterable[Iterable[StoredRun]]) -> Iterator[StoredRun]:
    """A run from each, then another from each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*sources)))
