"""Tables with a row for each run, for each step of a run, or for each set of counts."""

from itertools import chain

import numpy as np

from success_rates.logs import columns
from success_rates.logs.formats.counts import parse_counts
from success_rates.logs.formats.steps import parse_steps
from success_rates.logs.judging import Rule
from success_rates.logs.log import Declared, Log, steps_of
from success_rates.logs.options import SummaryOptions
from success_rates.tables.sheet import NUMBER, Floats, Sheet, matching, numbered, offer, tidy
from success_rates.tables.text import NoTableError, quoted

STEP_NAMES = ("iteration", "iter", "epoch", "step", "update", "t", "n_gen")  # or of runs
STATISTIC = r"(sub)?totals?|sum|mean|average|avg|median|std|stdev|sd|dev|min|max|best|worst|rate"
TYPED_ROWS = 20_000  # the end of a table, in which a person may have typed
_UNNAMED = (
    "no column names the runs. Name one with --run-id; or add --rows runs if each row is a run, or "
    "--rows steps if rows are steps in order (with their time as --generation or --evaluations)"
)


def parse_table(whole: Sheet, options: SummaryOptions) -> Log:
    judged = whole.find_all(columns.judged_names(options))
    if not judged or (options.all_targets and len(judged) > 1):
        place = whole.origin.at(whole.header_line)
        raise NoTableError(f"{place}: {unjudged(whole.names, options)}{whole.advice}")
    kept = columns.selected(whole, options).nonzero()[0] if options.where else slice(None)
    sheet, column = whole.take(kept), judged[0]
    _check_totals(sheet, options)
    is_named = options.success or options.all_targets or column == sheet.find("success")
    if options.successes or options.rate or not is_named:
        return parse_counts(whole, kept, column, options)
    ids, times = columns.run_columns(sheet, options), columns.time_columns(sheet, options)
    if set(times.values()) & set(sheet.find_all(options.conditions)):
        raise sheet.error("--where on the time would lose the runs that had stopped: use --budget")
    if options.all_targets:
        outcome: dict[str, np.ndarray] = {"fitness": sheet.numbers(column)}
        words = sheet.names[column]
    else:
        labels, words = columns.read_labels(sheet, options)
        outcome = {"label": labels}
    for named in (n for n in ids if isinstance(n, int)):
        sheet.require_cells(named, "-")
    rows = steps_of(np.arange(len(sheet), dtype=np.int32), sheet.lines, **outcome)
    if options.rows != "runs" and (ids or options.rows or times or options.folder_per_run):
        groups = map(sheet.locate, (*options.by, *columns.task_names(sheet, options)))
        is_open = options.rows or times or options.folder_per_run
        parts = chain(
            (_name_codes(sheet, key) for key in groups if isinstance(key, int)),
            (sheet.text(key) for key in ids if isinstance(key, int)),
        )
        if is_open and _are_steps(sheet, options, run := numbered(parts, len(sheet))):
            return parse_steps(sheet, rows.assign(run=run), words, options)
    if not (options.rows or ids or len(whole) == 1):
        if counters := sheet.find_all(STEP_NAMES):
            problem = f"{sheet.describe(counters[0])} could count runs or generations"
            raise sheet.error(f"{problem}: give it to --generation or --run-id, or add --rows runs")
        if options.all_targets:
            raise sheet.error(_UNNAMED)
    if options.rows and not options.run_id and len(whole) > 1:
        # A seed that is the same in every row is a placeholder.
        ids = [n for n in ids if len(whole.levels(n, complete=False)[1]) > 1]
    times = {unit: time for unit, time in times.items() if getattr(options, unit)}
    # success_generation goes with the labels beside it, and says nothing of another criterion.
    solved_in = sheet.find("success_generation")
    if "label" in rows and sheet.find("success") in (None, column) and solved_in is not None:
        times.setdefault("generation", solved_in)
    if times and len(options.all_targets) > 1:
        problem = "one time for each run cannot say when it met each of several targets"
        raise sheet.error(f"{problem}: give one --target, or logs of the runs' progress")
    rows = rows.assign(**{unit: _end_times(sheet, time, unit) for unit, time in times.items()})
    if "evaluations" in rows and len(rows) > 2 and np.ptp(rows["evaluations"].to_numpy()) == 0:
        rule = Rule(next(iter(options.all_targets), None), options.maximize)
        if (rows["label"] if rule.target is None else rule.is_met_by(rows["fitness"])).any():
            problem = "every run has the same evaluations, so they cannot say when one succeeded"
            raise sheet.error(f"{problem}: drop --evaluations")
    declared = Declared(form="a row for each run", judged=words, has_progress=False)
    return Log(declared, sheet, rows, ids=ids)


def unjudged(names: list[str], options: SummaryOptions) -> str:
    """What to say of a table with these columns, which lacks the one that decides a success."""
    wanted = columns.judged_names(options)
    if len(wanted) > 1 and options.all_targets:
        return f"name the column that --target applies to, with --fitness COL. {offer(names)}"
    advice = (
        ". Say what a success is, with --success COL, --fitness COL --target X, --successes COL "
        "--runs COL, or --matrix for a printed table"
    )
    return f"there is no column {quoted(wanted[0])}{advice * (len(wanted) > 1)}. {offer(names)}"


def _name_codes(sheet: Sheet, column: int) -> np.ndarray:
    codes, names = sheet.levels(column, complete=False)
    return np.unique([*map(tidy, names)], return_inverse=True)[1].astype(np.int32)[codes]


def _are_steps(sheet: Sheet, options: SummaryOptions, run: np.ndarray) -> bool:
    """`run` numbers the rows by their group and their run's name. A lone row is an outcome."""
    generation = columns.time_columns(sheet, options).get("generation")
    has_ids = bool(columns.run_columns(sheet, options))
    if options.rows or (generation is not None and not has_ids):
        return True
    if run.max() + 1 < run.size:
        return has_ids or options.folder_per_run
    if generation is None or (times := sheet.plain_numbers(generation)) is None:
        return False
    if times.size > 2 and (np.diff(np.sort(times)) == 1).all():
        problem = f"each row has its own run, but {sheet.describe(generation)} counts up"
        raise sheet.error(f"{problem}: add --rows runs, or --run-id file if the file is one run")
    return bool((times <= 1).all())  # logs that ended at once


def _end_times(sheet: Sheet, column: int, unit: str) -> Floats:
    """When each run succeeded or ended. A mark for "never", be it -1, NA or a dash, is NaN."""
    known = matching(sheet.text(column), r"[^-−]*[0-9].*").nonzero()[0]
    times = np.full(len(sheet), np.nan)
    times[known] = sheet.take(known).times(column, unit)
    return times


def _check_totals(sheet: Sheet, options: SummaryOptions) -> None:
    """Refuse a statistic's name among numbers, and a "mean" that is too rare to be a setting."""
    sheet, by = sheet.take(slice(-TYPED_ROWS, None)), sheet.find_all(options.by)
    for column in (n for n in range(len(sheet.names)) if sheet.plain_numbers(n) is None):
        text, most = sheet.text(column), numbered(map(sheet.text, by), len(sheet)).max() + 1
        words = "(grand |sub)?totals?:?" + ("" if column in by else "|(sum|mean|average):?")
        if column not in by and matching(text, NUMBER).mean() >= 0.5:
            words, most = rf".*\b({STATISTIC})\b.*", len(sheet)
        if (is_total := matching(text, words)).sum() <= min(most, len(sheet) / 2):
            sheet.refuse(column, is_total, "that looks like a row of totals: delete or rename it")
