"""Tables with a column for each run and a row for each step, as CEC's competitions ask for."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
import pyarrow as pa

from success_rates.logs.columns import names_a_run, time_columns
from success_rates.logs.formats.table import STATISTIC
from success_rates.logs.log import Declared, Log, steps_of
from success_rates.logs.options import SummaryOptions
from success_rates.tables.sheet import Floats, Sheet, offer, plain
from success_rates.tables.text import quoted
from success_rates.wording import some

_TIME = r"gen(?!e[^r]|o)|iter|eval|epoch|step|update|tick|milestone|checkpoint|n?fes?$"
_CHOOSE = "choose the runs with --columns PATTERN"


def parse_wide(sheet: Sheet, options: SummaryOptions) -> Log:
    if sheet.repeated_headers:
        raise sheet.origin.error(sheet.repeated_headers[0], "give each table its own file")
    timing, pattern = time_columns(sheet, options), (options.columns or "*").lower()
    # A first column without a name is pandas' index.
    columns = [n for n in sheet.filled() if n and not sheet.names[n]]
    if columns and not options.columns:
        raise sheet.error(f"{sheet.describe(columns[0])} needs the name of its run")
    columns = [
        column
        for column, name in enumerate(sheet.names)
        if name and column not in timing.values() and fnmatchcase(name.lower(), pattern)
        if not re.search("__(MIN|MAX)$| - _step$", name)
    ]
    if not (names := [sheet.names[column] for column in columns]):
        raise sheet.error(f"no column is a run under {quoted(pattern)}. {offer(sheet.names)}")
    fitness = np.array(
        [
            replace(sheet, advice=f"; if it is no run, {_CHOOSE}").numbers(column)
            for column in columns
        ]
    )
    for name, values in zip(names, fitness, strict=True):
        # Weights & Biases exports a line's mean, minimum and maximum, which agree for one run.
        for bound in sheet.find_all([f"{name}__MIN", f"{name}__MAX"]):
            problem = "that differs from the mean, so the line is several runs: export it ungrouped"
            sheet.refuse(bound, np.abs(sheet.numbers(bound) - values) > 0, problem)
    if problem_of_layout := _doubt(names, fitness, options):
        raise sheet.error(problem_of_layout)
    times = {unit: sheet.times(column, unit) for unit, column in timing.items()}
    for unit, time in times.items():
        sheet.refuse(timing[unit], np.diff(time, prepend=-1) <= 0, "time must climb down the rows")
    sheet.origin.note(None, f"the runs are the columns {some(list(map(quoted, names)))}")
    # The cells after a run's end are empty.
    lengths = len(sheet) - np.isnan(fitness)[:, ::-1].argmin(axis=1)
    run, row = (np.arange(len(sheet)) < lengths[:, None]).nonzero()
    known = {unit: time[row] for unit, time in times.items()} or {"generation": row.astype(float)}
    steps = steps_of(run, sheet.lines[row], fitness=fitness[run, row], **known)
    runs = Sheet(sheet.origin, ["run"], [pa.array(names)], sheet.lines[lengths - 1])
    declared = Declared(form="a column for each run", judged="fitness", when=", in any step")
    return Log(declared, runs, steps, steps)


def _doubt(names: list[str], fitness: Floats, options: SummaryOptions) -> str | None:
    """Why a column may be no run. A pattern under --columns has settled that."""
    cost = -fitness if options.maximize else fitness
    improves_across = len(cost) > 2 and cost.size > 6 and (cost[1:] <= cost[:-1]).all()
    if names_a_run(names[0]) or (improves_across and np.diff(cost).max(initial=0) > 0):
        advice = "transpose the table, or else add --rows steps"
        return None if options.rows else f"each row seems to be a run: if so, {advice}"
    if options.columns:
        return None
    measures = list(dict.fromkeys(name.rpartition(" - ")[2] for name in names if " - " in name))
    if len(measures) > 1:
        return f"the columns may be several measures: {_CHOOSE}, such as '* - {measures[0]}'"
    strides = np.diff(fitness[0])
    climbs = strides.size > 1 and (strides > 0).all()
    if re.match(_TIME, plain(names[0])) or (climbs and not (options.maximize and any(strides % 1))):
        advice = f"give it to --generation or --evaluations, or {_CHOOSE}"
        return f"column {quoted(names[0])} seems to count steps: {advice}"
    for name, values in zip(names, fitness, strict=True):
        if re.fullmatch(rf"({STATISTIC})(_\D*)?", plain(name)):
            return f"column {quoted(name)} sums runs up and is not one: {_CHOOSE}"
        if values.size > 2 and (values == values[0]).all():
            return f"column {quoted(name)} never changes, so it may be no run: {_CHOOSE}, or '*'"
    return None
