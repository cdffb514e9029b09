"""Tables whose rows are steps: where each run starts, and that its time goes forward."""

import numpy as np
import pandas as pd

from success_rates.logs import columns
from success_rates.logs.log import UNITS, Declared, Log
from success_rates.logs.options import SummaryOptions
from success_rates.tables.sheet import Flags, Floats, Sheet, numbered

MOST_LEVELS = 50  # of a column that may name a variant
_APART = (
    "name what tells these rows apart with --by or --run-id, or choose some with --where; add "
    "--rows individuals if the best of them counts; if they are a copy, delete it"
)


def parse_steps(sheet: Sheet, rows: pd.DataFrame, judged: str, options: SummaryOptions) -> Log:
    """`rows` has each row's fitness or label, and `run` numbers its group and its run's name."""
    ids, times = columns.run_columns(sheet, options), columns.time_columns(sheet, options)
    rows = rows.assign(**{unit: sheet.times(column, unit) for unit, column in times.items()})
    unit, is_named = next(iter(times), "line"), bool(ids or options.run_id)
    # The order of the rows matters only where it is said to part runs that nothing names.
    is_in_order = not is_named and (options.rows or sheet.repeated_headers)
    order = np.lexsort((rows["line" if is_in_order else unit], rows["run"]))
    if (np.diff(order) < 0).any():
        sheet, rows = sheet.take(order), rows.take(order).reset_index(drop=True)
    opens, time = np.diff(rows["run"], prepend=-1) != 0, rows[unit].to_numpy()
    if not is_named:
        opens = _starts_of_unnamed_runs(sheet, opens, time if times else None, options)
    rows["run"] = opens.cumsum(dtype=np.int32) - 1
    if times and (is_repeat := (np.diff(time, prepend=-1) <= 0) & ~opens).any():
        if options.rows != "individuals" or (np.diff(time, prepend=-1)[is_repeat] < 0).any():
            earlier = f"{sheet.origin.unit} {sheet.lines[is_repeat.argmax() - 1]}"
            sheet.refuse(times[unit], is_repeat, f"its run was there in {earlier}; {_APART}")
        how = {n: "min" if n == "fitness" and not options.maximize else "max" for n in rows}
        best = rows.groupby((~is_repeat).cumsum()).agg(how)
        sheet, rows = sheet.take((~is_repeat).nonzero()[0]), best.reset_index(drop=True)
        opens, time = opens[~is_repeat], time[~is_repeat]
    if not (options.run_id or _start_alike(time, opens, bool(times))):
        _check_merged_runs(sheet, rows, opens, options)
    if not times:
        rows["generation"] = rows.groupby("run").cumcount().astype(float)
    rows = _with_evaluations(sheet, rows, opens, times)
    clocks = UNITS if options.evaluations else UNITS[:1]
    step = "generation" if unit == "generation" else "step"
    has_gaps = step == "generation" and (np.diff(time)[~opens[1:]] > 1).any()
    when = f", in any {step}{' that was logged' * bool(has_gaps)}"
    form = f"a row for each {step} of {'each run' if ids or options.rows else 'one run'}"
    declared = Declared(form=form, judged=judged, when=when, clocks=clocks)
    # A run's other columns are those of its last step within the budget.
    ends = np.append(opens[1:], True)
    if options.budget is not None:
        in_time = opens | (rows[clocks[-1]].to_numpy() <= options.budget)
        ends = in_time & (ends | np.append(~in_time[1:], True))
    history = (
        rows[[n for n in rows if n in clocks or n not in UNITS]] if "fitness" in rows else None
    )
    return Log(declared, sheet.take(ends.nonzero()[0]), rows, history, ids=ids)


