"""DEAP logbooks as `print` leaves them. Those exported through pandas are ordinary tables."""

import re
from dataclasses import replace

from success_rates.logs.columns import names_a_run
from success_rates.logs.formats.table import parse_table
from success_rates.logs.log import ALLOW, Log
from success_rates.logs.options import SummaryOptions
from success_rates.tables.delimited import read_delimited
from success_rates.tables.header import Header
from success_rates.tables.text import Origin

_RULE = r"[ \t]*-[- \t]*"  # under the titles of chapters


def parse_logbook(
    origin: Origin, data: bytes, head: list[str], options: SummaryOptions
) -> Log | None:
    line = next((n for n, text in enumerate(head, 1) if re.search(r"(^|\t) *gen *(\t|$)", text)), 0)
    names = printed = [cell.strip() for cell in head[line - 1].split("\t")]
    has_rows_above = any(text[:1].isdigit() and "\t" in text for text in head[: line - 1])
    # Other programs write such tables too, but they neither pad nor round.
    is_deap = "nevals" in printed or any(" \t" in text for text in head)
    if not (line and is_deap and printed[1:]) or has_rows_above or any(map(names_a_run, printed)):
        return None
    if line > 2 and re.fullmatch(_RULE, head[line - 2]):
        chapters = _chapters(*head[line - 3 : line])
        names = [f"{c}.{name}" if c else name for c, name in zip(chapters, printed, strict=True)]
        data = re.sub(rf"(?m)^.*\n{_RULE}$".encode(), b"\n", data)
    # Whatever else the script printed, such as its best individual, is not part of the table.
    rows = re.sub(rb"(?m)^[^\t\n0-9][^\t\n]*$", b"", data)
    sheet = read_delimited(origin, rows, Header(line, "\t", printed))
    log = parse_table(replace(sheet, names=names), options)
    # DEAP pads each cell to the width of those above it, so a narrower one has lost its end.
    above, last = (text.rpartition(b"\t")[2] for text in rows.rsplit(b"\n", 2)[-2:])
    if log.declared.judged == names[-1] and 0 < len(last) < len(above):
        problem = "the file seems cut short inside its last number"
        remedy = f"if it is whole, end it with a newline; if not, repeat the run, {ALLOW}"
        origin.incomplete(sheet.lines[-1], problem, remedy, options.allow_uneven)
    return replace(log, declared=replace(log.declared, digits=6))


def _chapters(titles: str, rules: str, header: str) -> list[str]:
    """Each column's chapter: the title over the rule of dashes under which the column starts."""
    spans = [rule.span() for rule in re.finditer("-+", rules.expandtabs())]
    chapters = list(zip(filter(None, map(str.strip, titles.split("\t"))), spans, strict=False))
    cells = header.split("\t")
    starts = [len("\t".join([*cells[:column], ""]).expandtabs()) for column in range(len(cells))]
    return [next((title for title, (a, b) in chapters if a <= start < b), "") for start in starts]
