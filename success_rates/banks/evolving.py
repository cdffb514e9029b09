"""Evolve runs into a bank."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from time import monotonic, process_time
from typing import Self

from gp_problems.catalogue import ENGINES
from success_rates.banks.columns import joined, table_of
from success_rates.banks.format import Bank
from success_rates.banks.provenance import evolved_here
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.record import Record
from success_rates.experiments.repeats import MOST_REPEATS, warn_if_unrepeatable
from success_rates.experiments.versions import check_inputs
from success_rates.experiments.workers import Workers

BATCH = 1000  # records are kept as Python objects, which are bulky, only this many at a time
MOST_CORES = 1024

# Passes the run numbers through, and can show progress as it does so.
Watch = Callable[[range], Iterable[int]]


class Evolver:
    """Evolves the runs of one experiment. Use it in a `with` block, which ends its processes.

    A user's function always runs in other processes, where it cannot change this one's folder or
    end it, and where the hash seed is fixed.
    """

    def __init__(self, experiment: Experiment, engine: str = "compiled", cores: int = 1) -> None:
        if engine not in ENGINES:
            raise ValueError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
        if not 1 <= cores <= MOST_CORES:
            raise ValueError(f"the cores must number from 1 to {MOST_CORES:,}, not {cores}")
        self._experiment, self._engine = experiment, engine
        self._in_this_process = cores == 1 and not experiment.is_own_function
        self._workers = Workers(experiment, engine, cores)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._workers.close()

    @property
    def cpu_seconds(self) -> float:
        """A clock that includes the other processes' runs."""
        return process_time() + self._workers.cpu_seconds

    def evolve(self, runs: Sequence[int], watched: Iterable[int] | None = None) -> Bank:
        """The runs with these numbers. `watched` has the same numbers, and is read as they end."""
        experiment = self._experiment
        numbers = runs if watched is None else watched
        rows = (
            {"run": run, **record.by_column()}
            for run, record in zip(numbers, self._records(runs), strict=True)
        )
        tables = []
        while batch := list(islice(rows, BATCH)):
            tables.append(table_of(batch, experiment.history))
        made_by = experiment.problem if experiment.is_own_function else self._engine
        table = joined(tables or [table_of([], experiment.history)])
        return Bank(table, experiment.identity | evolved_here(made_by))

    @cached_property
    def _runner(self) -> Callable[[int], Record]:
        return self._experiment.runner(self._engine)

    def _records(self, runs: Sequence[int]) -> Iterator[Record]:
        if self._in_this_process:
            return map(self._runner, runs)
        if self._experiment.is_own_function:
            return self._checked_records(runs)
        return self._workers.records(runs)

    def _checked_records(self, runs: Sequence[int]) -> Iterator[Record]:
        experiment = self._experiment
        versioned = experiment.problem, str(experiment.protocol), experiment.inputs
        check_inputs(*versioned)
        latest: deque[tuple[int, Record]] = deque(maxlen=MOST_REPEATS)
        started = monotonic()
        for run, record in zip(runs, self._workers.records(runs), strict=True):
            latest.append((run, record))
            yield record
        check_inputs(*versioned)
        if 0 in runs:  # once for each experiment, however many shards it has
            seconds_per_run = (monotonic() - started) / len(runs)
            warn_if_unrepeatable(experiment, self._workers, dict(latest), seconds_per_run)


def evolve_runs(
    experiment: Experiment, runs: Iterable[int], engine: str = "compiled", cores: int = 1
) -> Bank:
    """Evolve the runs with the given numbers."""
    with Evolver(experiment, engine, cores) as evolver:
        return evolver.evolve(runs if isinstance(runs, Sequence) else list(runs))
