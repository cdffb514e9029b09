"""Turn runs, as they finish, into shards or a bank."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from time import monotonic
from typing import Self

from success_rates.banks.check import code_of
from success_rates.banks.columns import Kinds, joined, table_of
from success_rates.banks.format import Bank
from success_rates.banks.provenance import combined, evolved_here
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.worker import Finished
from success_rates.experiments.workers import Workers
from success_rates.interrupts import postponing_signals

SHARD_SECONDS = 30  # the most finished work that `kill -9` can lose
MOST_WAITING = 10_000  # runs that are not stored yet, since as Python objects they are bulky
CONFIRMING_SHARE = 0.05  # of the time, at most, goes to reading the user's code and inputs

Gap = tuple[Shards, range]


class ShardWriter:
    """Stores the runs of some gaps, in whatever order they finish, and the rest as its `with` ends.

    They are stored after SHARD_SECONDS, or once a gap has `size` of them. A run is stored only if
    the user's code and inputs were found unchanged after it had finished.
    """

    def __init__(self, gaps: Sequence[Gap], engine: str, size: int | None) -> None:
        self._gaps, self._engine, self._size = gaps, engine, size
        self._kinds: dict[Shards, Kinds] = defaultdict(Kinds)
        for shards, gap in gaps:
            for earlier in shards.opened(gap.start - shards.first).values():
                self._kinds[shards].check_table(earlier.table)
        self._waiting: list[tuple[int, Finished]] = []  # each with the place of its gap
        self._counts = [0] * len(gaps)  # of each gap's runs so far
        self._confirmed, self._confirm_at, self._store_at = 0, 0.0, math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._store()

    def add(self, place: int, finished: Finished) -> None:
        self._kinds[self._gaps[place][0]].check_row(finished.row)
        if not self._waiting:
            self._store_at = monotonic() + SHARD_SECONDS
        self._waiting.append((place, finished))
        self._counts[place] += 1
        is_full = self._size and self._counts[place] % self._size == 0
        if is_full or len(self._waiting) >= MOST_WAITING:
            self._store()

    def keep_time(self) -> None:
        """Call it often, also while no run arrives."""
        if monotonic() >= self._store_at:
            self._store()
        elif monotonic() >= self._confirm_at:
            self._confirm()

    def _confirm(self) -> None:
        started, places = monotonic(), {place for place, _ in self._waiting[self._confirmed :]}
        experiments = (self._gaps[place][0].experiment for place in places)
        for experiment in {code_of(experiment): experiment for experiment in experiments}.values():
            experiment.check_unchanged()
        self._confirmed = len(self._waiting)
        self._confirm_at = started + (monotonic() - started) / CONFIRMING_SHARE

    def _store(self) -> None:
        with postponing_signals():
            try:
                self._confirm()
            finally:
                confirmed = self._waiting[: self._confirmed]
                self._waiting, self._confirmed, self._store_at = [], 0, math.inf
                self._store_stretches(confirmed)

    def _store_stretches(self, runs: list[tuple[int, Finished]]) -> None:
        """A shard has consecutive runs, so one that is still being made cuts a gap's in two."""
        runs.sort(key=lambda run: (run[0], run[1].row["run"]))
        keyed = (((place, run.row["run"] - at), run) for at, (place, run) in enumerate(runs))
        for (place, _), stretch in groupby(keyed, lambda pair: pair[0]):
            shards, made = self._gaps[place][0], [run for _, run in stretch]
            seconds = round(sum(run.cpu_seconds for run in made), 3)
            shards.store(_bank(shards.experiment, made, self._engine).noting(cpu_seconds=seconds))


def evolve_runs(
    experiment: Experiment, runs: Iterable[int], engine: str = "compiled", cores: int = 1
) -> Bank:
    """Some runs, in the order of their numbers, to compare with stored ones. Nothing is kept."""
    with Workers(engine, cores) as workers:
        made = [finished for _, finished in filter(None, workers.make([(experiment, list(runs))]))]
    return _bank(experiment, sorted(made, key=lambda run: run.row["run"]), engine)


def _bank(experiment: Experiment, made: Sequence[Finished], engine: str) -> Bank:
    table = joined([table_of([run.row for run in made], experiment.history)])
    made_by = engine if experiment.is_built_in else experiment.problem
    loaded = {name: version for run in made for name, version in run.loaded.items()}
    return Bank(table, combined(experiment, [evolved_here(made_by, loaded)]))
