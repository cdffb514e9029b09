"""`success-rates plan`: how many runs to make."""

from functools import partial
from typing import Annotated

import typer

from success_rates.cli.arguments import AlphaOption, FormatOption
from success_rates.cli.output import Format, show
from success_rates.render.markup import PrintedTable
from success_rates.render.phrases import confidence, percent
from success_rates.spreadsheet import Row
from success_rates.wording import listing

TYPICAL_RATES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5)


def plan(
    half_width: Annotated[
        float | None, typer.Option(metavar="E", help="The precision wanted: the rate ± E.")
    ] = None,
    rate: Annotated[
        float | None,
        typer.Option(metavar="P", help="The rate that you expect.", show_default="0.5"),
    ] = None,
    sequential: Annotated[
        bool, typer.Option("--sequential", help="Plan to stop as soon as ± E is reached.")
    ] = False,
    runs: Annotated[
        int | None, typer.Option(min=1, help="With --sequential, the most runs to make.")
    ] = None,
    at_least: Annotated[
        int | None, typer.Option(min=1, help="With --sequential, the fewest runs to make.")
    ] = None,
    detect: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="P1 P2", help="Two true rates that `compare` should tell apart."),
    ] = None,
    power: Annotated[
        float | None,
        typer.Option(help="The chance that it does tell them apart.", show_default="0.8"),
    ] = None,
    alpha: AlphaOption = 0.05,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Find how many runs it takes to pin a rate down, or to tell two rates apart.

    Example: success-rates plan --half-width 0.1

    Example: success-rates plan --half-width 0.05 --sequential

    Example: success-rates plan --detect 0.3 0.5 --power 0.9
    """
    numbers: Row | list[Row]
    for option, limit in (("--runs", runs), ("--at-least", at_least)):
        if limit is not None and not sequential:
            raise ValueError(
                f"{option} limits a plan with --sequential: add that, or leave {option} out"
            )
    if half_width is not None and detect is None and power is None:
        if sequential:
            numbers, table = _for_stopping(half_width, rate, runs, at_least, alpha)
        else:
            numbers, table = _for_precision(half_width, 0.5 if rate is None else rate, alpha)
    elif detect is not None and half_width is None and rate is None and not sequential:
        numbers, table = _for_power(*detect, 0.8 if power is None else power, alpha)
    else:
        raise ValueError(
            "give either --half-width E [--rate P] [--sequential] or --detect P1 P2 [--power 0.8]"
        )
    show(numbers, table, output_format)


def _for_precision(half_width: float, rate: float, alpha: float) -> tuple[Row, PrintedTable]:
    from success_rates.stats.coverage import exact_coverage
    from success_rates.stats.planning import runs_for_half_width, wilson_half_width

    runs = runs_for_half_width(half_width, rate, alpha)
    reached = float(wilson_half_width(rate * runs, runs, alpha))
    coverage = float(exact_coverage(runs, rate, alpha=alpha))
    caveat = (
        "No other observed rate gives a wider one."
        if rate == 0.5
        else f"It widens as the observed rate nears 0.5, up to "
        f"±{wilson_half_width(runs / 2, runs, alpha):.3g}."
    )
    table = PrintedTable(
        ["Runs", "Rate", "Half-width", "Exact coverage"],
        [[str(runs), f"{rate:.15g}", f"{reached:#.3g}", percent(coverage, alpha)]],
        text_columns=0,
        note=f"The fewest runs at which the {confidence(alpha)} Wilson interval for an observed "
        f"rate of {rate:.15g} has a half-width of at most {half_width:.15g}. {caveat}",
    )
    numbers = {"runs": runs, "rate": rate, "half_width": reached, "coverage": coverage}
    return {**numbers, "alpha": alpha}, table


def _for_stopping(
    half_width: float, rate: float | None, most_runs: int | None, at_least: int | None, alpha: float
) -> tuple[Row | list[Row], PrintedTable]:
    from success_rates.stats.planning import runs_for_half_width
    from success_rates.stats.stopping import plan_sequential

    rates = TYPICAL_RATES if rate is None else (rate,)
    plan_at = partial(plan_sequential, half_width, alpha=alpha, runs=most_runs, at_least=at_least)
    plan = plan_at(rates)
    # Successes and failures count alike, so the rates up to a half stand for all.
    thousandths = [step / 1000 for step in range(1, 501)]
    coverage = plan_at(thousandths).coverage
    mean = float((2 * coverage.sum() - coverage[-1]) / 999)
    lowest = percent(coverage.min(), alpha)
    fixed = runs_for_half_width(half_width, 0.5, alpha)
    rows: list[Row] = []
    cells = []
    for p, runs, covered, reached, bias in zip(rates, *(c.tolist() for c in plan[1:]), strict=True):
        cells.append([f"{p:.15g}", f"{runs:.1f}", percent(covered, alpha), f"{reached:.1%}"])
        rows.append(
            {"rate": p, "expected_runs": runs, "coverage": covered, "reached": reached}
            | {"bias": bias, "mean_coverage": mean, "fixed_runs": fixed, "looks": list(plan.looks)}
            | {"half_width": half_width, "alpha": alpha}
        )
    header = ["True rate", "Expected runs", "Exact coverage", f"Reaches ±{half_width:.15g}"]
    shown = 3 if most_runs is None else 4
    table = PrintedTable(
        header[:shown],
        [row[:shown] for row in cells],
        text_columns=0,
        note=f"Look after {listing(plan.looks)} runs, and stop at the first look where the "
        f"{confidence(alpha)} Wilson interval has a half-width of at most {half_width:.15g}. A "
        f"fixed number that does for any rate is {fixed}. Over the true rates 0.001, 0.002, …, "
        f"0.999 the coverage is {percent(mean, alpha)} on average, and lowest, at {lowest}, for a "
        f"rate of {thousandths[coverage.argmin()]:g}. Rates above a half mirror those below.",
    )
    return rows if rate is None else rows[0], table


def _for_power(rate1: float, rate2: float, power: float, alpha: float) -> tuple[Row, PrintedTable]:
    from success_rates.stats.planning import fisher_power, runs_to_detect

    runs = runs_to_detect(rate1, rate2, power, alpha)
    reached = fisher_power(runs, rate1, rate2, alpha)
    table = PrintedTable(
        ["Runs per variant", "First rate", "Second rate", "Exact power"],
        [[str(runs), f"{rate1:.15g}", f"{rate2:.15g}", percent(reached, 1 - power)]],
        text_columns=0,
        note=f"If these are the true rates, Fisher's exact test at α = {alpha:g} finds the "
        f"difference at least {100 * power:g}% of the time. The test is discrete, so a few more "
        "runs can have slightly less power.",
    )
    numbers = {"runs": runs, "first_rate": rate1, "second_rate": rate2, "power": reached}
    return {**numbers, "alpha": alpha}, table
