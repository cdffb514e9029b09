"""The coin tosses of the paper's Table 1."""

from collections.abc import Sequence

import pandas as pd

from success_rates.stats.coverage import at_least
from success_rates.stats.intervals import interval


def coin_experiments(heads: Sequence[int], tosses: Sequence[int]) -> pd.DataFrame:
    """Each experiment's rate, its Wilson interval, and the exact p-value for a fair coin."""
    frame = pd.DataFrame({"heads": heads, "tosses": tosses})
    lower, upper = interval(heads, tosses, "wilson")
    tails = [at_least(max(k, n - k), n, 0.5) for k, n in zip(heads, tosses, strict=True)]
    p_values = [min(1.0, 2 * float(tail)) for tail in tails]
    rate = frame["heads"] / frame["tosses"]
    return frame.assign(rate=rate, lower=lower, upper=upper, p_value=p_values)
