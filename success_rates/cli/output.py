"""What the statistics commands print: a result in one of five formats, and remarks beside it."""

import json
import sys
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from enum import StrEnum

from success_rates.render import markup
from success_rates.render.markup import Grid
from success_rates.render.spreadsheet import Row, as_csv


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"
    LATEX = "latex"


def show(numbers: Row | Sequence[Row], grid: Grid, output_format: Format) -> None:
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


def _screen_width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )
