"""What the statistics commands print: a result in one of five formats, and remarks beside it."""

import json
import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum

from success_rates.render import markup
from success_rates.render.escaping import one_line
from success_rates.render.markup import PrintedTable
from success_rates.spreadsheet import Row, as_csv


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"
    LATEX = "latex"


def show(
    numbers: Row | Sequence[Row],
    table: PrintedTable | Sequence[PrintedTable],
    output_format: Format,
) -> None:
    """Print the numbers in full (CSV, JSON) or the tables, which round them for a reader."""
    tables = [table] if isinstance(table, PrintedTable) else table
    match output_format:
        case Format.CSV:
            result = as_csv([numbers] if isinstance(numbers, Mapping) else numbers)
        case Format.JSON:
            result = json.dumps(numbers, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
        case Format.MARKDOWN:
            result = "\n".join(map(markup.markdown, tables))
        case Format.LATEX:
            result = "\n".join(map(markup.latex, tables))
        case Format.TEXT:
            result = "\n".join(map(markup.plain_text, tables))
    sys.stdout.write(result)
    sys.stdout.flush()
    if output_format in (Format.CSV, Format.JSON) and tables[0].note:
        remark("note", tables[0].note)


def remark(kind: str, message: str) -> None:
    """A note or a warning. It goes to standard error, so that the result can be piped."""
    print(f"{kind}: {one_line(message)}", file=sys.stderr)
