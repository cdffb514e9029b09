"""`success-rates summarize`: from a researcher's logs to the tables and plots of a paper."""

from pathlib import Path
from typing import Annotated, Any

import typer

from success_rates.cli.arguments import AlphaOption, FormatOption, Method, MethodOption
from success_rates.cli.output import Format, remark, show

MOST_WARNINGS = 20
_SUCCESS, _GROUPS, _FILES = "What is a success", "Groups and runs", "Files for a paper"


def _option(panel: str, metavar: str | None, description: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=description, rich_help_panel=panel)


def summarize(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Tables, ECJ or DEAP logs, banks, or folders."),
    ],
    success: Annotated[
        str | None, _option(_SUCCESS, "COL", "A column of labels, if not called success.")
    ] = None,
    fitness: Annotated[
        str | None, _option(_SUCCESS, "COL", "The column that --target applies to.")
    ] = None,
    target: Annotated[
        float | None, _option(_SUCCESS, "X", "A run succeeds if its fitness is ever X or less.")
    ] = None,
    maximize: Annotated[
        bool, _option(_SUCCESS, None, "Make that X or more.", "--maximize")
    ] = False,
    successes: Annotated[
        str | None, _option(_SUCCESS, "COL", "A column that counts successes.")
    ] = None,
    runs: Annotated[str | None, _option(_SUCCESS, "COL", "A column that counts runs.")] = None,
    by: Annotated[
        list[str] | None, _option(_GROUPS, "COL", "Group by a column, file or folder. Repeatable.")
    ] = None,
    run_id: Annotated[
        list[str] | None, _option(_GROUPS, "COL", "A column that tells runs apart. Repeatable.")
    ] = None,
    generation: Annotated[
        str | None, _option(_GROUPS, "COL", "The generation's column, if not gen or generation.")
    ] = None,
    folder_per_run: Annotated[
        bool, _option(_GROUPS, None, "Group logs by the folder above theirs.", "--folder-per-run")
    ] = False,
    allow_uneven: Annotated[
        bool, _option(_GROUPS, None, "Accept runs that stop early and fail.", "--allow-uneven")
    ] = False,
    out: Annotated[
        Path | None, _option(_FILES, "FOLDER", "Write tables, comparisons and plots here.")
    ] = None,
    baseline: Annotated[
        str | None, _option(_FILES, "GROUP", "Compare each group with this one only.")
    ] = None,
    within: Annotated[
        str | None, _option(_FILES, "COL", "Compare only groups that agree in this --by column.")
    ] = None,
    population: Annotated[
        int | None, _option(_FILES, "M", "The population size, for Koza's effort.")
    ] = None,
    method: MethodOption = Method.WILSON,
    alpha: AlphaOption = 0.05,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Give the success rate and its interval for each group of your own runs.

    Example: success-rates summarize runs.csv --by variant --fitness best --target 0

    Example: success-rates summarize ecj_logs --target 0 --population 500 --out summary
    """
    from success_rates.logs.study import read_study
    from success_rates.render.grids import rates_grid
    from success_rates.summary.folder import SummaryFolder, check_destination
    from success_rates.summary.tables import rates

    if out is not None:
        check_destination(out, files)
    elif (baseline, within, population) != (None, None, None):
        raise ValueError("--baseline, --within and --population shape what --out writes: add it")
    if population is not None and not 1 <= population <= 10**9:
        raise ValueError(f"--population must be from 1 to 1,000,000,000, not {population}")
    study = read_study(
        files,
        by=tuple(by or ()),
        success=success,
        fitness=fitness,
        target=target,
        maximize=maximize,
        successes=successes,
        runs=runs,
        run_id=tuple(run_id or ()),
        generation=generation,
        folder_per_run=folder_per_run,
        allow_uneven=allow_uneven,
    )
    table = rates(study, method.value, alpha)
    grid = rates_grid(table, study.by)
    notes, warnings = list(study.notes), study.warnings[:MOST_WARNINGS]
    if len(study.warnings) > MOST_WARNINGS:
        warnings.append(f"and {len(study.warnings) - MOST_WARNINGS:,} more warnings")
    if method is Method.WALD:
        warnings.append(
            "Wald intervals cover the true rate less often than they claim, and have no width at "
            "0 or n successes; `success-rates interval K/N --method wald` gives the exact coverage"
        )
    if out is not None:
        folder = SummaryFolder(study, alpha)
        folder.add_rates(table, grid)
        folder.add_comparisons(baseline, within)
        folder.add_generations(population)
        folder.write(out)
        notes, warnings = notes + folder.notes, warnings + folder.warnings
    show(table.to_dict("records"), grid, output_format)
    for note in notes:
        remark("note", note)
    for warning in warnings:
        remark("warning", warning)
