"""The arguments and options that the statistics commands share."""

import re
from enum import StrEnum
from typing import Annotated

import typer

from success_rates.cli.output import Format
from success_rates.render.phrases import checked_alpha

MOST_RUNS = 100_000_000


class Method(StrEnum):
    MODIFIED_WILSON = "modified-wilson"
    WILSON = "wilson"
    WALD = "wald"
    AGRESTI_COULL = "agresti-coull"
    CLOPPER_PEARSON = "clopper-pearson"
    JEFFREYS = "jeffreys"


AlphaOption = Annotated[
    float, typer.Option("--alpha", callback=checked_alpha, help="1 minus the confidence level.")
]
MethodOption = Annotated[
    Method, typer.Option("--method", case_sensitive=False, help="The kind of interval.")
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]


def parse_counts(text: str) -> tuple[int, int]:
    """The successes and the runs in "K/N"."""
    match = re.fullmatch(r"\s*([0-9]{1,30})\s*/\s*([0-9]{1,30})\s*", text)
    if not match:
        raise ValueError(
            f"{text!r} is not successes/runs in whole numbers, such as 12/50: "
            "give the counts, not a rate, and leave out thousands separators"
        )
    successes, runs = map(int, match.groups())
    if not 1 <= runs <= MOST_RUNS:
        raise ValueError(f"{successes}/{runs}: the runs must number from 1 to {MOST_RUNS:,}")
    if successes > runs:
        raise ValueError(f"{successes}/{runs} has more successes than runs")
    return successes, runs
