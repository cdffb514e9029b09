"""Named columns from any source, read as names, labels or numbers. Every error names its row."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from success_rates.tables.text import NoTableError, Origin, quoted
from success_rates.wording import some

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Column = int | str | Path  # the number of a column, or else the value that all rows share

SUCCESS_LABELS = ("1", "1.0", "1,0", "true", "yes", "success")
FAILURE_LABELS = ("0", "0.0", "0,0", "false", "no", "failure")
MISSING_CELLS = ("", "nan", "-nan", "na", "n/a", "none", "null", "-")
BLANK_CELLS = ("", '"', "''", "〃", "”", "„")  # or ditto marks
LARGEST_COUNT = 100_000_000
LARGEST_EVALUATIONS = 10**15
NUMBER = r"[+-]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?|inf|infinity)|nan"
_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
# DEAP's statistics of a single objective can come as [0.5], (0.5,) or (np.float64(0.5),).
_WRAPPERS = (r"^(?:\[\s*([^\s,]*)\s*\]|\(([^\s,]*),\))$", r"^np\.(?:float|u?int)[0-9]+\((.*)()\)$")


@dataclass(frozen=True)
class Sheet:
    origin: Origin
    names: list[str]
    columns: Sequence[Any]  # Arrow arrays or pandas Series, converted only if they are used
    lines: Integers  # of the rows
    header_line: int | None = None
    repeated_headers: Sequence[int] = ()  # their lines
    separator: str = ","
    facts: dict[str, str] = field(default_factory=dict)  # usable like columns
    advice: str = ""  # ends a message about a column that cannot be read

    def __len__(self) -> int:
        return self.lines.size

    def take(self, rows: Integers | slice) -> "Sheet":
        is_range = isinstance(rows, slice)
        columns = [column[rows] if is_range else column.take(rows) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows])

    def find(self, name: str) -> int | None:
        """The column with this name, whatever its case. One without a name goes by its number."""
        for matches in (
            [name == (other or str(number)) for number, other in enumerate(self.names, 1)],
            [plain(name) == plain(other) != "" for other in self.names],
            [f"fitness.{name}".casefold() == other.casefold() for other in self.names],
        ):
            if sum(matches) > 1:
                raise self.error(f"more than one column is called {quoted(name)}: rename one")
            if any(matches):
                return matches.index(True)
        return None

    def find_all(self, names: Iterable[str]) -> list[int]:
        return [column for name in names if (column := self.find(name)) is not None]

    def require(self, name: str) -> int:
        if (column := self.find(name)) is None:
            names = [*self.origin.wildcards, *self.facts, *self.names]
            problem = f"there is no column {quoted(name)}. {offer(names)}{self.advice}"
            raise NoTableError(f"{self.origin.at(self.header_line)}: {problem}")
        return column

    def lookup(self, name: str) -> Column | None:
        """A wildcard, a fact, a column, or failing those `file` or `folder`."""
        shared, column = self.facts | self.origin.wildcards, self.find(name)
        if name in shared or column is not None:
            return shared.get(name, column)
        return {plain(key): v for key, v in (self.origin.places | shared).items()}.get(plain(name))

    def locate(self, name: str) -> Column:
        column = self.lookup(name)
        return self.require(name) if column is None else column

    def describe(self, column: int) -> str:
        return f"column {quoted(self.names[column]) if self.names[column] else column + 1}"

    def error(self, problem: str) -> ValueError:
        return self.origin.error(self.header_line, problem)

    def filled(self) -> list[int]:
        """The columns that are not wholly empty."""
        return [n for n in range(len(self.names)) if not matching(self.text(n), "").all()]

    def cells(self, column: Column) -> pa.ChunkedArray:
        """Text without its padding, or numbers if the source has typed them."""
        if not isinstance(column, int):
            return pa.chunked_array([pa.repeat(str(column), len(self))])
        values = self.columns[column]
        if isinstance(values, pd.Series):
            values = _from_pandas(values)
        if isinstance(values, pa.Array):
            values = pa.chunked_array([values])
        if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
            return values
        return pc.utf8_trim_whitespace(values.cast(pa.string()))

    def text(self, column: Column) -> pa.ChunkedArray:
        text = self.cells(column).cast(pa.string())
        return text.fill_null("") if text.null_count else text

    def levels(self, column: Column, *, complete: bool = True) -> tuple[Integers, list[Any]]:
        """The column's distinct values in order of appearance, and which of them each row has."""
        if not isinstance(column, int):
            return np.zeros(len(self), np.int32), [column]
        coded = pc.dictionary_encode(self.cells(column), "encode").combine_chunks()
        codes = coded.indices.to_numpy()
        levels = ["" if value is None else str(value) for value in coded.dictionary.to_pylist()]
        if complete and not set(levels).isdisjoint(BLANK_CELLS):
            self.require_cells(column)
        return codes, levels

    def require_cells(self, column: int, *more_blanks: str) -> None:
        is_blank = pc.is_in(self.text(column), pa.array(BLANK_CELLS + more_blanks)).to_numpy()
        self.refuse(column, is_blank, "write its value out in every row")

    def labels(self, column: int) -> Flags:
        codes, levels = self.levels(column, complete=False)
        known = np.array([level.lower() in SUCCESS_LABELS + FAILURE_LABELS for level in levels])
        advice = f"name any other word for a success, as in --success {self.names[column]}=ok"
        self.refuse(column, ~known[codes], f"a label is 1/0, true/false or yes/no; {advice}")
        return np.array([level.lower() in SUCCESS_LABELS for level in levels])[codes]

    def numbers(self, column: int) -> Floats:
        """Real numbers, with a decimal point or a decimal comma. A missing one is NaN."""
        if self.separator != ";" and (values := self.plain_numbers(column)) is not None:
            return values
        text = pc.replace_substring(pc.utf8_lower(self.text(column)), "−", "-")
        if pc.any(pc.match_substring_regex(text, r"[(\[]")).as_py():
            for wrapper in _WRAPPERS:
                text = pc.replace_substring_regex(text, wrapper, r"\1\2")
        text = pc.if_else(pc.is_in(text, pa.array(MISSING_CELLS)), "nan", text)
        if (is_odd := ~matching(text, NUMBER)).any():
            several = matching(text, r"[(\[].*[0-9][.)]*[,\s]+\S*[0-9].*[)\]]")
            self.refuse(column, several, "that is several numbers, as of several objectives")
            self.refuse(column, is_odd, "that is not a number")
        commas, points = (pc.match_substring(text, mark).to_numpy() for mark in ",.")
        if commas.any() and points.any():
            rarer = commas if commas.sum() <= points.sum() else points
            self.refuse(column, rarer, "the column mixes decimal points and commas")
        unusual = points if self.separator == ";" else commas
        if unusual.any() and matching(text.filter(unusual), _THOUSANDS).all():
            advice = "save the file with commas between cells, decimal points and no other marks"
            problem = f"the mark could be a decimal mark or a thousands separator; {advice}"
            self.refuse(column, unusual, problem)
        return pc.replace_substring(text, ",", ".").cast(pa.float64()).to_numpy()

    def plain_numbers(self, column: int) -> Floats | None:
        """The numbers, if the column holds nothing else. Unlike pandas, Arrow rounds correctly."""
        with suppress(pa.ArrowInvalid):
            return self.cells(column).cast(pa.float64()).to_numpy()
        return None

    def counts(self, column: int, what: str, largest: int = LARGEST_COUNT) -> Floats:
        """Whole numbers from 0. `what` says what they count."""
        rule, text = f"{what} must be a whole number from 0", self.text(column)
        if not pc.all(pc.ascii_is_decimal(text)).as_py():
            self.refuse(column, matching(text, ".*%"), f"{rule}, not a rate")
            self.refuse(column, matching(text, _THOUSANDS), f"{rule} with no thousands separator")
        values = self.numbers(column)
        self.refuse(column, (values > 0) & (values < 1), f"{rule}, not a rate")
        self.refuse(column, (values != np.floor(values)) | (values < 0), rule)
        self.refuse(column, values > largest, f"the limit is {largest:,}")
        return values

    def times(self, column: int, unit: str) -> Floats:
        if unit == "generation":
            return self.counts(column, "a generation")
        return self.counts(column, "a number of evaluations", LARGEST_EVALUATIONS)

    def refuse(self, column: int, rows: Flags, reason: str) -> None:
        """Raise an error for the first of `rows`, if there is any."""
        if not rows.any():
            return
        row = int(rows.argmax())
        found = f"holds {quoted(cell)}" if (cell := self.text(column)[row].as_py()) else "is empty"
        others = f" (and so on, {rows.sum():,} rows in all)" if rows.sum() > 1 else ""
        problem = f"{self.describe(column)} {found}{others}: {reason}{self.advice}"
        raise self.origin.error(self.lines[row], problem)


