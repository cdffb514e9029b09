"""What every reader returns: the runs that one file adds to one group."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from success_rates.stats.intervals import Floats

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Histories(NamedTuple):
    """The logged fitness of several runs, end to end. Run i has the next `lengths[i]` entries."""

    lengths: Integers
    generations: Integers
    fitness: Floats


class Spans(NamedTuple):
    """How much of each run was logged, by which a log that was cut short gives itself away."""

    first: Integers
    last: Integers
    rows: Integers
    last_line: Integers
    failed: Flags


@dataclass(kw_only=True)
class Batch:
    path: Path
    key: tuple[str | Path, ...]
    form: str  # how the file was understood, in words
    criterion: str  # completes "A run succeeds if ..."
    successes: int
    runs: int
    nan_lines: Integers = field(default_factory=lambda: np.empty(0, int))  # one per failed run
    run_ids: "pd.Series[str] | None" = None  # indexed by line
    success_generations: Floats | None = None
    last_generation: int = 0
    histories: Histories | None = None
    spans: Spans | None = None
    population: int | None = None
    warnings: list[str] = field(default_factory=list)


class Log(NamedTuple):
    """A row for each generation of each run, with the runs one after another and each in order."""

    starts: Integers  # each run's first row
    generations: Integers
    lines: Integers
    met: Flags
    fitness: Floats | None


def log_batch(log: Log, path: Path, key: tuple[str | Path, ...], form: str, when: str) -> Batch:
    """Judge the runs of a log. A run succeeds if it ever meets the condition `when`."""
    starts, generations, lines, met, fitness = log
    ends = np.append(starts[1:], met.size) - 1
    first_met = np.fmin.reduceat(np.where(met, generations, np.nan), starts)
    failed = np.isnan(first_met)
    batch = Batch(
        path=path,
        key=key,
        form=form,
        criterion=f"it ever has {when}, in any generation",
        successes=int((~failed).sum()),
        runs=starts.size,
        success_generations=first_met,
        last_generation=int(generations.max()),
        spans=Spans(generations[starts], generations[ends], ends - starts + 1, lines[ends], failed),
    )
    if fitness is not None:
        batch.histories = Histories(ends - starts + 1, generations, fitness)
        nan_line = np.fmin.reduceat(np.where(np.isnan(fitness), lines, np.nan), starts)
        batch.nan_lines = nan_line[failed & ~np.isnan(nan_line)].astype(int)
    return batch


def bad_line(path: Path, line: int, problem: str) -> ValueError:
    return ValueError(f"{path}, line {line}: {problem}")


def quoted(text: str) -> str:
    """A user's text for a message, cut to a length that leaves the message readable."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
