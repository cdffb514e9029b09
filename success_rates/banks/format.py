"""The file format of banks and shards, described in docs/banks.md."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
MAX_RUNS = 10_000_000
METADATA_KEY = b"success_rates"
COLUMNS = {
    "run": pa.int64(),
    "success": pa.bool_(),
    "success_generation": pa.int64(),
    "best_fitness": pa.float64(),
    "mean_size": pa.float64(),
}
HISTORY_COLUMN = {"best_by_generation": pa.list_(pa.field("element", pa.float64()))}
IDENTITY_KEYS = ("experiment", "seed", "problem", "settings", "protocol", "history")
_FILE_KEYS = ("format_version", "first_run", "runs", "checksum")
REMEDY = "restore it from a copy, or evolve it again"


class BankError(ValueError):
    """Stored runs that cannot be used. The message names the file and the remedy."""


@dataclass(frozen=True)
class Bank:
    """Consecutive runs of one experiment: a row for each run, and what they are runs of.

    Attributes
    ----------
    table : pyarrow.Table
        The rows, as they are stored. `records` has them as a DataFrame.
    metadata : dict
        The experiment and how its runs were made. docs/banks.md lists the keys.
    """

    table: pa.Table
    metadata: dict[str, Any]

    @cached_property
    def records(self) -> "pd.DataFrame":
        return self.table.to_pandas()

    @property
    def labels(self) -> NDArray[np.bool_]:
        """Whether each run succeeded, in the order of the runs."""
        return self.table["success"].to_numpy()

    @property
    def runs(self) -> int:
        return self.table.num_rows

    @property
    def successes(self) -> int:
        return int(self.labels.sum())

    @property
    def rate(self) -> float:
        return self.successes / self.runs

    @property
    def identity(self) -> dict[str, Any]:
        """All that decides the record of a run, apart from the run's number."""
        return {key: self.metadata[key] for key in IDENTITY_KEYS}

    @property
    def provenance(self) -> dict[str, Any]:
        """The rest of the metadata: where, and with what, the runs were made."""
        known = IDENTITY_KEYS + _FILE_KEYS
        return {key: value for key, value in self.metadata.items() if key not in known}

    def noting(self, **facts: Any) -> "Bank":
        """The same runs, with `facts` added to the metadata."""
        return Bank(self.table, self.metadata | facts)


def schema_of(history: bool) -> pa.Schema:
    return pa.schema(COLUMNS | HISTORY_COLUMN if history else COLUMNS)


def write_bank(bank: Bank, path: Path) -> None:
    metadata = bank.metadata | {
        "format_version": FORMAT_VERSION,
        "first_run": bank.table["run"][0].as_py(),
        "runs": bank.runs,
        "checksum": checksum(bank.table),
    }
    # In one piece, so that the bytes do not show where the shards were joined.
    table = bank.table.combine_chunks()
    table = table.replace_schema_metadata({METADATA_KEY: json.dumps(metadata, sort_keys=True)})
    with replacing(path) as file:
        pq.write_table(table, file, compression="zstd", write_page_checksum=True)


def write_csv(bank: Bank, path: Path) -> None:
    """The rows alone, for other programs. A CSV file has no room for the metadata."""
    rows = bank.table.to_pandas(integer_object_nulls=True)
    with replacing(path) as file:
        rows.to_csv(file, index=False, lineterminator="\n")


def check_writable(path: Path) -> None:
    """Fail now, and not after hours of evolving."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(f"cannot write {path}: its folder is read-only")


def read_bank(path: str | Path, *, remedy: str = REMEDY) -> Bank:
    """Open a bank or a shard, and verify that it is as it was written.

    Parameters
    ----------
    path : str or Path
        A Parquet file that `run` or the workflow has written.

    Returns
    -------
    Bank
        `records` is a DataFrame with a row for each run, and `metadata` says what was run.

    Raises
    ------
    ValueError
        If the file is damaged, or is no bank. The message names the file and the remedy.

    Examples
    --------
    >>> bank = sr.read_bank("data/banks/ant.parquet")
    >>> bank.runs, bank.metadata["settings"]["population"]
    (100000, 500)
    """
    try:
        table = pq.ParquetFile(path, page_checksum_verification=True).read()
        metadata = json.loads(table.schema.metadata[METADATA_KEY])
        version = metadata["format_version"]
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise BankError(f"{path} is truncated or unreadable ({error}): {remedy}") from error
    if version != FORMAT_VERSION:
        raise BankError(
            f"{path} has format {version}, and this release reads format {FORMAT_VERSION}: "
            "upgrade success-rates"
        )
    if fault := _fault(table, metadata):
        raise BankError(f"{path} {fault}: {remedy}")
    return Bank(table.replace_schema_metadata(), metadata)


def read_expected(path: Path, identity: dict[str, Any], runs: range, remedy: str) -> Bank:
    """Open a file that must hold exactly these `runs` of the experiment with this `identity`."""
    bank = read_bank(path, remedy=remedy)
    for key, value in identity.items():
        if bank.metadata[key] != value:
            found = f"{key} is {bank.metadata[key]}, not {value}"
            raise BankError(f"{path} is from other settings ({found}): {remedy}")
    if (bank.metadata["first_run"], bank.runs) != (runs.start, len(runs)):
        raise BankError(f"{path} does not hold runs {runs[0]} to {runs[-1]}: {remedy}")
    return bank


def _fault(table: pa.Table, metadata: dict[str, Any]) -> str | None:
    if missing := [key for key in IDENTITY_KEYS + _FILE_KEYS if key not in metadata]:
        return f"is damaged (its metadata lacks {missing[0]!r})"
    if not table.schema.equals(schema_of(metadata["history"])):
        return "has been altered (its columns are not a bank's)"
    first, stop = metadata["first_run"], metadata["first_run"] + metadata["runs"]
    if table.num_rows != stop - first or (table["run"].to_numpy() != np.arange(first, stop)).any():
        return f"does not hold runs {first} to {stop - 1} once each and in order"
    if checksum(table) != metadata["checksum"]:
        return "has been altered (its checksum is wrong)"
    return None


def checksum(table: pa.Table) -> str:
    """SHA-256 of the values, which does not depend on how a Parquet writer encodes them."""
    digest = hashlib.sha256()
    for column in table.columns:
        is_list = pa.types.is_list(column.type)
        for part in (
            (pc.list_value_length(column), pc.list_flatten(column)) if is_list else [column]
        ):
            digest.update(part.is_null().to_numpy().tobytes())
            digest.update(part.cast(pa.float64()).fill_null(0).to_numpy().astype("<f8").tobytes())
    return digest.hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears at `path` whole or not at all, whatever happens to the process."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid.uuid4().hex}.unfinished")
    try:
        with unfinished.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        unfinished.unlink(missing_ok=True)
