"""Shards: the pieces in which a bank is evolved, each kept for good once it is finished."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from success_rates.banks.evolving import Evolver, Watch
from success_rates.banks.format import Bank, BankError, read_expected, write_bank
from success_rates.banks.joining import join, noting_rule
from success_rates.experiments.experiment import Experiment
from success_rates.stats.stopping import StoppingRule

REMEDY = "delete it and run the command again to evolve it anew"
_FILE_NAME = re.compile(r"(0|[1-9][0-9]*)-(0|[1-9][0-9]*)\.parquet")


class _Needed(NamedTuple):
    """The runs that a stopping rule is known to need, and those of them that no shard holds."""

    runs: int
    missing: list[range]


@dataclass(frozen=True)
class Shards:
    """The shards of one experiment, in a folder named after all that decides their runs."""

    experiment: Experiment
    root: Path

    @property
    def folder(self) -> Path:
        return self.root / self.experiment.key

    def path(self, shard: range) -> Path:
        return self.folder / f"{shard[0]}-{shard[-1]}.parquet"

    def cover(self, runs: int) -> tuple[list[range], list[range]]:
        """The finished shards to take the first `runs` runs from, and the gaps between them.

        Shards of any size will do, and they may overlap or reach past the last run.
        """
        names = filter(None, (_FILE_NAME.fullmatch(path.name) for path in self.folder.glob("*")))
        stored = (range(int(name[1]), int(name[2]) + 1) for name in names)
        finished, gaps, reached = [], [], 0
        for shard in sorted(filter(None, stored), key=lambda shard: (shard.start, -shard.stop)):
            if reached >= runs or shard.start >= runs:
                break
            if shard.stop > reached:
                if shard.start > reached:
                    gaps.append(range(reached, shard.start))
                finished.append(shard)
                reached = shard.stop
        if reached < runs:
            gaps.append(range(reached, runs))
        return finished, gaps

    def evolve(self, shard: range, engine: str, watch: Watch = iter, cores: int = 1) -> None:
        """Evolve and store a shard, unless an earlier attempt has."""
        with Evolver(self.experiment, engine, cores) as evolver:
            self._store(shard, evolver, watch)

    def merge(self, runs: int) -> Bank:
        """The first `runs` runs. Nothing in the result depends on how they were sharded."""
        return join(list(self._read(runs).values()), runs)

    def stopped_at(self, rule: StoppingRule) -> int | None:
        """The runs at which `rule` ends the experiment, or None while some are missing."""
        needed = next(self._needs(rule))
        return None if needed.missing else needed.runs

    def evolve_until(
        self, rule: StoppingRule, engine: str, shard_size: int, cores: int = 1, watch: Watch = iter
    ) -> None:
        """Evolve the missing runs that `rule` asks for, and not one more."""
        with Evolver(self.experiment, engine, cores) as evolver:
            for needed in self._needs(rule):
                for shard in (shard for gap in needed.missing for shard in split(gap, shard_size)):
                    self._store(shard, evolver, watch)

    def merge_until(self, rule: StoppingRule) -> Bank:
        """The runs up to where `rule` stops, with the rule in the metadata."""
        return noting_rule(self.merge(next(self._needs(rule)).runs), rule)

    def cpu_seconds(self, runs: int) -> float:
        """What the shards behind the first `runs` runs took to evolve."""
        return sum(part.provenance["cpu_seconds"] for part in self._read(runs).values())

    def _store(self, shard: range, evolver: Evolver, watch: Watch) -> None:
        if not self.path(shard).exists():
            started = evolver.cpu_seconds
            bank = evolver.evolve(shard, watch(shard))
            seconds = round(evolver.cpu_seconds - started, 3)
            write_bank(bank.noting(cpu_seconds=seconds), self.path(shard))

    def _needs(self, rule: StoppingRule) -> Iterator[_Needed]:
        """What `rule` needs next, until nothing is missing. Each shard is read once."""
        labels = np.zeros(0, bool)
        while (runs := rule.earliest_stop(labels)) > len(labels):
            finished, gaps = self.cover(runs)
            if gaps:
                yield _Needed(runs, gaps)
                continue
            for shard in finished:
                if shard.stop > len(labels):
                    later = self._open(shard).labels[len(labels) - shard.start :]
                    labels = np.concatenate([labels, later])
        yield _Needed(runs, [])

    def _open(self, shard: range) -> Bank:
        return read_expected(self.path(shard), self.experiment.identity, shard, REMEDY)

    def _read(self, runs: int) -> dict[range, Bank]:
        finished, gaps = self.cover(runs)
        faults = [
            f"{self.folder} lacks runs {gap[0]} to {gap[-1]}: run the command again to evolve them"
            for gap in gaps
        ]
        parts = {}
        for shard in finished:
            try:
                parts[shard] = self._open(shard)
            except BankError as error:
                faults.append(str(error))
        if faults:
            raise BankError("\n".join(faults))
        return parts


def split(gap: range, size: int) -> list[range]:
    """Cut at the multiples of `size`, so that an interrupted run resumes with the same shards."""
    cuts = range((gap.start // size + 1) * size, gap.stop, size)
    return [range(start, stop) for start, stop in pairwise([gap.start, *cuts, gap.stop])]
