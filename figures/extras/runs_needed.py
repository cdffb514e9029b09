"""How many runs pin a success rate down."""

from itertools import product

import pandas as pd

from figures.sources import Sources
from success_rates.render.markup import PrintedTable
from success_rates.stats.planning import runs_for_half_width

RATES = (0.05, 0.1, 0.25, 0.5)
HALF_WIDTHS = (0.1, 0.05, 0.02)


def make(sources: Sources) -> pd.DataFrame:
    rows = [
        {"rate": rate, "half_width": half_width, "runs": runs_for_half_width(half_width, rate)}
        for rate, half_width in product(RATES, HALF_WIDTHS)
    ]
    return pd.DataFrame(rows)


def layout(numbers: pd.DataFrame) -> PrintedTable:
    rows = [
        [
            "0.5, or unknown" if rate == 0.5 else f"{rate:g} or {1 - rate:g}",
            *(f"{runs:,}" for runs in numbers["runs"][numbers["rate"] == rate]),
        ]
        for rate in RATES
    ]
    return PrintedTable(
        ["Expected rate", *(f"±{half_width:g}" for half_width in HALF_WIDTHS)],
        rows,
        note="The fewest runs at which Wilson's 95% interval around that rate is so narrow.",
    )
