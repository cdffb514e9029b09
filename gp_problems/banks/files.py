"""The file format of banks and shards, described in docs/banks.md."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gp_problems.experiment import Experiment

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


class BankError(ValueError):
    """Stored runs that cannot be used. The message names the file and the remedy."""


@dataclass(frozen=True)
class Runs:
    """Consecutive runs of an experiment, and a note of how they were made."""

    experiment: Experiment
    table: pa.Table
    provenance: dict[str, Any]

    @property
    def successes(self) -> int:
        return pc.sum(self.table["success"]).as_py()


def schema_of(experiment: Experiment) -> pa.Schema:
    return pa.schema(COLUMNS | HISTORY_COLUMN if experiment.history else COLUMNS)


def write_runs(runs: Runs, path: Path) -> None:
    metadata = {
        "format_version": FORMAT_VERSION,
        **runs.experiment.identity,
        "first_run": runs.table["run"][0].as_py(),
        "runs": runs.table.num_rows,
        "checksum": checksum(runs.table),
        **runs.provenance,
    }
    # In one piece, so that the bytes do not show where the shards were joined.
    table = runs.table.combine_chunks()
    table = table.replace_schema_metadata({METADATA_KEY: json.dumps(metadata, sort_keys=True)})
    with replacing(path) as file:
        pq.write_table(table, file, compression="zstd", write_page_checksum=True)


def write_csv(runs: Runs, path: Path) -> None:
    """The rows alone, for other programs. A CSV file has no room for the metadata."""
    rows = runs.table.to_pandas(integer_object_nulls=True)
    with replacing(path) as file:
        rows.to_csv(file, index=False, lineterminator="\n")


def check_writable(path: Path) -> None:
    """Fail now, and not after hours of evolving."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(f"cannot write {path}: its folder is read-only")


def read_runs(path: Path, experiment: Experiment, expected: range, remedy: str) -> Runs:
    """Read a file that must hold exactly the `expected` runs of `experiment`, unaltered."""
    try:
        table = pq.ParquetFile(path, page_checksum_verification=True).read()
        metadata = json.loads(table.schema.metadata[METADATA_KEY])
        version = metadata.pop("format_version")
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise BankError(f"{path} is truncated or unreadable ({error}): {remedy}") from error
    if version != FORMAT_VERSION:
        raise BankError(
            f"{path} has format {version}, and this release reads format {FORMAT_VERSION}: "
            "upgrade success-rates"
        )
    if fault := _fault(table, metadata, experiment, expected):
        raise BankError(f"{path} {fault}: {remedy}")
    derived = {*experiment.identity, "first_run", "runs", "checksum"}
    provenance = {key: value for key, value in metadata.items() if key not in derived}
    return Runs(experiment, table.replace_schema_metadata(), provenance)


def _fault(
    table: pa.Table, metadata: dict[str, Any], experiment: Experiment, expected: range
) -> str | None:
    for key, value in experiment.identity.items():
        if metadata.get(key) != value:
            return f"is from other settings ({key} is {metadata.get(key)}, not {value})"
    if not table.schema.equals(schema_of(experiment)):
        return "has been altered (its columns are not a bank's)"
    if not np.array_equal(table["run"].to_numpy(), np.arange(expected.start, expected.stop)):
        return f"does not hold runs {expected[0]} to {expected[-1]} once each and in order"
    if checksum(table) != metadata.get("checksum"):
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
