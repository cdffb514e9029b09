"""The file format of banks and shards, described in docs/banks.md."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from success_rates.banks.columns import FURTHER_KINDS, further_columns, schema_of
from success_rates.banks.files import replacing

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 4  # each format has only added to the one before, so one reader opens them all
METADATA_KEY = b"success_rates"
IDENTITY_KEYS = (
    *("experiment", "seed", "problem", "settings", "protocol", "history"),
    *("shared_seeds", "programs", "command"),  # only where they apply
)
_FILE_KEYS = ("format_version", "first_run", "runs", "checksum")
_KINDS: dict[str, Any] = {
    **{"experiment": str, "seed": int, "problem": str, "settings": dict, "protocol": int | str},
    **{"history": bool, "first_run": int, "runs": int, "checksum": str},
}
_UNREADABLE = (OSError, ValueError, pa.ArrowException)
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
    def numbers(self) -> range:
        """The numbers of the runs."""
        first = self.table["run"][0].as_py()
        return range(first, first + self.runs)

    @property
    def successes(self) -> int:
        return int(self.labels.sum())

    @property
    def rate(self) -> float:
        return self.successes / self.runs

    @property
    def identity(self) -> dict[str, Any]:
        """All that decides the record of a run, apart from the run's number."""
        return {key: self.metadata[key] for key in IDENTITY_KEYS if key in self.metadata}

    @property
    def provenance(self) -> dict[str, Any]:
        """The rest of the metadata: where, and with what, the runs were made."""
        known = IDENTITY_KEYS + _FILE_KEYS
        return {key: value for key, value in self.metadata.items() if key not in known}

    def noting(self, **facts: Any) -> "Bank":
        """The same runs, with `facts` added to the metadata."""
        return Bank(self.table, self.metadata | facts)


def write_bank(bank: Bank, path: Path) -> None:
    metadata = bank.metadata | {
        "format_version": FORMAT_VERSION,
        "first_run": bank.numbers.start,
        "runs": bank.runs,
        "checksum": checksum(bank.table),
    }
    # In one piece, so that the bytes do not show where the shards were joined.
    table = bank.table.combine_chunks()
    table = table.replace_schema_metadata({METADATA_KEY: json.dumps(metadata, sort_keys=True)})
    with replacing(path) as file:
        pq.write_table(table, file, compression="zstd", write_page_checksum=True)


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
    if not Path(path).is_file():
        raise BankError(f"{path} is not a file: {remedy}")
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            table, (stored, spare) = file.read(), _metadata_copies(file)
        if stored is None:
            raise ValueError("it lacks the metadata of a bank")
        if stored != spare:
            raise ValueError("its two copies of the metadata differ")
        metadata = json.loads(stored)
        version = metadata["format_version"]
        table.validate(full=True)
    except (*_UNREADABLE, KeyError, TypeError) as error:
        cause = " ".join(str(error).split())
        raise BankError(f"{path} is truncated or unreadable ({cause}): {remedy}") from error
    if version not in range(1, FORMAT_VERSION + 1):
        known = f"this release reads formats up to {FORMAT_VERSION}"
        raise BankError(f"{path} has format {version}, and {known}: upgrade success-rates")
    if fault := _fault(table, metadata):
        raise BankError(f"{path} {fault}: {remedy}")
    # Arrow compares schemas without the name of a list's items, so that is restored, not checked.
    further = [table.field(name) for name in further_columns(table)]
    return Bank(table.cast(pa.schema([*schema_of(metadata["history"]), *further])), metadata)


def peek_metadata(path: Path) -> dict[str, Any] | None:
    """A file's metadata, unverified. None if it takes `read_bank` to say what is wrong."""
    try:
        return json.loads(pq.read_metadata(path).metadata[METADATA_KEY])
    except (*_UNREADABLE, KeyError, TypeError):
        return None


def is_bank(path: str | Path) -> bool:
    """Whether a Parquet file is one for `read_bank`, judging by its footer alone.

    A file whose footer is lost counts as a bank, since no other reader could open it either.
    """
    try:
        with pq.ParquetFile(path) as file:
            if any(_metadata_copies(file)):
                return True
    except _UNREADABLE:
        return True
    # A flipped bit can make Parquet pass over all the metadata, whose bytes are still there.
    with Path(path).open("rb") as raw:
        raw.seek(-8, os.SEEK_END)
        raw.seek(-8 - int.from_bytes(raw.read(4), "little"), os.SEEK_END)
        footer = raw.read()
    return METADATA_KEY in footer and b'"first_run": ' in footer


def read_expected(path: Path, identity: dict[str, Any], runs: range, remedy: str) -> Bank:
    """Open a file that must hold exactly these `runs` of the experiment with this `identity`."""
    bank = read_bank(path, remedy=remedy)
    for key in IDENTITY_KEYS:
        if bank.metadata.get(key) != identity.get(key):
            found = f"{key} is {bank.metadata.get(key)}, not {identity.get(key)}"
            raise BankError(f"{path} is from other settings ({found}): {remedy}")
    if (bank.metadata["first_run"], bank.runs) != (runs.start, len(runs)):
        raise BankError(f"{path} does not hold runs {runs[0]} to {runs[-1]}: {remedy}")
    return bank


def _metadata_copies(file: pq.ParquetFile) -> list[bytes | None]:
    """Parquet has no checksum for metadata, but holds ours twice: in Arrow's schema as well."""
    places = file.metadata.metadata, file.schema_arrow.metadata
    return [(pairs or {}).get(METADATA_KEY) for pairs in places]


def _fault(table: pa.Table, metadata: dict[str, Any]) -> str | None:
    for key, kind in _KINDS.items():
        if not isinstance(metadata.get(key), kind):
            return f"is damaged (its metadata lacks a valid {key!r})"
    fixed = list(schema_of(metadata["history"]))
    further = list(table.schema)[len(fixed) :]
    has_known_kinds = all(column.type in FURTHER_KINDS for column in further)
    if list(table.schema)[: len(fixed)] != fixed or not has_known_kinds:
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
    further = further_columns(table)
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name in further:
            digest.update(json.dumps([name, str(column.type)]).encode())
        if pa.types.is_string(column.type):
            digest.update(json.dumps(column.to_pylist()).encode())
            continue
        parts = [column]
        while pa.types.is_list(parts[-1].type):
            parts[-1:] = pc.list_value_length(parts[-1]), pc.list_flatten(parts[-1])
        for part in parts:
            numbers = part.cast(pa.float64(), safe=False).fill_null(0)
            digest.update(part.is_null().to_numpy().tobytes())
            digest.update(numbers.to_numpy().astype("<f8").tobytes())
    return digest.hexdigest()
