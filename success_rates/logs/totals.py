"""A spreadsheet's totals and means, which would pass for more runs or double the counts."""

import re

import numpy as np

from success_rates.logs.header import is_value
from success_rates.logs.options import ReadOptions
from success_rates.logs.sheet import NUMBER, Sheet, matching

STATISTIC = r"(sub)?totals?|sum|mean|average|avg|median|std|stdev|sd|dev|min|max|best|worst|rate"
_HAS_STATISTIC = rf".*\b({STATISTIC})\b.*"


def check_ids(sheet: Sheet, column: int) -> None:
    """Every row must have a run's name, and among numbers "mean" is none."""
    numbers = sheet.plain_numbers(column)
    if numbers is None or np.isnan(numbers).any():
        text = sheet.text(column)
        sheet.refuse(column, matching(text, ""), "every row needs a value there")
        if matching(text, NUMBER).any():
            problem = "totals are not runs, so delete them"
            sheet.refuse(column, matching(text, _HAS_STATISTIC), problem)


def refuse_total(sheet: Sheet, options: ReadOptions) -> None:
    last = [cell.lower() for cell in sheet.row(-1)]
    # "mean" or "sum" may well name a variant, but a variant's row has no gaps.
    has_gaps = any(name and not cell for name, cell in zip(sheet.names, last, strict=True))
    words = r"(grand )?totals?:?" + (r"|(sum|mean|average):?" if has_gaps else "")
    for column, cell in enumerate(last):
        if re.fullmatch(words, cell) or (
            re.fullmatch(_HAS_STATISTIC, cell)
            and column not in sheet.find_all(options.by)
            and is_value(sheet.row(0)[column])
            and sheet.row(-2)[column].lower() != cell
        ):
            problem = "this looks like a row of totals, not of runs: delete it"
            raise sheet.origin.error(sheet.lines[-1], problem)
