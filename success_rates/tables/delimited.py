"""The rows of a table in text, each with the number of its line."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from success_rates.tables.header import Header, is_comment, is_value, split, uncommented
from success_rates.tables.sheet import Integers, Sheet
from success_rates.tables.text import LONGEST_LINE, RECIPE, NoTableError, Origin

_RULE = r"(?:[+|: ]*+[-=]{3}[-=+|: ]*+|```\w*)"  # under a header, or around a pasted table


def read_delimited(origin: Origin, data: bytes, header: Header, may_repeat: bool = True) -> Sheet:
    """The rows under the header, but for blanks, comments and, if it `may_repeat`, the header."""
    line, separator, names = header
    # Each line follows a newline here, which a pattern finds far sooner than it does `^`.
    start = sum(map(len, islice(io.BytesIO(data), line)))
    body = b"\n" + memoryview(data)[start:]
    if separator == " ":
        while b"  " in body:
            body = body.replace(b"  ", b" ")
        body = body.replace(b" \n", b"\n").replace(b"\n ", b"\n").rstrip(b" ")
    if len(names) == 1:
        body = body.replace(b'\n""', b"\nnan")  # pandas' lone missing value is no blank row
    body, repeats = _only_rows(origin, body, header, set(names) - {""} if may_repeat else set())
    ends = np.flatnonzero(np.frombuffer(body, np.uint8) == ord("\n"))
    filled = np.flatnonzero(np.diff(ends, append=len(body)) > 1)
    lines: Integers = filled.astype(np.int32) + line + 1
    del ends, filled  # as long as the table
    if not lines.size:
        raise NoTableError(f"{origin.at(line)}: there are no rows under the header")
    table = None
    # Arrow lets a stray quotation mark swallow rows, and does not see one that follows a space.
    if b'"' not in body or not (body.count(b'"') % 2 or (separator != " " and b' "' in body)):
        with suppress(pa.ArrowInvalid):
            table = _parse(body, header)
    if table is None or len(table) != lines.size:
        body, lines = _tidied(origin, body, header)
        table = _parse(body, header)
    return Sheet(origin, names, table.columns, lines, line or None, repeats, separator)


def _only_rows(
    origin: Origin, body: bytes, header: Header, known: set[str]
) -> tuple[bytes, list[int]]:
    """The text with all other lines emptied, and the lines in which the header came again."""
    line, separator, names = header
    place, repeats = 0, []
    # If no row is without a #, it belongs to the first cell, as in runs named #1, #2, ...
    has_comments = re.search(rb"\n[ \t]*[^#\s]", body)

    def sorted_out(match: re.Match[bytes]) -> bytes:
        nonlocal line, place
        line, place = line + body.count(b"\n", place, match.end()), match.end()
        text = match[0][1:].decode()
        cells = split(uncommented(text), separator)
        if known and list(filter(None, cells)) == list(filter(None, names)):
            repeats.append(line)
        elif has_comments and is_comment(text):
            if _is_like_a_row(split(text.lstrip(" #"), separator), header):
                advice = "to count it, delete the # or put its cell in quotation marks"
                problem = "this could be a row or a comment. Delete the line to leave it out"
                raise origin.error(line, f"{problem}; {advice}")
        elif len(known.intersection(cells)) > 1 and not "".join(names).isdigit():
            problem = "this is a second header, of another table or of a summary"
            raise origin.error(line, f"{problem}: give each table its own file, or {RECIPE}")
        elif any(cells) and not re.fullmatch(_RULE, text):
            return match[0]
        return b"\n"

    gap, name = rf'[ \t"{separator}]', "|".join(map(re.escape, known)) or "(?!)"
    # A comment, a line that starts with a column's name, one of separators alone, or a rule.
    suspect = rf"(?m)\n(?:{gap}*+(?:#|(?:{name})(?:{gap}|$)|$(?<!\n))|{_RULE}$).*"
    return re.sub(suspect.encode(), sorted_out, body), repeats


def _is_like_a_row(cells: list[str], header: Header) -> bool:
    # Any sentence may have as many words as the table has columns.
    needed = min(len(cells) / 2, 2) if header.separator == " " else 1
    return len(cells) >= sum(map(bool, header.names)) and sum(map(is_value, cells)) >= needed


def _parse(body: bytes, header: Header) -> pa.Table:
    fields = [str(column) for column in range(len(header.names))]
    return arrow_csv.read_csv(
        pa.py_buffer(body),
        arrow_csv.ReadOptions(column_names=fields, use_threads=False, block_size=4 * LONGEST_LINE),
        arrow_csv.ParseOptions(delimiter=header.separator, newlines_in_values=True),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(fields, pa.string())),
        pa.system_memory_pool(),  # Arrow's own holds on to twice the table
    )


def _tidied(origin: Origin, body: bytes, header: Header) -> tuple[bytes, Integers]:
    """Rows with stray separators or cells that span lines, written again, and where they start."""
    line, separator, names = header
    size, lines = len(names), list[int]()
    width = max((place for place, name in enumerate(names, 1) if name), default=size)
    texts = map(bytes.decode, io.BytesIO(re.sub(rb'" +(?![^\t;,|\n])', b'"', body)))
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    try:
        for cells in reader:
            if cells and (len(cells) < width or "".join(cells[size:]).strip()):
                is_cut = line == header.line + body.count(b"\n")
                raise origin.error(line, _misfit(len(cells), size, is_cut, is_first=not lines))
            spanned = separator.join(cells).split("\n")
            if len(spanned) > 1 and {part.count(separator) + 1 for part in spanned} == {size}:
                problem = "quotation marks join lines that look like rows"
                raise origin.error(line, f"{problem}: if they are ditto marks, write the cells out")
            if cells:
                writer.writerow((cells + [""] * size)[:size])
                lines.append(line)
            line = header.line + reader.line_num
    except csv.Error as error:
        problem = f"a quotation mark is unmatched, or has text after it ({error})"
        raise origin.error(line, problem) from error
    return text.getvalue().encode(), np.array(lines)


def _misfit(cells: int, size: int, is_cut: bool, is_first: bool) -> str:
    cause = "fill it in if it is a row, or else delete it or start it with #"
    if cells > size:
        cause = "a separator inside a cell, such as a decimal comma, needs quotes around the cell"
    elif is_cut:
        cause = "the file may have been cut short"
    if is_first:
        cause += ". If the header lacks a cell for each column, name them all with --names A,B,C"
    return f"the header has {size} cells and this row has {cells}: {cause}"
