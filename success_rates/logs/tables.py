"""Tables with a row for each run, for each run and generation, or for each set of counts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from success_rates.logs.batch import Batch, Flags, Integers, Log, bad_line, log_batch, quoted
from success_rates.logs.cells import Cells, read_cells
from success_rates.logs.columns import Roles, assign_roles, find_header
from success_rates.logs.files import open_text
from success_rates.logs.options import ReadOptions
from success_rates.stats.intervals import Floats

MOST_GROUPS = 10_000
Groups = list[tuple[tuple[str | Path, ...], Integers]]  # each group's key and rows


def read_table(path: Path, head: list[str], options: ReadOptions) -> list[Batch]:
    header = find_header(path, head, options)
    roles = assign_roles(header, options)
    with open_text(path) as file:
        cells = read_cells(header, file, roles.columns)
    return table_batches(cells, roles, options)


def table_batches(cells: Cells, roles: Roles, options: ReadOptions) -> list[Batch]:
    if roles.counts is not None:
        batches = list(_from_counts(cells, roles, *roles.counts))
    else:
        batches = list(_from_runs(cells, roles, options))
    if not options.by:
        (batch,) = batches
        place = options.place("folder" if batch.runs == 1 else "file", batch.path)
        batch.key = (place or batch.path,)
    return batches


def _from_counts(cells: Cells, roles: Roles, k_column: int, n_column: int) -> Iterator[Batch]:
    path, names = cells.header.path, cells.header.names
    successes = cells.counts(k_column, "a count of successes")
    runs = cells.counts(n_column, "a count of runs")
    cells.refuse(n_column, runs == 0, "there must be at least one run")
    cells.refuse(k_column, successes > runs, f"that is more than the runs in {names[n_column]!r}")
    warnings = []
    if runs.size > 2 and all(2 * counts[-1] == counts.sum() for counts in (successes, runs)):
        warnings.append(
            f"{path}, line {cells.lines[-1]}: these counts are the sum of those above; "
            "if it is a row of totals, delete it"
        )
    for key, rows in _groups(cells, roles):
        yield Batch(
            path=path,
            key=key,
            form="counts, added up within each group",
            criterion=f"it is counted in {names[k_column]}",
            successes=int(successes[rows].sum()),
            runs=int(runs[rows].sum()),
            warnings=warnings,
        )


def _from_runs(cells: Cells, roles: Roles, options: ReadOptions) -> Iterator[Batch]:
    groups = _groups(cells, roles)
    if roles.generation is not None:
        run_ids = _run_ids(cells, roles)
        runs = np.zeros(len(cells.frame), int) if run_ids is None else pd.factorize(run_ids)[0]
        has_repeats = any(pd.Index(runs[rows]).has_duplicates for _, rows in groups)
        # With one row for each run, the table is only a log if every run ended at once.
        if has_repeats or cells.frame[roles.generation].eq("0").all():
            return _from_generations(cells, roles, options, groups, runs)
    return _from_outcomes(cells, roles, options, groups)


def _from_outcomes(
    cells: Cells, roles: Roles, options: ReadOptions, groups: Groups
) -> Iterator[Batch]:
    met, fitness, condition = _judge(cells, roles, options)
    run_ids = _run_ids(cells, roles)
    column = roles.generation if options.generation else roles.success_generation
    first_success, warnings = _success_generations(cells, column, met)
    last = 0 if first_success is None else int(np.nanmax(first_success, initial=0))
    for key, rows in groups:
        batch = Batch(
            path=cells.header.path,
            key=key,
            form="a row for each run",
            criterion=f"it has {condition}",
            successes=int(met[rows].sum()),
            runs=rows.size,
            run_ids=None if run_ids is None else run_ids.iloc[rows],
            success_generations=None if first_success is None else first_success[rows],
            last_generation=last,
            warnings=warnings,
        )
        if fitness is not None:
            batch.nan_lines = cells.lines[rows][np.isnan(fitness[rows])]
        yield batch


def _from_generations(
    cells: Cells, roles: Roles, options: ReadOptions, groups: Groups, runs: Integers
) -> Iterator[Batch]:
    assert roles.generation is not None
    met, fitness, condition = _judge(cells, roles, options)
    generations = cells.counts(roles.generation, "a generation")
    run_ids, names = _run_ids(cells, roles), cells.header.names
    id_names = ", ".join(names[c] if isinstance(c, int) else "path" for c in roles.run_id)
    whose = f"each run ({id_names})" if id_names else "one run"
    form = f"a row for each generation ({names[roles.generation]}) of {whose}"
    for key, unsorted in groups:
        rows = _in_order(cells, unsorted, runs, generations, run_ids)
        starts = np.flatnonzero(np.diff(runs[rows], prepend=-1))
        logged = None if fitness is None else fitness[rows]
        log = Log(starts, generations[rows], cells.lines[rows], met[rows], logged)
        batch = log_batch(log, cells.header.path, key, form, condition)
        batch.run_ids = None if run_ids is None else run_ids.iloc[rows[starts]]
        yield batch


def _judge(cells: Cells, roles: Roles, options: ReadOptions) -> tuple[Flags, Floats | None, str]:
    """Whether each row is a success, its fitness if that decided it, and the condition in words."""
    names = cells.header.names
    if roles.fitness is not None:
        fitness = cells.numbers(roles.fitness)
        condition = options.target_condition(names[roles.fitness])
        return options.meets_target(fitness), fitness, condition
    assert roles.success is not None
    return cells.labels(roles.success), None, f"a true label in column {names[roles.success]}"


def _groups(cells: Cells, roles: Roles) -> Groups:
    """The groups in order of first appearance."""
    codes = np.zeros(len(cells.frame), int)
    for column in roles.by:
        if isinstance(column, int):
            levels, values = pd.factorize(cells.names(column))
            codes = pd.factorize(codes * len(values) + levels)[0]
    if codes.max() >= MOST_GROUPS:
        raise cells.header.error(
            f"--by makes {codes.max() + 1:,} groups, and the limit is {MOST_GROUPS:,}"
        )
    members = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
    return [
        (tuple(c if isinstance(c, Path) else cells.frame[c].iloc[rows[0]] for c in roles.by), rows)
        for rows in members
    ]


def _run_ids(cells: Cells, roles: Roles) -> "pd.Series[str] | None":
    parts = [
        cells.names(column)
        if isinstance(column, int)
        else pd.Series(str(column), index=cells.frame.index)
        for column in roles.run_id
    ]
    if not parts:
        return None
    run_ids = parts[0]
    for part in parts[1:]:
        run_ids = run_ids + ", " + part
    return run_ids


def _success_generations(
    cells: Cells, column: int | None, met: Flags
) -> tuple[Floats | None, list[str]]:
    """When each run succeeded, and any warning. A failed run's cell, be it -1 or NA, is ignored."""
    if column is None:
        return None, []
    succeeded = cells.where(met)
    unknown = np.isnan(succeeded.numbers(column))
    if unknown.any():
        warning = (
            f"{cells.header.path}, line {succeeded.lines[unknown][0]}: a successful run has "
            "no generation, so this file gives no curves and no effort"
        )
        return None, [] if unknown.all() else [warning]
    generations = np.full(met.size, np.nan)
    generations[met] = succeeded.counts(column, "a generation")
    return generations, []


