"""Tables with a row for each run, for each step of a run, or for each set of counts."""

from dataclasses import replace
from typing import Any

import numpy as np

from success_rates.logs import signs
from success_rates.logs.columns import Roles, assign_roles, count_columns, selected
from success_rates.logs.files import quoted
from success_rates.logs.log import Log, Steps
from success_rates.logs.options import ReadOptions
from success_rates.logs.sheet import Flags, Floats, Integers, Sheet, matching, numbered
from success_rates.logs.totals import check_ids, refuse_total

LARGEST_EVALUATIONS = 10**15
# Some count generations with these, and others count runs.
AMBIGUOUS_NAMES = ("iteration", "iter", "epoch", "step")


def read_table(sheet: Sheet, options: ReadOptions) -> Log:
    counted = count_columns(sheet, options)
    roles = None if counted else assign_roles(sheet, options)
    refuse_total(sheet, options)
    if options.where:
        sheet = sheet.take(selected(sheet, options).nonzero()[0])
    if roles is None:
        return _counts(sheet, *counted)
    for time in {roles.generation, roles.evaluations} & set(sheet.find_all(options.conditions)):
        problem = f"--where keeps only some steps by {quoted(sheet.names[time])}"  # type: ignore[index]
        sheet.origin.warn(None, f"{problem}, so runs that had stopped are lost: use --budget")
    if not roles.ids and roles.generation is None and roles.evaluations is None:
        for column in sheet.find_all(AMBIGUOUS_NAMES)[:1]:
            if options.rows is None:
                problem = f"column {quoted(sheet.names[column])} could count runs or generations"
                raise sheet.error(f"{problem}: give it to --run-id or to --generation")
            roles = replace(roles, generation=column if options.rows == "steps" else None)
    for column in (column for column in roles.ids if isinstance(column, int)):
        check_ids(sheet, column)
    groups = numbered((sheet.levels(column)[0] for column in roles.by), len(sheet))
    fitness = sheet.numbers(roles.judged) if options.all_targets else None
    labels = None if options.all_targets else sheet.labels(roles.judged)
    steps = Steps(np.arange(len(sheet), dtype=np.int32), sheet.lines, fitness, labels)
    has_time = roles.generation is not None or roles.evaluations is not None
    if options.rows != "runs" and (options.rows or has_time or not roles.ids):
        runs = numbered([groups, *map(sheet.text, roles.ids)], len(sheet))
        if options.rows == "steps" or _rows_are_steps(sheet, roles, options, runs, fitness):
            return _progress(sheet, roles, options, steps, runs)
        if not roles.ids:
            signs.check_rows_are_runs(sheet, roles, groups, _cost(steps, options))
    return _outcomes(sheet, roles, options, steps)


def _cost(steps: Steps, options: ReadOptions) -> Floats:
    gain: Any = steps.fitness if steps.labels is None else steps.labels.astype(float)
    return -gain if options.maximize or steps.labels is not None else gain


def _counts(sheet: Sheet, k_column: int, n_column: int) -> Log:
    k, n = sheet.counts(k_column, "a count of successes"), sheet.counts(n_column, "a count of runs")
    sheet.refuse(n_column, n == 0, "there must be at least one run")
    sheet.refuse(k_column, k > n, f"that is more than the runs in {sheet.names[n_column]!r}")
    if n.size > 2 and all(2 * counts[-1] == counts.sum() for counts in (k, n)):
        problem = "these counts are the sum of those above; if it is a row of totals, delete it"
        sheet.origin.warn(sheet.lines[-1], problem)
    form = "counts, added up within each group"
    no_steps = Steps(sheet.lines[:0], sheet.lines[:0])
    return Log(runs=sheet, form=form, measure=sheet.names[k_column], steps=no_steps, counts=(k, n))


def _rows_are_steps(
    sheet: Sheet, roles: Roles, options: ReadOptions, runs: Integers, fitness: Floats | None
) -> bool:
    has_repeats = runs.max() + 1 < runs.size
    if roles.generation is not None:
        # With one row for each run, the table is only a log if every run ended at once.
        return bool(has_repeats or matching(sheet.text(roles.generation), "0").all())
    if not has_repeats or fitness is None:
        return False
    if roles.evaluations is None:
        return options.folder_per_run
    # Evaluations may be each run's total. Those of steps climb, and under one run's name only.
    order = np.argsort(runs, kind="stable")
    climbs = (np.diff(sheet.numbers(roles.evaluations)[order]) > 0)[np.diff(runs[order]) == 0]
    if climbs.all() and not (roles.ids or options.folder_per_run):
        worsens = np.diff(fitness[order]) * (-1 if options.maximize else 1) > 0
        if worsens[np.diff(runs[order]) == 0].any():
            problem = "the evaluations climb, as in one run's log or in a sorted list of runs"
            raise sheet.error(f"{problem}. {signs.SETTLE}")
    return bool(climbs.all())


def _outcomes(sheet: Sheet, roles: Roles, options: ReadOptions, steps: Steps) -> Log:
    generation = roles.generation if options.generation else None
    # success_generation goes with the labels beside it, and says nothing of another criterion.
    is_the_label = steps.labels is not None and sheet.find("success") in (None, roles.judged)
    if generation is None and is_the_label:
        generation = sheet.find("success_generation")
    if len(options.all_targets) > 1 and (generation, roles.evaluations) != (None, None):
        problem = "one time for each run cannot say when it met each of several targets"
        raise sheet.error(f"{problem}: give one --target, or logs of the runs' progress")
    steps = steps._replace(
        generations=_times(sheet, generation, "a generation"),
        evaluations=_times(sheet, roles.evaluations, "a number of evaluations"),
    )
    form, measure = "a row for each run", sheet.names[roles.judged]
    return Log(
        runs=sheet, form=form, measure=measure, steps=steps, ids=roles.ids, shows_progress=False
    )


