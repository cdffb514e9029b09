"""Shards: the pieces in which a bank is evolved, each kept for good once it is finished."""

import re
import sys
from collections.abc import Iterator
from copy import copy
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from success_rates.banks.changes import ChangedError
from success_rates.banks.columns import joined
from success_rates.banks.files import replacing
from success_rates.banks.format import Bank, BankError, peek_metadata, read_expected, write_bank
from success_rates.banks.provenance import combined
from success_rates.experiments.experiment import Experiment

REMEDY = "delete it and run the command again to evolve it anew"
UNREPEATABLE = "unrepeatable.txt"
_FILE_NAME = re.compile(r"(0|[1-9][0-9]*)-(0|[1-9][0-9]*)\.parquet")


class Shards:
    """The finished runs of one experiment, counted from run `first`. Each file is read once.

    Without a folder, they are kept in memory alone.
    """

    def __init__(self, experiment: Experiment, folder: Path | None, first: int = 0) -> None:
        self.experiment, self.folder, self.first = experiment, folder, first
        self._opened: dict[range, Bank] = {}

    def path(self, shard: range) -> Path:
        return Path(self.folder or "", f"{shard[0]}-{shard[-1]}.parquet")

    def on_disk(self) -> list[range]:
        files = self.folder.glob("*") if self.folder else ()
        names = filter(None, (_FILE_NAME.fullmatch(path.name) for path in files))
        return [shard for name in names if (shard := range(int(name[1]), int(name[2]) + 1))]

    def stored(self) -> list[range]:
        """All the finished shards, also those before `first`, in the order of their runs."""
        return sorted({*self.on_disk(), *self._opened}, key=lambda runs: (runs.start, -runs.stop))

    def stored_metadata(self) -> Iterator[dict[str, Any]]:
        """That of all the finished shards, without reading their rows if that can be helped."""
        for shard in self.stored():
            footer = None if shard in self._opened else peek_metadata(self.path(shard))
            yield footer or self.read(shard).metadata

    def read(self, shard: range) -> Bank:
        if shard not in self._opened:
            self.include(read_expected(self.path(shard), self.experiment.identity, shard, REMEDY))
        return self._opened[shard]

    def store(self, shard: Bank) -> None:
        if self.folder and not self.path(shard.numbers).exists():
            write_bank(shard, self.path(shard.numbers))
        self.include(shard)

    def include(self, bank: Bank) -> None:
        """Count runs as finished that are kept elsewhere."""
        self._opened[bank.numbers] = bank

    def cover(self, runs: int) -> tuple[list[range], list[range]]:
        """The finished shards to take the first `runs` runs from, and the gaps between them.

        Shards of any size will do, and they may overlap or reach past the last run.
        """
        finished, gaps, reached, stop = [], [], self.first, self.first + runs
        for shard in self.stored():
            if reached >= stop or shard.start >= stop:
                break
            if shard.stop > reached:
                if shard.start > reached:
                    gaps.append(range(reached, shard.start))
                finished.append(shard)
                reached = shard.stop
        if reached < stop:
            gaps.append(range(reached, stop))
        return finished, gaps

    def opened(self, runs: int) -> dict[range, Bank]:
        """The finished shards of `cover`, verified. The error names every one that is damaged."""
        finished, faults = self.cover(runs)[0], []
        for shard in finished:
            try:
                self.read(shard)
            except BankError as error:
                faults.append(str(error))
        if faults:
            raise BankError("\n".join(faults))
        return {shard: self._opened[shard] for shard in finished}

    def labels(self, runs: int) -> NDArray[np.bool_]:
        return np.concatenate([np.zeros(0, bool), *(part.labels for part in self._parts(runs))])

    def merge(self, runs: int) -> Bank:
        """The first `runs` runs. Nothing in the result depends on how they were sharded."""
        parts = self._parts(runs)
        metadata = combined(self.experiment, [part.metadata for part in parts])
        return Bank(joined([part.table for part in parts]), metadata)

    def stretches(self) -> Iterator[Bank]:
        """All the finished runs, as a bank for each stretch of consecutive ones."""
        rest = copy(self)
        while later := [shard for shard in self.stored() if shard.stop > rest.first]:
            rest.first = max(rest.first, later[0].start)
            runs = rest.cover(sys.maxsize)[1][0].start - rest.first
            yield rest.merge(runs)
            rest.first += runs

    def mark_unrepeatable(self, refusal: str) -> None:
        """These runs are all stored, so without a mark the next command would just merge them."""
        if self.folder:
            with replacing(self.folder / UNREPEATABLE) as file:
                file.write(refusal.encode())

    def refuse_if_unrepeatable(self) -> None:
        if self.folder and self.experiment.repeatable and (self.folder / UNREPEATABLE).exists():
            refusal = (self.folder / UNREPEATABLE).read_text("utf-8")
            raise ChangedError(f"the runs in {self.folder} have failed their check: {refusal}")

    def cpu_seconds(self, runs: int) -> float:
        """What the shards behind the first `runs` runs took to evolve."""
        return sum(part.metadata["cpu_seconds"] for part in self._parts(runs))

    def _parts(self, runs: int) -> list[Bank]:
        """The shards, cut so that each of the first `runs` runs is in one of them."""
        if gaps := self.cover(runs)[1]:
            lacking = ", ".join(f"{gap[0]} to {gap[-1]}" for gap in gaps)
            raise BankError(
                f"{self.folder} lacks runs {lacking}: run the command again to evolve them"
            )
        parts, reached = [], self.first
        for shard, bank in self.opened(runs).items():
            rows = bank.table[reached - shard.start : self.first + runs - shard.start]
            parts.append(Bank(rows, bank.metadata))
            reached = shard.stop
        return parts


def split(gap: range, size: int) -> list[range]:
    """Cut at the multiples of `size`, so that an interrupted run resumes with the same shards."""
    cuts = range((gap.start // size + 1) * size, gap.stop, size)
    return [range(start, stop) for start, stop in pairwise([gap.start, *cuts, gap.stop])]
