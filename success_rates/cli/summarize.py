"""`success-rates summarize`: from a researcher's logs to the tables and plots of a paper."""

import warnings
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from success_rates.cli.arguments import AlphaOption, FormatOption, Method, MethodOption
from success_rates.cli.output import Format, remark, show

MANY_GROUPS = 24  # more take long enough to draw that progress is shown


class Rows(StrEnum):
    RUNS = "runs"
    STEPS = "steps"


def _option(panel: str, metavar: str | None, description: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=description, rich_help_panel=panel)


_success = partial(_option, "What is a success")
_groups = partial(_option, "Groups, runs and time")
_layout = partial(_option, "The layout of your files")
_results = partial(_option, "Results for a paper")


def summarize(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Tables, logs, banks, or folders of them. - is standard input."
        ),
    ],
    success: Annotated[
        str | None, _success("COL", "A column of labels, if not called success.")
    ] = None,
    fitness: Annotated[str | None, _success("COL", "The column that --target applies to.")] = None,
    target: Annotated[
        list[float] | None, _success("X", "A run succeeds if its fitness is ever X or less.")
    ] = None,
    targets: Annotated[
        list[str] | None, _success("X,Y,...", "Several targets, each judged by itself.")
    ] = None,
    maximize: Annotated[bool, _success(None, "Make that X or more.", "--maximize")] = False,
    budget: Annotated[
        float | None, _success("N", "Judge every run at this generation or evaluation.")
    ] = None,
    successes: Annotated[str | None, _success("COL", "A column that counts successes.")] = None,
    runs: Annotated[str | None, _success("COL", "A column that counts runs.")] = None,
    by: Annotated[
        list[str] | None, _groups("COL", "Group by a column, file or folder. Repeatable.")
    ] = None,
    run_id: Annotated[
        list[str] | None, _groups("COL", "A column that tells runs apart. Repeatable.")
    ] = None,
    generation: Annotated[
        str | None, _groups("COL", "The generation's column, if not gen or generation.")
    ] = None,
    evaluations: Annotated[
        str | None, _groups("COL", "Measure time by this column of evaluations.")
    ] = None,
    allow_uneven: Annotated[
        bool, _groups(None, "Accept runs that stop early and fail.", "--allow-uneven")
    ] = False,
    rows: Annotated[
        Rows | None, _layout("runs|steps", "Whether a row is a whole run, or one step of a run.")
    ] = None,
    names: Annotated[
        str | None, _layout("A,B,...", "The columns of a table without a header.")
    ] = None,
    wide: Annotated[
        bool, _layout(None, "A column for each run, and a row for each step.", "--wide")
    ] = False,
    where: Annotated[
        list[str] | None, _layout("COL=VALUE", "Read only these rows. Repeatable.")
    ] = None,
    sheet: Annotated[str | None, _layout("NAME", "The sheet of a workbook.")] = None,
    folder_per_run: Annotated[
        bool, _layout(None, "Group logs by the folder above theirs.", "--folder-per-run")
    ] = False,
    within: Annotated[
        list[str] | None, _results("COL", "The --by column that names a problem. Repeatable.")
    ] = None,
    baseline: Annotated[
        str | None, _results("GROUP", "Compare each group with this one only.")
    ] = None,
    paired: Annotated[
        str | None, _results("COL", "Runs that agree in this column are pairs.")
    ] = None,
    population: Annotated[
        int | None, _results("M", "The population size, for Koza's effort.")
    ] = None,
    out: Annotated[
        Path | None, _results("FOLDER", "Write tables, plots and summary.html here.")
    ] = None,
    method: MethodOption = Method.WILSON,
    alpha: AlphaOption = 0.05,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Give the success rate and its interval for each group of your own runs, and compare them.

    Example: success-rates summarize runs.csv --by variant --fitness best --target 0

    Example: success-rates summarize runs.csv --by problem --by algorithm --within problem --out out
    """
    from success_rates.summary import api
    from success_rates.summary.destination import check_place
    from success_rates.summary.results import SummaryWarning

    if out is not None:
        check_place(out, files)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SummaryWarning)  # they are printed below
        summary = api.summarize(
            files,
            by=by or (),
            success=success,
            fitness=fitness,
            target=target[-1] if target else None,
            targets=_numbers(targets or []),
            maximize=maximize,
            successes=successes,
            runs=runs,
            run_id=run_id or (),
            generation=generation,
            evaluations=evaluations,
            budget=budget,
            rows=rows and rows.value,
            names=() if names is None else [name.strip() for name in names.split(",")],
            wide=wide,
            where=where or (),
            sheet=sheet,
            folder_per_run=folder_per_run,
            allow_uneven=allow_uneven,
            within=within,
            baseline=baseline,
            paired=paired,
            population=population,
            method=method.value,
            alpha=alpha,
        )
        if out is not None:
            is_slow = len(summary.rates) > MANY_GROUPS
            summary.write(out, partial(remark, "note") if is_slow else None)
        only_rates = output_format in (Format.CSV, Format.JSON)
        show(summary.rates.to_dict("records"), summary._grids(only_rates), output_format)
    for note in summary.notes:
        remark("note", note)
    if target and len(target) > 1:
        remark(
            "warning", f"only the last --target, {target[-1]:.15g}, counts; --targets takes several"
        )
    for warning in summary.warnings:
        remark("warning", warning)


def _numbers(lists: list[str]) -> list[float]:
    try:
        return [float(number) for text in lists for number in text.split(",")]
    except ValueError:
        given = ",".join(lists)
        raise ValueError(
            f"--targets takes numbers and commas, as in 1,0.01, not {given!r}"
        ) from None