def offer(names: Iterable[str]) -> str:
    listed = [quoted(name) for name in names if name]
    if {plain(name) for name in listed} == {"'gen'", "'nevals'"}:
        return (
            'pandas leaves DEAP\'s chapters out: export pd.DataFrame(logbook.chapters["fitness"])'
        )
    return f"The columns are {some(listed, 30)}" if listed else "Logs are grouped by their folder"


def _from_pandas(values: pd.Series) -> pa.Array:
    if isinstance(values.dtype, pd.SparseDtype):
        values = pd.Series(np.asarray(values))
    if len(values) and isinstance(values.iloc[0], np.ndarray):  # whose text has only eight digits
        values = values.map(lambda cell: str(np.ravel(cell)[0] if np.size(cell) == 1 else cell))
    # A float32 goes through its text, as it does in a file: there 0.1 is not above 0.1.
    is_exact = values.dtype.kind in "iu" or str(values.dtype).lower() == "float64"
    return pa.array(values if is_exact else values.astype("string"))


@cache
def plain(name: str) -> str:
    return re.sub(r"[\s_./:-]+", "_", name.casefold()).strip("_")


def tidy(name: str) -> str:
    """Names that differ only in spaces or in the coding of accents are one."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def matching(text: pa.ChunkedArray, pattern: str) -> Flags:
    return pc.match_substring_regex(text, f"(?i)^(?:{pattern})$").to_numpy()


def numbered(parts: Iterable[Integers | pa.ChunkedArray], size: int) -> Integers:
    """The distinct combinations of several columns' values, numbered in order of appearance."""
    codes = np.zeros(size, np.int64)
    for part in parts:
        if isinstance(part, pa.ChunkedArray):
            try:  # whole numbers take far less time and memory to tell apart than their text
                part = part.cast(pa.uint32()).to_numpy()
            except pa.ArrowInvalid:
                part = part.dictionary_encode().combine_chunks().indices.to_numpy()
        codes = pd.factorize(codes * (int(part.max()) + 1) + part, size_hint=1024)[0]
    return codes.astype(np.int32)
