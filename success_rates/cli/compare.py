"""`success-rates compare`: the difference between two success rates."""

from typing import Annotated

import typer

from success_rates.cli.arguments import AlphaOption, FormatOption, parse_counts
from success_rates.cli.output import Format, show
from success_rates.render.markup import Grid
from success_rates.render.phrases import confidence, precision, verdict
from success_rates.wording import limits, number, p_value


def compare(
    first: Annotated[str, typer.Argument(metavar="K/N", help="The first variant's counts.")],
    second: Annotated[str, typer.Argument(metavar="K/N", help="The second variant's counts.")],
    alpha: AlphaOption = 0.05,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Compare two success rates: the first minus the second, and Fisher's exact test.

    Example: success-rates compare 29/50 12/50
    """
    from success_rates.stats import comparison

    (k1, n1), (k2, n2) = parse_counts(first), parse_counts(second)
    result = comparison.compare(k1, n1, k2, n2, alpha)
    difference, lower, upper, p = result
    spec = precision([upper - lower])
    counts = [f"{k1}/{n1}", f"{k2}/{n2}"]
    grid = Grid(
        ["First", "Second", "Difference", f"{confidence(alpha)} Newcombe interval", "Fisher's p"],
        [[*counts, number(difference, spec), limits(lower, upper, spec), p_value(p)]],
        text_columns=0,
        note=verdict(difference, lower, upper, comparison.is_significant(p, alpha), alpha),
    )
    sides = {"first_successes": k1, "first_runs": n1, "second_successes": k2, "second_runs": n2}
    show({**sides, **result._asdict(), "alpha": alpha}, grid, output_format)
