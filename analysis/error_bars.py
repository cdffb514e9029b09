"""Intervals of the mean ± z standard errors, and what their overlap shows, for normal data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri, stdtr

from analysis.exact_grids import ALPHA
from success_rates.stats.intervals import Floats, critical_z

OLSONS_Z = 1.96
OLSONS_RUNS = 30  # the fewest that his post asks for
Z_TEST_POWER = 0.8


def false_alarms(z: float, ratios: ArrayLike = 1) -> Floats:
    """How often the intervals of equal means separate, at these `ratios` of the standard errors."""
    return 2 * ndtr(-z * np.add(1, ratios) / np.hypot(1, ratios))


def rules_of_thumb(
    z: float = OLSONS_Z, runs: Sequence[int] = (5, 10, OLSONS_RUNS, 100)
) -> pd.DataFrame:
    """A row for each number of runs. Only `coverage` allows for an estimated standard error.

    `power` is how often two intervals separate where a z-test has `Z_TEST_POWER`. `wins` is how
    often a run of the better algorithm beats one of the other when the intervals just touch.
    """
    n = np.array(runs)
    touching = z * np.sqrt(2)  # the z statistic at which two equal intervals just touch
    return pd.DataFrame(
        {
            "coverage": 1 - 2 * stdtr(n - 1, -z),
            "false_alarms": false_alarms(z),
            "power": ndtr(critical_z(ALPHA) + ndtri(Z_TEST_POWER) - touching),
            "wins": ndtr(touching / np.sqrt(n)),
        },
        index=pd.Index(n, name="runs"),
    )