def _starts_of_unnamed_runs(
    sheet: Sheet, opens: Flags, time: Floats | None, options: SummaryOptions
) -> Flags:
    headers = np.diff(np.searchsorted(sheet.repeated_headers, sheet.lines), prepend=0) != 0
    if time is None:
        # pandas' index has no name, and starts again where frames were put end to end.
        indexes = (sheet.plain_numbers(n) for n, name in enumerate(sheet.names) if not name)
        restarts = [np.diff(index, prepend=0) < 0 for index in indexes if index is not None]
        return np.any([opens, headers, *restarts], axis=0)
    strides = np.diff(time, prepend=-1)
    if options.rows == "steps":
        # A run that ended at its first step is followed by the same time, and not a lower one.
        return opens | headers | (strides < 0) | (time == time.min()) & (np.ptp(time) > 0)
    opens = opens | (headers & (strides <= 0))
    generation = columns.time_columns(sheet, options).get("generation")
    if generation is not None and not options.rows:
        # The last step of a log of every tenth generation may come sooner.
        stride = max(strides[~opens].max(initial=1), 1)
        is_even = (strides[~opens] == stride).sum() > max((~opens).sum() / 2, 1)
        problem = (
            "with no column for the run, a file is one run that counts up evenly. Name the run's "
            "column with --run-id; or add --rows steps if runs follow one another, --rows runs if "
            "each row is a run, or --rows individuals"
        )
        is_odd = np.where(opens, time > 1, (strides <= 0) | ((strides > 1) & ~is_even))
        sheet.refuse(generation, is_odd, problem)
    return opens


def _start_alike(time: Floats, opens: Flags, is_timed: bool) -> bool:
    """True if two runs that were taken for one would have shown by repeating their first time."""
    if not is_timed or np.ptp(time[opens]):
        return False
    return time[0] <= 1 or bool((np.diff(time, prepend=0)[~opens] == time[0]).all())


def _check_merged_runs(
    sheet: Sheet, rows: pd.DataFrame, opens: Flags, options: SummaryOptions
) -> None:
    """Refuse a column that changes within a run as a variant's name or a counter would."""
    ids, times = columns.run_columns(sheet, options), columns.time_columns(sheet, options)
    taken = [*ids, *times.values(), *sheet.find_all(columns.judged_names(options))]
    has_ids = any(isinstance(column, int) for column in ids)
    for column in (n for n, name in enumerate(sheet.names) if name and n not in taken):
        values, (codes, levels) = sheet.plain_numbers(column), sheet.levels(column, complete=False)
        if values is not None and not times and not (values % 1).any():
            starts = opens | (np.diff(values, prepend=0) <= 0)
            if starts.mean() <= 0.4 and not np.ptp(values[starts]):
                advice = "give it to --generation, or the runs' column to --run-id"
                sheet.refuse(column, starts & ~opens, f"it starts again, as a run would; {advice}")
        if 1 < len(levels) <= min(MOST_LEVELS, max(len(sheet) / 2, 3)):
            _, firsts = np.unique(numbered([rows["run"], codes], len(rows)), return_index=True)
            is_crossed = np.bincount(rows["run"].to_numpy()[firsts]).max() == len(levels)
            if values is None or (has_ids and is_crossed):
                problem = (
                    "it changes within a run. If it tells runs apart, give it to --by; if not, "
                    "name the runs' column, or `file`, with --run-id"
                )
                sheet.refuse(column, (np.diff(codes, prepend=0) != 0) & ~opens, problem)


def _with_evaluations(
    sheet: Sheet, rows: pd.DataFrame, opens: Flags, times: dict[str, int]
) -> pd.DataFrame:
    """The evaluations as each run's total so far. DEAP's `nevals` are each generation's own."""
    column, nevals = times.get("evaluations"), sheet.find("nevals")
    if nevals is not None and column in (None, nevals) and "generation" in times:
        counts, generation = sheet.plain_numbers(nevals), rows["generation"].to_numpy()
        follows = np.where(opens, generation <= 1, np.diff(generation, prepend=0) == 1)
        if counts is not None and follows.all() and (counts >= 0).all():
            sheet.origin.note(None, "the evaluations are 'nevals', summed over the generations")
            return rows.assign(evaluations=pd.Series(counts).groupby(rows["run"]).cumsum())
        if column is not None:
            sheet.refuse(column, ~follows, "it counts one generation, and some are missing")
    elif column is not None:
        spent = np.diff(rows["evaluations"], prepend=0)
        is_wrong = ((spent < 0) | ~spent[~opens].any()) & ~opens
        sheet.refuse(column, is_wrong, "it must rise, as the run's total so far")
    return rows
