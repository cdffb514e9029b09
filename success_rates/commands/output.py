"""What the statistics commands print: a result in one of five formats, and remarks beside it."""

import csv
import io
import json
import math
import re
import sys
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from figures import markup
from figures.markup import Grid

Record = Mapping[Any, Any]
_FORMULA = re.compile(r"[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"
    LATEX = "latex"


def show(numbers: Record | Sequence[Record], grid: Grid, output_format: Format) -> None:
    """Print the numbers in full (CSV, JSON) or the grid, which rounds them for a reader."""
    match output_format:
        case Format.CSV:
            result = as_csv([numbers] if isinstance(numbers, Mapping) else numbers)
        case Format.JSON:
            result = json.dumps(numbers, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
        case Format.MARKDOWN:
            result = markup.markdown(grid)
        case Format.LATEX:
            result = markup.latex(grid)
        case Format.TEXT:
            result = as_text(grid)
    sys.stdout.write(result)
    sys.stdout.flush()
    if output_format in (Format.CSV, Format.JSON) and grid.note:
        remark("note", grid.note)


def remark(kind: str, message: str) -> None:
    """A note or a warning. It goes to standard error, so that the result can be piped."""
    print(f"{kind}: {markup.one_line(message)}", file=sys.stderr)


def as_csv(records: Sequence[Record]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_csv_cell, records[0]))
    writer.writerows(map(_csv_cell, record.values()) for record in records)
    return text.getvalue()


def as_text(grid: Grid) -> str:
    rows = [[markup.one_line(cell) for cell in row] for row in (grid.header, *grid.rows)]
    widths = [max(map(_screen_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = []
        for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - _screen_width(cell))
            cells.append(cell + padding if column < grid.text_columns else padding + cell)
        lines.append("  ".join(cells).rstrip())
    if grid.note:
        lines += ["", *textwrap.wrap(markup.one_line(grid.note), 88, break_on_hyphens=False)]
    return "\n".join(lines) + "\n"


def _csv_cell(value: Any) -> Any:
    if isinstance(value, float) and math.isnan(value):
        return ""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value  # a spreadsheet would otherwise run it as a formula
    return value


def _screen_width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )
