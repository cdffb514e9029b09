"""`success-rates compare`: the difference between two success rates."""

from typing import Annotated

import typer

from success_rates.cli.arguments import AlphaOption, FormatOption, parse_counts
from success_rates.cli.output import Format, show
from success_rates.render.markup import PrintedTable
from success_rates.render.phrases import confidence, level, precision
from success_rates.wording import limits, number, number_apart, p_value


def compare(
    first: Annotated[str, typer.Argument(metavar="K/N", help="The first variant's counts.")],
    second: Annotated[str, typer.Argument(metavar="K/N", help="The second variant's counts.")],
    margin: Annotated[
        float | None,
        typer.Option(metavar="M", help="Also say whether the rates are equivalent, within ± M."),
    ] = None,
    alpha: AlphaOption = 0.05,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Compare two success rates: the first minus the second, and Fisher's exact test.

    Example: success-rates compare 29/50 12/50

    Example: success-rates compare 410/1000 400/1000 --margin 0.06
    """
    from success_rates.stats import comparison

    (k1, n1), (k2, n2) = parse_counts(first), parse_counts(second)
    result = comparison.compare(k1, n1, k2, n2, alpha)
    difference, lower, upper, p = result
    spec = precision([upper - lower])
    marks = [0.0] if margin is None else [0, -margin, margin]  # no limit is rounded across these
    counts = [f"{k1}/{n1}", f"{k2}/{n2}"]
    note = _verdict(difference, lower, upper, alpha)
    equivalence = {}
    if margin is not None:
        equivalence = {"margin": margin, "equivalent": result.is_equivalent(margin)}
        if equivalence["equivalent"]:
            finding, place = "The rates are", "wholly inside"
        elif lower > margin or upper < -margin:
            finding, place = "The rates are not", "wholly outside"
        else:
            finding, place = "These runs do not settle whether the rates are", "only partly inside"
        note = (
            f"{finding} equivalent within ±{100 * margin:.12g} percentage points: the "
            f"{confidence(alpha)} interval lies {place} that. {note}"
        )
    table = PrintedTable(
        ["First", "Second", "Difference", f"{confidence(alpha)} interval", "Fisher's p"],
        [
            [
                *counts,
                number(difference, spec),
                limits(lower, upper, spec, *marks),
                p_value(p, alpha),
            ]
        ],
        text_columns=0,
        note=note,
    )
    sides = {"first_successes": k1, "first_runs": n1, "second_successes": k2, "second_runs": n2}
    show({**sides, **result._asdict(), "alpha": alpha, **equivalence}, table, output_format)


def _verdict(difference: float, lower: float, upper: float, alpha: float) -> str:
    """What a comparison shows and, when it is not significant, what it leaves open."""
    spec = f".{int(precision([upper - lower])[1:-1]) - 2}f"  # in percentage points
    size, below, above = (number_apart(100 * abs(x), spec, 0) for x in (difference, lower, upper))
    if lower > 0 or upper < 0:
        side = "higher" if difference > 0 else "lower"
        return (
            f"The first success rate is {side} than the second, by an estimated "
            f"{size} percentage points; this is significant at {level(alpha)}."
        )
    return (
        f"The difference is not significant at {level(alpha)}. That does not show that the "
        f"rates are equal: the first could be anywhere from {below} percentage points "
        f"lower to {above} higher."
    )