def _in_order(
    cells: Cells,
    rows: Integers,
    runs: Integers,
    generations: Integers,
    run_ids: "pd.Series[str] | None",
) -> Integers:
    """`rows` sorted by run and generation, once it is sure that they are one log for each run."""
    path, lines = cells.header.path, cells.lines
    if run_ids is None:
        steps = np.diff(generations[rows])
        if generations[rows[0]] > 1 or (steps <= 0).any():
            row = rows[0 if generations[rows[0]] > 1 else np.argmax(steps <= 0) + 1]
            raise bad_line(
                path,
                lines[row],
                f"generation {generations[row]} is repeated or out of place. With no column for "
                "the run, a file is one run that counts up from generation 0 or 1: give each run "
                "its own file, or name the run's column with --run-id",
            )
        return rows
    rows = rows[np.lexsort((generations[rows], runs[rows]))]
    repeats = np.flatnonzero((np.diff(runs[rows]) == 0) & (np.diff(generations[rows]) == 0))
    if repeats.size:
        earlier, later = rows[repeats[0]], rows[repeats[0] + 1]
        raise bad_line(
            path,
            lines[later],
            f"generation {generations[later]} of run {quoted(run_ids.iloc[later])} is repeated "
            f"from line {lines[earlier]}. If these are different runs, name the column that "
            "tells them apart with --by or --run-id",
        )
    return rows
