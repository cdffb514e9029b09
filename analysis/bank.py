"""Read a bank: the stored outcomes of one experiment, a row for each run."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

NEWEST_FORMAT = 1


@dataclass(frozen=True)
class Bank:
    """The rows and the metadata of a bank file, both described in docs/banks.md."""

    records: pd.DataFrame
    metadata: dict[str, Any]

    @property
    def labels(self) -> NDArray[np.bool_]:
        """Whether each run succeeded, in the order of the runs."""
        return self.records["success"].to_numpy(dtype=bool)

    @property
    def runs(self) -> int:
        return len(self.records)

    @property
    def successes(self) -> int:
        return int(self.labels.sum())

    @property
    def rate(self) -> float:
        return self.successes / self.runs


def read_bank(path: str | Path) -> Bank:
    """Open a bank, or raise a ValueError that names the file and what is wrong with it."""
    try:
        table = pq.ParquetFile(path, page_checksum_verification=True).read()
    except (OSError, pa.ArrowException) as error:
        raise ValueError(f"{path} cannot be read as a bank: {error}") from error
    stored = (table.schema.metadata or {}).get(b"success_rates")
    if stored is None:
        raise ValueError(f"{path} is a Parquet file but not a bank: it has no bank metadata")
    metadata = json.loads(stored)
    if metadata["format_version"] > NEWEST_FORMAT:
        raise ValueError(
            f"{path} has bank format {metadata['format_version']}, and this release reads up to "
            f"{NEWEST_FORMAT}: upgrade success-rates"
        )
    if table.num_rows != metadata["runs"]:
        raise ValueError(f"{path} holds {table.num_rows} runs but declares {metadata['runs']}")
    return Bank(table.to_pandas(), metadata)
