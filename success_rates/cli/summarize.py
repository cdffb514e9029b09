"""`success-rates summarize`: from a researcher's logs to the tables and plots of a paper."""

import inspect
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import Field, fields
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from success_rates.cli.arguments import FormatOption
from success_rates.cli.output import Format, remark, show
from success_rates.logs.options import RESULTS, Names, SummaryOptions, flag

MANY_GROUPS = 24  # more take long enough to draw that progress is shown
REPEATABLE = (Names, Names | Mapping[str, Any], Sequence[float], Sequence[int])
# What Typer is to collect, where that is not the option's own type.
TYPED_AS: dict[str, Any] = {"target": list[float] | None, "names": str | None, "runs": str | None}

Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...", help="Tables, logs, banks, or folders of them. - is standard input."
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", help="Write tables, plots and summary.html here.", rich_help_panel=RESULTS
    ),
]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="Print every table.", rich_help_panel=RESULTS)
]


def summarize(
    files: Files,
    *,
    out: Out = None,
    verbose: Verbose = False,
    output_format: FormatOption = Format.TEXT,
    **options: Any,
) -> None:
    """Give the success rate and its interval for each group of your own runs, and compare them.

    Example: success-rates summarize runs.csv --by variant --fitness best --target 0 --expect 50

    Example: success-rates summarize runs.csv --by problem --by algorithm --within problem --out out
    """
    from success_rates.summary import api, exhibits, page
    from success_rates.summary.destination import check_place
    from success_rates.summary.remarks import SummaryWarning

    target, names = options["target"], options["names"]
    options["target"] = target[-1] if target else None
    for name in ("targets", "pass_at"):
        options[name] = _numbers(options[name] or [], flag(name))
    options["names"] = () if names is None else [name.strip() for name in names.split(",")]
    if out is not None:
        check_place(out, files)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SummaryWarning)  # they are printed below
        summary = api.summarize(files, **options)
        if out is not None:
            is_slow = len(summary.rates) > MANY_GROUPS
            summary.write(out, partial(remark, "note") if is_slow else None)
    results, only_rates = summary._results, output_format in (Format.CSV, Format.JSON)
    if output_format is Format.TEXT:
        print(page.console_text(results, verbose), flush=True)
    else:
        chosen = ["summary"] if only_rates else None if verbose else exhibits.in_brief(results)
        tables = [part.table for part in exhibits.exhibits(results, chosen).values() if part.table]
        show(summary.rates.to_dict("records"), tables, output_format)
    for note in results.table.notes if only_rates and out is None else summary.notes:
        remark("note", note)
    if output_format is Format.TEXT and not (verbose or out):
        remark("note", "--verbose prints every table, and --out FOLDER adds the plots")
    if target and len(target) > 1:
        remark(
            "warning", f"only the last --target, {target[-1]:.15g}, counts; --targets takes several"
        )
    for warning in summary.warnings:
        remark("warning", warning)


def _numbers(lists: list[str], option: str) -> list[float]:
    try:
        return [float(number) for text in lists for number in text.split(",")]
    except ValueError:
        given = ",".join(lists)
        raise ValueError(f"{option} takes numbers and commas, as in 1,5, not {given!r}") from None


def _parameter(option: Field[Any]) -> inspect.Parameter:
    about, is_list = option.metadata["about"], option.type in REPEATABLE
    kind = TYPED_AS.get(option.name, list[str] | None if is_list else option.type)
    hint = " Repeatable." if is_list and "..." not in about.metavar else ""
    shown = typer.Option(
        flag(option.name),
        metavar=about.metavar,
        help=about.help + hint,
        rich_help_panel=about.panel,
    )
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if is_list else option.default,
        annotation=Annotated[kind, shown],
    )


def _declare_options() -> None:
    """Typer reads a command's options from its signature, so they take the place of **options."""
    files, *further, _ = inspect.signature(summarize).parameters.values()
    parameters = [files, *map(_parameter, fields(SummaryOptions)), *further]
    summarize.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    summarize.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}


_declare_options()
