"""A table that holds nothing but numbers, such as the cases of a regression."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from success_rates.tables.delimited import read_delimited
from success_rates.tables.header import check_text_above, header_above_values, numbering
from success_rates.tables.sheet import Floats, Integers, Sheet, matching
from success_rates.tables.text import Origin, head_of, read_text


class NumberTable(NamedTuple):
    names: list[str] | None  # None without a header
    values: Floats  # rows × columns
    lines: Integers  # of the rows, in the file


def read_numbers(path: Path, most_rows: int) -> NumberTable:
    """True and false are 1 and 0. A cell that is no number is refused, with its line."""
    if not path.is_file():
        raise ValueError(f"{path} is not a file")
    origin = Origin(str(path), path)
    data = read_text(origin)
    # T and F are values too, but "t,f" and a line with other letters are names.
    is_names = re.compile(r"(?i)[^\W\dtfe]|(?-i:^\W*t\W+f\W*$)").search
    head = [
        line if is_names(line) else re.sub(r"(?i)\b[tf]\b", "1", line)
        for line in head_of(origin, data)
    ]
    if (header := header_above_values(head)) is None:
        raise ValueError(f"{path} has no row of numbers")
    check_text_above(origin, head, header)
    has_names = header.names != numbering(len(header.names))
    sheet = read_delimited(origin, data, header, may_repeat=has_names)
    if len(sheet) > most_rows:
        raise origin.error(sheet.lines[most_rows], f"the limit is {most_rows:,} rows")
    named = [n for n, name in enumerate(sheet.names) if name and has_names]
    columns = sorted({*named, *sheet.filled()})
    names = [sheet.names[column] for column in columns] if has_names else None
    return NumberTable(names, np.column_stack([_numbers(sheet, n) for n in columns]), sheet.lines)


def _numbers(sheet: Sheet, column: int) -> Floats:
    text = sheet.text(column)
    for words, number in (("true|t|yes", "1"), ("false|f|no", "0")):
        text = pc.if_else(matching(text, words), number, text)
    values = replace(sheet, names=[sheet.names[column]], columns=[text]).numbers(0)
    sheet.refuse(column, np.isnan(values), "every cell needs a number")
    return values
