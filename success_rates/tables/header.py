"""Find the header and the separator of a table in text."""

import csv
import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from success_rates.tables.sheet import FAILURE_LABELS, NUMBER, SUCCESS_LABELS, plain
from success_rates.tables.text import NoTableError, Origin

SEPARATORS = ("\t", ";", ",", "|", " ")
_VALUE = re.compile(
    rf"[(\[\s]*(np\.\w+\()?({NUMBER})[,)\]\s]*|n/?a|{'|'.join(SUCCESS_LABELS + FAILURE_LABELS)}",
    re.IGNORECASE,
)


class Header(NamedTuple):
    line: int  # the rows start after it
    separator: str
    names: list[str]


def split(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def is_value(cell: str) -> bool:
    """Whether a cell holds a number or a label."""
    return _VALUE.fullmatch(cell) is not None


def is_comment(line: str) -> bool:
    """A spreadsheet's #N/A or #DIV/0! is a cell."""
    return re.match(r"\s*#(?!N/A|[A-Z/0]+[!?])", line) is not None


def uncommented(line: str) -> str:
    """numpy.savetxt and gnuplot's users comment their headers out."""
    return re.sub(r'^\s*#(\s+(?=[\w"])|(?=gen|run\b))', "", line)


def numbering(width: int) -> list[str]:
    return [str(place + 1) for place in range(width)]


def rows_of(head: list[str]) -> dict[int, str]:
    """By their numbers, the lines that are no blanks, rules or comments."""
    lines = enumerate(head, 1)
    return {n: line for n, line in lines if line.strip(' \t,;|=+:-"') and not is_comment(line)}


def header_naming(head: list[str], judged: Sequence[str]) -> Header | None:
    """The first line that names one of these columns, under the separator with which it does."""
    rows = rows_of(head)
    wanted = {plain(prefix + name) for name in judged for prefix in ("", "fitness.")}
    for (number, line), separator in product(enumerate(head, 1), SEPARATORS):
        names = split(uncommented(line), separator)
        if wanted.isdisjoint(map(plain, names)):
            continue
        below = next((rows[n] for n in rows if n > number and rows[n] != line), "")
        cells = split(below, separator)
        if len(cells) == len(names) + 1 and below.startswith(f'"1"{separator}'):
            names = ["", *names]  # R's write.table has no name for its row names
        under = next((c for n, c in zip(names, cells, strict=False) if plain(n) in wanted), "")
        if separator == " ":
            is_title = len(names) != len(cells) or not any(map(is_value, cells))
        elif sum(map(bool, names)) == 1:
            is_title = not is_value(under) and bool(re.search(r"\w\W*[\t;,| ]", below))
        else:
            is_title = 0 < len(cells) < len(names) and not re.search(r'["\d]', below)
        # In a row such as "GP,1,success", the word is a label and not the name of a column.
        above = next((split(rows[n], separator) for n in reversed(rows) if n < number), [])
        is_row = under.lower() in ("", "success", "failure") and (
            (len(above) == len(names) and all(above))
            or any(
                name and plain(name) != "success" and (name == cell or is_value(name))
                for name, cell in zip(names, cells, strict=False)
            )
        )
        if not (is_title or (is_row and "success" in map(plain, names))):
            return Header(number, separator, names)
    return None


def header_above_values(head: list[str], may_be_numbered: bool = False) -> Header | None:
    """The line above the first row of values. Where that is no header, the names are 1, 2, ..."""
    rows, above = rows_of(head), 0
    for number, line in rows.items():
        separator, cells = cells_of(line)
        filled, values = list(filter(None, cells)), list(filter(is_value, cells))
        names = split(rows.get(above, ""), separator)
        is_named = len(names) >= len(cells) and sum(map(bool, names)) >= max(len(filled) - 1, 1)
        # pandas heads unnamed columns with their numbers, which would pass for a first row.
        counts_up = values in ([str(first + n) for n in range(len(values))] for first in (0, 1))
        is_header = counts_up and len(values) > 1 and may_be_numbered and not is_named
        if len(values) * 2 > len(filled) and not is_header:
            if is_named:
                return Header(above, separator, names)
            size = max(place for place, cell in enumerate(cells, 1) if cell)
            return Header(number - 1, separator, numbering(size))
        above = number
    return None


def header_given(origin: Origin, head: list[str], names: list[str]) -> Header:
    """Under --names, the rows start at the first line that has values or as many cells."""
    for number, line in rows_of(head).items():
        separator, cells = cells_of(line, len(names))
        values, is_fitting = sum(map(is_value, cells)), len(cells) == len(names)
        if list(map(plain, cells)) == list(map(plain, names)):
            return Header(number, separator, cells)
        if values * 2 > len(cells) or (is_fitting and (values or separator != " ")):
            if len(list(filter(None, cells))) > len(names) or len(cells) < len(names):
                raise origin.error(
                    number, f"--names has {len(names)} names, and this row {len(cells)}"
                )
            return Header(number - 1, separator, names)
    raise NoTableError(f"{origin.name} has no row with a cell for each of --names")


def cells_of(line: str, expected: int = 0) -> tuple[str, list[str]]:
    """The separator that gives the expected number of cells, or else the cleanest values."""

    def merit(reading: tuple[str, list[str]]) -> tuple[bool, ...]:
        cells = [cell for cell in reading[1] if cell]
        are_values = len(cells) > 1 and all(map(is_value, cells))
        return len(cells) == expected, are_values, len(cells) > 1, len(reading[1]) > 1

    return max(((separator, split(line, separator)) for separator in SEPARATORS), key=merit)


def check_text_above(origin: Origin, head: list[str], header: Header) -> None:
    """A title is passed over, and a line that could be a row is refused."""
    (line, separator, names), rows = header, rows_of(head)
    beneath = next((split(rows[n], separator) for n in rows if n > line), [])
    for number, cells in ((n, split(rows[n], separator)) for n in rows if n < line):
        values = [cell for cell, other in zip(cells, beneath, strict=False) if is_value(other)]
        is_like_row = len(cells) == len(beneath) and any(values) and all(map(is_value, values))
        if cells != names and (is_like_row or (len(cells) > 1 and all(map(is_value, cells)))):
            problem = f"this could be a row, but the table starts only in line {line}"
            advice = "move it under the header if it is one, or else start it with #"
            raise NoTableError(f"{origin.at(number)}: {problem}: {advice}")
