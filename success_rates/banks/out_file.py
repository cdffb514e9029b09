"""The file that `run` writes, and the shards that are kept beside it until it is whole."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from success_rates.banks.columns import joined
from success_rates.banks.files import behind_link, replacing
from success_rates.banks.format import Bank, BankError, checksum, read_bank, write_bank
from success_rates.banks.shards import UNREPEATABLE, Shards
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.versions import input_files
from success_rates.spreadsheet import as_csv

log = logging.getLogger("success_rates")


@contextmanager
def reserving(path: Path) -> Iterator[None]:
    """Check that a file can be written, now and not after hours, and keep other commands off it."""
    path = behind_link(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(f"cannot write {path}: its folder is read-only")
    lock = path.with_name(f".{path.name}.lock")
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise BankError(
            f"another command is writing {path}: wait for it to end, or write elsewhere"
        ) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # FileLock notices a file that goes while it is being locked
                lock.unlink()


class OutFile:
    """Make one while `reserving` its path."""

    def __init__(self, path: Path, experiment: Experiment, first: int) -> None:
        self._write = _write_csv if path.suffix.lower() == ".csv" else write_bank
        path = behind_link(path)
        if path.is_dir():
            raise IsADirectoryError(f"cannot write {path}: it is a folder")
        read = [*input_files(experiment.inputs).values(), *experiment.case_files.values()]
        if path.exists() and any(path.samefile(str(file)) for file in read):
            raise ValueError(f"{path} is an input of the runs: write the bank to another file")
        # Hidden, so that neither `summarize` nor the digest of an input folder takes it in.
        self.path, self._root = path, path.with_name(f".{path.name}.shards")
        self.shards = Shards(experiment, self._root / experiment.key.rpartition("-")[2], first)
        self.earlier: Bank | None = None  # what the file holds now, if it is of this experiment
        with suppress(BankError):
            if (bank := read_bank(path)).identity == experiment.identity:
                self.earlier = bank

    def go_on(self, engine: str | None) -> None:
        """Use the file's runs, unless they are asked of the other `engine`, to compare the two."""
        must_match = engine and self.shards.experiment.is_built_in
        if self.earlier and (not must_match or engine in self.earlier.metadata["engines"]):
            self.shards.include(self.earlier)
            log.warning(f"note: going on from the {self.earlier.runs:,} runs in {self.path}")

    def replace(self, bank: Bank) -> None:
        """Write the bank. A file that holds anything else is moved aside, and not overwritten."""
        new = self._root / "new"
        self._write(bank, new)
        if self.path.exists() and not self._is_contained(bank, new):
            names = (Path(f"{self.path}.{number}.old") for number in count(1))
            aside = self.path.rename(next(name for name in names if not os.path.lexists(name)))
            log.warning(f"note: the new {self.path} lacks what the old one held, now in {aside}")
        new.replace(self.path)
        self._remove_shards(bank.numbers)

    def mention_kept_runs(self) -> None:
        if kept := sum(map(len, self.shards.on_disk())):
            where = f"{kept:,} finished runs are kept in {self._root}"
            log.warning(f"note: {where}, for a later command to go on from")

    def _is_contained(self, bank: Bank, new: Path) -> bool:
        if (old := self.earlier) is None:  # as for a CSV file, which can only be told by its text
            with self.path.open("rb") as before, new.open("rb") as after:
                blocks = iter(lambda: before.read(2**20), b"")
                return all(block == after.read(len(block)) for block in blocks)
        start = max(0, old.numbers.start - bank.numbers.start)
        return checksum(joined([bank.table.slice(start, old.runs)])) == checksum(old.table)

    def _remove_shards(self, banked: range) -> None:
        for shard in self.shards.on_disk():
            if shard[0] in banked and shard[-1] in banked:
                self.shards.path(shard).unlink(missing_ok=True)
        if self.shards.folder and not self.shards.on_disk():
            (self.shards.folder / UNREPEATABLE).unlink(missing_ok=True)
        for folder in (*self._root.glob("*/"), self._root):
            for unfinished in folder.glob(".*.unfinished"):  # of a process that was killed
                unfinished.unlink()
            with suppress(OSError):
                folder.rmdir()
        if self._root.exists():
            log.warning(
                f"note: {self._root} keeps the runs of an unfinished command that are not in "
                f"{self.path}: repeat that command to go on from them, or delete the folder"
            )


def _write_csv(bank: Bank, path: Path) -> None:
    """The rows alone, for other programs. A CSV file has no room for the metadata."""
    with replacing(path) as file:
        for place, batch in enumerate(bank.table.to_batches(10_000)):
            text = as_csv(batch.to_pylist())
            file.write((text.partition("\n")[2] if place else text).encode())
