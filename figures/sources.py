"""What a table, a figure or the report is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from figures.targets import TARGETS
from success_rates.banks.format import Bank


@dataclass(frozen=True)
class Sources:
    """The inputs that a target declares in `figures.targets`.

    `settings` has, for each of the paper's experiments, every setting in force and its `runs`.
    """

    seed: int
    results: Path
    printed_values: Path
    banks: Mapping[str, Bank] = field(default_factory=dict)
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def generator(self, purpose: str) -> np.random.Generator:
        """A random stream that depends on the master seed and `purpose`, and on nothing else."""
        return np.random.default_rng([self.seed, *purpose.encode()])

    def printed(self, table: str) -> pd.DataFrame:
        """The numbers that the paper prints in `table1`, `table3` or `table4`."""
        return pd.read_csv(self.printed_values / f"{table}.csv")

    def numbers(self, target: str) -> pd.DataFrame:
        """The CSV of a target that has already been written."""
        return pd.read_csv(self.results / TARGETS[target].files[0])
