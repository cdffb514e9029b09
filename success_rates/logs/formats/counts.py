"""Tables of counts, and the counts behind the rounded rates that papers print."""

import math
import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from success_rates.logs.log import Declared, Log, steps_of
from success_rates.logs.options import SummaryOptions
from success_rates.tables.sheet import LARGEST_COUNT, Floats, Integers, Sheet, numbered
from success_rates.tables.text import quoted

MARKS = "*_†‡$ "  # of bold type, and of significance
_NUMBER = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[+-][0-9]{1,2})?"
_CELL = (
    rf"^(?:(?P<k>[0-9]{{1,9}}) ?/ ?(?P<n>[0-9]{{1,9}})|"
    rf"(?P<number>{_NUMBER})(?: ?%?[ $*]*(?:±|\+/?-)[ $]*{_NUMBER})? ?%?)$"
)


def parse_counts(whole: Sheet, kept: Integers | slice, column: int, options: SummaryOptions) -> Log:
    sheet, name = whole.take(kept), str(options.runs or "runs")
    if sheet.find(name) == column:
        raise ValueError("the successes and --runs name the same column")
    if options.rate:  # whose rows outside --where can show that the unit is wrong
        cells = np.arange(len(whole)), np.full(len(whole), column)
        successes, runs = (n[kept] for n in printed_counts(whole, *cells, "shares", options))
    else:
        successes, runs = sheet.counts(column, "a count of successes"), runs_of_rows(sheet, name)
        sheet.refuse(column, successes > runs, "that is more than the runs")
    rows = steps_of(np.arange(len(sheet)), sheet.lines, successes=successes, runs=runs)
    counts, groups = rows[["successes", "runs"]], map(sheet.text, sheet.find_all(options.by))
    for group in (np.zeros(len(sheet)), numbered(groups, len(sheet))):
        is_sum = (2 * counts == counts.groupby(group).transform("sum")).all(axis=1)
        is_sum &= rows.groupby(group)["run"].transform("size") > 2
        problem = "this row sums the others. Delete it if it has totals, and else split it in two"
        sheet.refuse(column, is_sum.to_numpy(), problem)
    kind = "rates" if options.rate else "counts"
    words = f"it is among the {kind} in column {sheet.names[column]}"
    return Log(Declared(form=f"{kind}, added up within each group", judged=words), sheet, rows)


def runs_of_rows(sheet: Sheet, given: str) -> Floats:
    """What `--runs` gives: a column, or failing that one number for all rows."""
    if sheet.find(given) is None and re.fullmatch("-?[0-9]{1,30}", given):
        if not 1 <= int(given) <= LARGEST_COUNT:
            raise ValueError(f"--runs must be from 1 to {LARGEST_COUNT:,}, not {given}")
        return np.full(len(sheet), float(given))
    runs = sheet.counts(column := sheet.require(given), "a count of runs")
    sheet.refuse(column, runs == 0, "there must be at least one run")
    return runs


def cell_texts(sheet: Sheet, column: int) -> pa.ChunkedArray:
    return pc.utf8_lower(pc.utf8_trim(sheet.text(column), MARKS))


def printed_counts(
    sheet: Sheet, rows: Integers, columns: Integers, unit: str, options: SummaryOptions
) -> tuple[Floats, Floats]:
    """The successes and runs of cells like 12/50, 24% and 78 ± 3%.

    A bare number is in `unit`, unless --cells or a % in its column's heading says otherwise.
    """
    texts = {column: cell_texts(sheet, column).to_pylist() for column in set(columns.tolist())}
    text = pd.Series([texts[column][row] for row, column in zip(rows, columns, strict=True)])

    def place(cell: Any) -> str:
        return f"{sheet.origin.at(sheet.lines[rows[cell]])}, {sheet.describe(columns[cell])}"

    def refuse(wrong: Any, problem: str) -> None:
        if wrong.any():
            raise ValueError(f"{place(n := wrong.argmax())} holds {quoted(text[n])}: {problem}")

    parts, unit = text.str.extract(_CELL), options.cells or unit
    is_number, numbers = parts["number"].notna().to_numpy(), parts["number"].str.replace(",", ".")
    refuse(~is_number & parts["k"].isna(), "a cell is written like 12, 12/50, 0.24 or 24%")
    refuse(is_number & (options.runs is None), "say how many runs that is out of, with --runs N")
    values, runs = numbers.fillna(parts["k"]).to_numpy(float, True), parts["n"].to_numpy(float)
    if options.runs is not None:
        runs = np.where(is_number, runs_of_rows(sheet.take(rows), str(options.runs)), runs)
    refuse((runs < 1) | (runs > LARGEST_COUNT), f"the runs number from 1 to {LARGEST_COUNT:,}")
    in_heading = np.array(["%" in name and not options.cells for name in sheet.names])[columns]
    is_percent = text.str.contains("%").to_numpy() | in_heading | (unit == "percent")
    is_rate, scales = is_number & (is_percent | (unit == "shares")), np.where(is_percent, 100, 1)
    say = "say what a bare number is, with --cells counts, shares or percent"
    refuse(~is_rate & (values % 1 > 0), f"that is no count; {say}")
    refuse(values > np.where(is_rate, scales, runs), f"that is more than all of the runs; {say}")
    is_guess = is_number & ~is_percent & (values > 0) & (options.cells is None)
    refuse(is_guess & is_percent.any(), f"other cells are percentages; {say}")
    refuse(is_guess & ~is_rate & (values.max() <= 1), f"no count is above 1; {say}")
    cells = is_rate.nonzero()[0]
    digits = [10.0 ** int(Decimal(numbers[n]).as_tuple().exponent) / scales[n] for n in cells]
    finest = min(digits, default=0)
    for cell, digit in zip(cells, digits, strict=True):
        rate, size = values[cell] / scales[cell], int(runs[cell])
        # A spreadsheet drops the zeros that end a number, so 40% beside 86.7% is first 40.0%.
        if not (fitting := _rounding_to(rate, finest, size) or _rounding_to(rate, digit, size)):
            below = min(math.floor(rate * size), size - 1)
            nearest = " and ".join(f"{k}/{size} = {k / size:.2%}" for k in (below, below + 1))
            raise ValueError(
                f"{place(cell)}: no count of {size:,} runs gives {quoted(text[cell])}; the nearest "
                f"are {nearest}. Either the rate or the number of runs is wrong"
            )
        values[cell] = taken = min(max(round(rate * size), fitting[0]), fitting[-1])
        if len(fitting) > 1:
            span = f"any count from {fitting[0]:,} to {fitting[-1]:,} of {size:,} runs"
            problem = f"{span} gives {text[cell]}; {taken:,} is taken"
            sheet.origin.warnings.append((place(cell), problem))
    return values, runs


def _rounding_to(rate: float, last_digit: float, runs: int) -> range:
    reach = max(last_digit / 2, 1e-9) + 1e-12  # a tie may have been rounded either way
    lowest, highest = math.ceil((rate - reach) * runs), math.floor((rate + reach) * runs)
    return range(max(lowest, 0), min(highest, runs) + 1)
