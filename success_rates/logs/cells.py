"""The cells under a header, as text, labels or numbers. Every error names its line."""

import csv
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from success_rates.logs.batch import Flags, Integers, bad_line, quoted
from success_rates.logs.columns import Header
from success_rates.stats.intervals import Floats

SUCCESS_LABELS = ("1", "1.0", "1,0", "true", "yes", "success")
FAILURE_LABELS = ("0", "0.0", "0,0", "false", "no", "failure")
LARGEST_COUNT = 100_000_000
_MISSING = ("", "nan", "-nan", "na", "n/a", "none", "null")
_NUMBER = r"[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?|inf|infinity)|nan"
_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
_BLOCK = 100_000  # rows held as Python strings at a time


@dataclass(frozen=True)
class Cells:
    """Some columns of a table, by their number, in a frame whose index is the line."""

    header: Header
    frame: pd.DataFrame

    @property
    def lines(self) -> Integers:
        return self.frame.index.to_numpy()

    def where(self, rows: Flags) -> "Cells":
        return Cells(self.header, self.frame[rows])

    def names(self, column: int) -> "pd.Series[str]":
        self.refuse(column, self.frame[column] == "", "every row needs a value there")
        return self.frame[column]

    def labels(self, column: int) -> Flags:
        text = self.frame[column].str.lower()
        unknown = ~text.isin(SUCCESS_LABELS + FAILURE_LABELS)
        self.refuse(column, unknown, "a label is 1/0, true/false, yes/no or success/failure")
        return text.isin(SUCCESS_LABELS).to_numpy()

    def numbers(self, column: int) -> Floats:
        """Real numbers, with a decimal point or a decimal comma. A missing one is NaN."""
        text = self.frame[column].str.lower()
        if not (is_number := text.str.fullmatch(_NUMBER)).all():
            # DEAP's statistics of a single objective can come as [0.5] or (0.5,).
            text = text.str.replace(
                r"^(?:\[\s*([^\s,]*)\s*\]|\(([^\s,]*),\))$", r"\1\2", regex=True
            )
            text = text.mask(text.isin(_MISSING), "nan").str.replace("−", "-")
            is_number = text.str.replace(",", ".").str.fullmatch(_NUMBER)
        self.refuse(column, ~is_number, "that is not a number")
        self._refuse_thousands(column, text)
        # Arrow rounds correctly. pd.to_numeric can be a bit off, which matters at the target.
        return np.asarray(text.str.replace(",", ".").astype("float64[pyarrow]"), float)

    def counts(self, column: int, what: str) -> Integers:
        """Whole numbers from 0. `what` says what they count."""
        text = self.frame[column]
        rule = f"{what} must be a whole number from 0"
        self.refuse(column, text.str.endswith("%"), f"{rule}, not a rate")
        self.refuse(column, text.str.fullmatch(_THOUSANDS), f"{rule} with no thousands separator")
        values = self.numbers(column)
        self.refuse(column, (values > 0) & (values < 1), f"{rule}, not a rate")
        self.refuse(column, (values != np.floor(values)) | (values < 0), rule)
        self.refuse(column, values > LARGEST_COUNT, f"the limit is {LARGEST_COUNT:,}")
        return values.astype(np.int64)

    def refuse(self, column: int, rows: "Flags | pd.Series[bool]", reason: str) -> None:
        """Raise an error for the first of `rows`, if there is any."""
        if not rows.any():
            return
        row = int(np.argmax(rows))
        cell = self.frame[column].iloc[row]
        found = f"holds {quoted(cell)}" if cell else "is empty"
        others = f" (and so on, {rows.sum():,} rows in all)" if rows.sum() > 1 else ""
        problem = f"column {quoted(self.header.names[column])} {found}{others}: {reason}"
        raise bad_line(self.header.path, self.lines[row], problem)

    def _refuse_thousands(self, column: int, text: "pd.Series[str]") -> None:
        """Stop where a mark could be either a decimal mark or a thousands separator."""
        commas, points = (text.str.contains(mark, regex=False) for mark in ",.")
        if commas.any() and points.any():
            rarer = commas if commas.sum() <= points.sum() else points
            self.refuse(column, rarer, "the column mixes decimal points and commas")
        unusual = points if self.header.separator == ";" else commas
        if unusual.any() and text[unusual].str.fullmatch(_THOUSANDS).all():
            self.refuse(
                column,
                unusual,
                "the mark could be a decimal mark or a thousands separator; "
                "save the file with commas between cells, decimal points and no other marks",
            )


def read_cells(header: Header, text: Iterable[str], columns: list[int]) -> Cells:
    """Read `columns` from the lines of a whole file. Skips blank rows and repeated headers."""
    rows = _rows(header, islice(text, header.line, None))
    blocks = []
    while True:
        lines = array("q")
        cells: list[str] = []
        for line, row in islice(rows, _BLOCK):
            lines.append(line)
            cells += [row[column] for column in columns]
        if not lines:
            break
        block = {
            column: pd.Series(cells[place :: len(columns)], dtype="str").str.strip().array
            for place, column in enumerate(columns)
        }
        blocks.append(pd.DataFrame(block, index=np.array(lines)))
    if not blocks:
        raise header.error("there are no runs under the header")
    return Cells(header, pd.concat(blocks) if len(blocks) > 1 else blocks[0])


def _rows(header: Header, text: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    names = header.names
    width = max(column for column, name in enumerate(names) if name) + 1
    if header.separator == " ":
        text = (line.strip() + "\n" for line in text)
    reader = csv.reader(text, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = end = header.line
    last: tuple[int, list[str]] = (0, [])
    try:
        for row in reader:
            line, end = end + 1, header.line + reader.line_num
            is_blank = not (row and row[0].strip()) and not "".join(row).strip()
            if is_blank and not (width == 1 and row == [""]):  # pandas' lone missing value
                continue
            if len(row) != width and (len(row) < width or "".join(row[len(names) :]).strip()):
                raise bad_line(header.path, line, _wrong_width(len(row), width))
            if row[width - 1].strip() != names[width - 1] or [c.strip() for c in row] != names:
                last = line, row
                yield last
    except csv.Error as error:
        problem = f"a quotation mark is unmatched, or has text after it ({error})"
        raise bad_line(header.path, end + 1, problem) from error
    _refuse_total(header, *last)


def _wrong_width(cells: int, width: int) -> str:
    cause = (
        "the file may have been cut short"
        if cells < width
        else "a separator inside a cell, such as a decimal comma, needs quotes around the cell"
    )
    return f"the header has {width} cells and this row has {cells}: {cause}"


def _refuse_total(header: Header, line: int, row: list[str]) -> None:
    """A spreadsheet's closing row would pass for one more run, or double the counts."""
    cells = [cell.strip().casefold() for cell in row]
    # "mean" or "sum" may well name a variant, but a variant's row has no gaps.
    pattern = r"(grand )?totals?:?" + (r"|(sum|mean|average):?" if "" in cells else "")
    if any(re.fullmatch(pattern, cell) for cell in cells):
        raise bad_line(header.path, line, "this looks like a row of totals, not of runs: delete it")
