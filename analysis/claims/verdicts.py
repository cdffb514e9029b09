"""What a check returns."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from success_rates.wording import METHOD_NAMES, listing

# The sources say "close" and "similar" without a number. This is ours, for coverages.
ALIKE = 0.02


class Verdict(StrEnum):
    HOLDS = "holds"
    IN_PART = "holds in part"
    FAILS = "does not hold"
    UNDECIDED = "cannot tell"


class Finding(NamedTuple):
    verdict: Verdict
    evidence: str


def graded(cases: ArrayLike) -> Verdict:
    """For a claim about several cases: it holds in all of them, in some, or in none."""
    return Verdict.HOLDS if np.all(cases) else Verdict.IN_PART if np.any(cases) else Verdict.FAILS


def strict(cases: ArrayLike) -> Verdict:
    """For a claim of "always" or "every", which one exception refutes."""
    return Verdict.HOLDS if np.all(cases) else Verdict.FAILS


def by_method(values: "pd.Series[float]") -> str:
    return listing(
        f"{f'{value:.3f}' if value else 0} for {METHOD_NAMES[str(method)]}"
        for method, value in values.items()
    )
