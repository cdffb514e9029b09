"""Turn runs, as they finish, into shards or a bank."""

import math
from collections.abc import Iterable
from itertools import pairwise
from time import monotonic
from typing import Any, Self

import numpy as np
import pyarrow as pa

from success_rates.banks.columns import Kinds, joined, table_of
from success_rates.banks.format import Bank
from success_rates.banks.provenance import evolved_here
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.worker import Finished
from success_rates.experiments.workers import Workers

SHARD_SECONDS = 30  # the most finished work that killing the process can lose
BATCH = 1000  # rows are kept as Python objects, which are bulky, only this many at a time
CHECKING_SHARE = 0.05  # of the time, at most, goes to checking the user's code and inputs


class ShardWriter:
    """Stores the runs of one gap, in whatever order they finish, and the rest when its `with` ends.

    A shard is stored after `size` runs, or without a size after SHARD_SECONDS. A run is stored only
    if the user's code and inputs were found unchanged after it had finished.
    """

    def __init__(self, shards: Shards, gap: range, engine: str, size: int | None) -> None:
        self._shards, self._engine, self._left = shards, engine, len(gap)
        self._size, self._seconds = size or math.inf, math.inf if size else SHARD_SECONDS
        self._kinds = Kinds()
        for earlier in shards.opened(gap.start - shards.first).values():
            self._kinds.check_table(earlier.table)
        self._start_shard()
        self._confirm()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._store()

    def add(self, finished: Finished) -> None:
        self._kinds.check_row(finished.row)
        self._rows.append(finished.row)
        self._cpu_seconds.append(finished.cpu_seconds)
        self._left -= 1
        if len(self._rows) >= BATCH:
            self._pack()
        if not self._left or len(self._cpu_seconds) >= self._size or monotonic() >= self._store_at:
            self._store()
        elif monotonic() >= self._confirm_at:
            self._confirm()

    def _start_shard(self) -> None:
        self._confirmed = 0  # of the runs below, which are in the order of finishing
        self._cpu_seconds: list[float] = []
        self._tables: list[pa.Table] = []
        self._rows: list[dict[str, Any]] = []  # those after the tables
        self._store_at = monotonic() + self._seconds

    def _pack(self) -> None:
        table = table_of(self._rows, self._shards.experiment.history)
        self._tables, self._rows = [*self._tables, table], []

    def _confirm(self) -> None:
        started = monotonic()
        self._shards.experiment.check_unchanged()
        self._confirmed = len(self._cpu_seconds)
        self._confirm_at = started + (monotonic() - started) / CHECKING_SHARE

    def _store(self) -> None:
        try:
            if self._confirmed < len(self._cpu_seconds):
                self._confirm()
        finally:
            if self._confirmed:
                self._pack()
                self._store_stretches(joined(self._tables)[: self._confirmed])
            self._start_shard()

    def _store_stretches(self, table: pa.Table) -> None:
        """A shard has consecutive runs, so one that is still being made cuts the table in two."""
        runs, places = np.unique(table["run"].to_numpy(), return_index=True)
        cuts = np.flatnonzero(np.diff(runs) > 1) + 1
        for start, stop in pairwise([0, *cuts, len(runs)]):
            rows = places[start:stop]
            seconds = round(sum(self._cpu_seconds[row] for row in rows), 3)
            shard = _bank(self._shards.experiment, table.take(rows), self._engine)
            self._shards.store(shard.noting(cpu_seconds=seconds))


def evolve_runs(
    experiment: Experiment, runs: Iterable[int], engine: str = "compiled", cores: int = 1
) -> Bank:
    """Some runs, in the order of their numbers, to compare with stored ones. Nothing is kept."""
    with Workers(engine, cores) as workers:
        rows = [
            finished.row for _, finished in filter(None, workers.make([(experiment, list(runs))]))
        ]
    return _bank(experiment, joined([table_of(rows, experiment.history)]).sort_by("run"), engine)


def _bank(experiment: Experiment, table: pa.Table, engine: str) -> Bank:
    made_by = experiment.problem if experiment.is_own_function else engine
    return Bank(table, experiment.identity | evolved_here(made_by))