def _times(sheet: Sheet, column: int | None, what: str) -> Floats | None:
    """When each run succeeded or ended. A mark for "never", be it -1, NA or a dash, is NaN."""
    if column is None:
        return None
    known = matching(sheet.text(column), r"[^-−]*[0-9].*").nonzero()[0]
    times = np.full(len(sheet), np.nan)
    times[known] = sheet.take(known).counts(column, what, LARGEST_EVALUATIONS)
    return times


def _progress(
    sheet: Sheet, roles: Roles, options: ReadOptions, steps: Steps, runs: Integers
) -> Log:
    generations = evaluations = None
    if roles.evaluations is not None:
        evaluations = sheet.counts(
            roles.evaluations, "a number of evaluations", LARGEST_EVALUATIONS
        )
    if roles.generation is not None:
        generations = sheet.counts(roles.generation, "a generation")
    time = evaluations if generations is None else generations
    # The rows of a named run may come in any order. Without names, their order is all there is.
    order: Any = np.lexsort((runs,) if time is None or not roles.ids else (time, runs))
    if (order[1:] > order[:-1]).all():
        order = slice(None)  # spares a large log its copy
    else:
        sheet = sheet.take(order)
    opens = np.diff(runs[order], prepend=-1) != 0
    fitness, labels, generations, evaluations, time = (
        None if column is None else column[order]
        for column in (steps.fitness, steps.labels, generations, evaluations, time)
    )
    unit = "evaluation" if generations is None else "generation"
    if time is None:
        opens = _unnumbered_starts(sheet, roles, opens)
        signs.check_runs_are_whole(sheet, roles, opens, _cost(steps, options)[order])
        rows = np.arange(len(sheet), dtype=float)
        generations, step = rows - np.maximum.accumulate(rows * opens), "step (counted from 0)"
    else:
        opens = _numbered_starts(sheet, roles, options, opens, time, unit)
        column = roles.evaluations if generations is None else roles.generation
        step = f"{'step' if generations is None else unit} ({sheet.names[column or 0]})"
    if evaluations is not None and roles.evaluations is not None:
        falls = (np.diff(evaluations, prepend=0) < 0) & ~opens
        sheet.refuse(
            roles.evaluations, falls, "it falls, and --evaluations is a run's total so far"
        )
    steps = Steps(opens.nonzero()[0], sheet.lines, fitness, labels, generations, evaluations)
    ids = ", ".join(sheet.names[c] if isinstance(c, int) else "path" for c in roles.ids)
    whose = f"each run ({ids})" if ids else "one run after another" if options.rows else "one run"
    return Log(
        runs=sheet.take(steps.starts),
        form=f"a row for each {step} of {whose}",
        measure=sheet.names[roles.judged],
        steps=steps,
        history=None if fitness is None else steps,
        ids=roles.ids,
    )


def _unnumbered_starts(sheet: Sheet, roles: Roles, opens: Flags) -> Flags:
    if not roles.ids:
        index = None if sheet.names[0] else sheet.plain_numbers(0)  # pandas', of frames end to end
        restarts = False if index is None else np.diff(index, prepend=0) < 0
        return opens | signs.after_headers(sheet) | restarts
    # A run's rows come together or take turns with others'. Two blocks of them are two runs.
    strides = np.diff(np.argsort(np.argsort(sheet.lines)), prepend=0)
    if ((strides == 1) & ~opens).sum() > (resumes := (strides > 1) & ~opens).sum() > 0:
        problem = "an earlier run's name comes again: name what tells them apart with --by"
        raise sheet.origin.error(sheet.lines[resumes.argmax()], problem)
    return opens


def _numbered_starts(
    sheet: Sheet, roles: Roles, options: ReadOptions, opens: Flags, time: Floats, unit: str
) -> Flags:
    """The rows that start a run, once it is sure that time goes forward within each."""
    stalls = (np.diff(time, prepend=-1) <= 0) & ~opens
    if not roles.ids:
        headed = signs.after_headers(sheet)
        if options.rows == "steps":
            restarts = (np.diff(time, prepend=0) < 0) | (time == time.min())
            opens = opens | headed | (stalls & restarts)
        else:
            opens = opens | (stalls & headed)
            stalls |= opens & (time > 1) & (unit == "generation")
        stalls &= ~opens | ((time > 1) & (options.rows is None) & (unit == "generation"))
    if not stalls.any():
        return opens
    row = int(stalls.argmax())
    if roles.ids:
        run = ", ".join(sheet.text(column)[row].as_py() for column in roles.ids)
        problem = (
            f"of run {quoted(run)} is repeated from {sheet.origin.unit} {sheet.lines[row - 1]}. If "
            "these are different runs, name the column that tells them apart with --by or "
            "--run-id; if they are different measures, choose one with --where"
        )
    elif options.rows == "steps":
        problem = "is repeated: name what tells these rows apart with --by, --run-id or --where"
    else:
        problem = (
            "is repeated or out of place. With no column for the run, a file is one run that "
            "counts up from 0 or 1. Name the run's column with --run-id; or add --rows steps if "
            "runs follow one another, or --rows runs if each row is a run"
        )
    raise sheet.origin.error(sheet.lines[row], f"{unit} {time[row]:.0f} {problem}")
