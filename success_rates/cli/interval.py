"""`success-rates interval`: one success rate, reported as the paper asks."""

from typing import Annotated

import typer

from success_rates.cli.arguments import (
    AlphaOption,
    FormatOption,
    Method,
    MethodOption,
    parse_counts,
)
from success_rates.cli.output import Format, show
from success_rates.render.markup import PrintedTable
from success_rates.render.phrases import confidence, method_name, precision
from success_rates.wording import limits, number


def interval(
    counts: Annotated[str, typer.Argument(metavar="K/N", help="K successes in N runs.")],
    method: MethodOption = Method.MODIFIED_WILSON,
    alpha: AlphaOption = 0.05,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Give a success rate with its confidence interval.

    Example: success-rates interval 12/50
    """
    from success_rates.stats import intervals

    successes, runs = parse_counts(counts)
    rate = successes / runs
    lower, upper = map(float, intervals.interval(successes, runs, method.value, alpha))
    spec = precision([upper - lower])
    table = PrintedTable(
        ["Successes", "Runs", "Rate", f"{confidence(alpha)} {method_name(method)} interval"],
        [[str(successes), str(runs), number(rate, spec), limits(lower, upper, spec)]],
        text_columns=0,
    )
    numbers = {"successes": successes, "runs": runs, "rate": rate, "lower": lower, "upper": upper}
    show({**numbers, "method": method.value, "alpha": alpha}, table, output_format)
