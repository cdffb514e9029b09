"""Shards: the pieces in which a bank is evolved, each kept for good once it is finished."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from time import process_time

import pyarrow as pa

from success_rates.banks import provenance
from success_rates.banks.evolving import evolve_runs
from success_rates.banks.format import Bank, BankError, read_expected, write_bank
from success_rates.experiments.experiment import Experiment

REMEDY = "delete it and run the command again to evolve it anew"
_FILE_NAME = re.compile(r"(0|[1-9][0-9]*)-(0|[1-9][0-9]*)\.parquet")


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

    def evolve(
        self, shard: range, engine: str, watch: Callable[[range], Iterable[int]] = iter
    ) -> None:
        """Evolve and store a shard, unless an earlier attempt has. `watch` can show progress."""
        if self.path(shard).exists():
            return
        started = process_time()
        bank = evolve_runs(self.experiment, watch(shard), engine)
        write_bank(bank.noting(cpu_seconds=round(process_time() - started, 3)), self.path(shard))

    def merge(self, runs: int) -> Bank:
        """The first `runs` runs. Nothing in the result depends on how they were sharded."""
        tables, reached = [], 0
        parts = self._read(runs)
        for shard, part in parts.items():
            tables.append(part.table.slice(reached - shard.start, min(shard.stop, runs) - reached))
            reached = shard.stop
        combined = provenance.combined([part.provenance for part in parts.values()])
        return Bank(pa.concat_tables(tables), self.experiment.identity | combined)

    def cpu_seconds(self, runs: int) -> float:
        """What the shards behind the first `runs` runs took to evolve."""
        return sum(part.provenance["cpu_seconds"] for part in self._read(runs).values())

    def _read(self, runs: int) -> dict[range, Bank]:
        finished, gaps = self.cover(runs)
        faults = [
            f"{self.folder} lacks runs {gap[0]} to {gap[-1]}: run the command again to evolve them"
            for gap in gaps
        ]
        parts = {}
        for shard in finished:
            try:
                parts[shard] = read_expected(
                    self.path(shard), self.experiment.identity, shard, REMEDY
                )
            except BankError as error:
                faults.append(str(error))
        if faults:
            raise BankError("\n".join(faults))
        return parts


def split(gap: range, size: int) -> list[range]:
    """Cut at the multiples of `size`, so that an interrupted run resumes with the same shards."""
    cuts = range((gap.start // size + 1) * size, gap.stop, size)
    return [range(start, stop) for start, stop in pairwise([gap.start, *cuts, gap.stop])]
