"""`summarize`, which the command of that name calls too."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from success_rates.logs import ReadOptions, read_runs
from success_rates.render.phrases import checked_alpha
from success_rates.stats.intervals import interval
from success_rates.summary.results import Results
from success_rates.summary.roles import Roles
from success_rates.summary.summary import Summary

MOST_WARNINGS = 20  # about the files
MOST_POPULATION = 10**9

Names = str | Sequence[str]
File = str | PathLike[str]


def summarize(
    source: pd.DataFrame | File | Iterable[File],
    *,
    by: Names = (),
    success: str | None = None,
    fitness: str | None = None,
    target: float | None = None,
    targets: Sequence[float] = (),
    maximize: bool = False,
    successes: str | None = None,
    runs: str | None = None,
    run_id: Names = (),
    generation: str | None = None,
    evaluations: str | None = None,
    budget: float | None = None,
    rows: str | None = None,
    names: Names = (),
    wide: bool = False,
    where: Names | Mapping[str, Any] = (),
    sheet: str | None = None,
    folder_per_run: bool = False,
    allow_uneven: bool = False,
    within: Names | None = None,
    baseline: str | None = None,
    paired: str | None = None,
    population: int | None = None,
    method: str = "wilson",
    alpha: float = 0.05,
) -> Summary:
    """Count the successes of each group of runs, and compare the groups.

    Each keyword is the option of `success-rates summarize` with that name, and messages call it
    so. A single name will do where a list is expected.

    Parameters
    ----------
    source : DataFrame, path or list of paths
        Tables, logs, banks, or folders of them, as in docs/formats.md.
    by : list of str
        The columns whose values form the groups.
    success : str
        A column of labels that says whether a run succeeded.
    fitness, target, maximize : str, float, bool
        A run succeeds if this column is ever the target or less; with `maximize`, or more.
    targets : list of float
        Several targets, each with groups of its own.
    successes, runs : str
        Two columns of counts.
    run_id : list of str
        The columns that tell a group's runs apart.
    generation, evaluations : str
        The columns of time.
    budget : float
        The time at which every run is judged.
    rows : {"runs", "steps"}
        What a row is, where the table leaves a doubt.
    names : list of str
        The columns of a table without a header.
    wide : bool
        Whether each column is a run.
    where : dict or list of "COL=VALUE"
        Only these rows are read.
    sheet : str
        The sheet of a workbook.
    folder_per_run : bool
        Whether each run's log has a folder of its own.
    allow_uneven : bool
        Whether to accept runs that stop early and fail.
    within : list of str
        Those of `by` that name a problem. Groups are compared on the same problem only.
    baseline : str
        The group that the others are compared with. With `within`, its name leaves out the problem.
    paired : str
        Runs that agree in this column are pairs.
    population : int
        The population size, for Koza's effort.
    method : str
        The kind of interval for a rate, as in `interval`.
    alpha : float
        1 minus the confidence level, and the level of the tests.

    Returns
    -------
    Summary
        The tables as DataFrames, with methods to `plot` and to `write` them.

    Warns
    -----
    SummaryWarning
        For each doubt about the runs.

    Notes
    -----
    The methods are those of `interval`, `compare`, `compare_paired`, `compare_overall`,
    `expected_running_time` and `koza_effort`, with Holm's correction for the number of tests.

    Examples
    --------
    >>> import success_rates as sr
    >>> summary = sr.summarize("examples/logs/two_variants_long.csv", by="variant", target=0)
    >>> summary.rates[["variant", "successes", "runs", "lower", "upper"]].round(3)
      variant  successes  runs  lower  upper
    0       A         12    50  0.143  0.374
    1       B         29    50  0.442  0.706
    """
    given = locals()
    options = ReadOptions(**{field.name: given[field.name] for field in fields(ReadOptions)})
    method = method.lower()
    interval(0, 1, method, checked_alpha(alpha))  # refuses a wrong method before files are read
    if population is not None and not (1 <= population <= MOST_POPULATION and population % 1 == 0):
        raise ValueError(
            f"--population must be a whole number from 1 to {MOST_POPULATION:,}, not {population}"
        )
    if isinstance(source, pd.DataFrame):
        paths, table = [], read_runs(source, options)
    else:
        paths = [*map(Path, [source] if isinstance(source, str | PathLike) else source)]
        table = read_runs(paths, options)
    roles = Roles.of(
        table,
        [within] if isinstance(within, str) else within or [],
        None if baseline is None else str(baseline),
    )
    results = Results(table, roles, method, alpha, paired, population, list(table.notes))
    for warning in table.warnings[:MOST_WARNINGS]:
        results.warn(warning)
    if len(table.warnings) > MOST_WARNINGS:
        results.warn(f"and {len(table.warnings) - MOST_WARNINGS:,} more warnings")
    if method == "wald":
        results.warn(
            "Wald intervals cover the true rate less often than they claim, and have no width at "
            "0 or n successes; `success-rates interval K/N --method wald` gives the exact coverage"
        )
    if roles.baseline is not None or paired is not None:
        _ = results.comparisons  # a missing baseline or partner is an error now, and not later
    return Summary(results, paths)
