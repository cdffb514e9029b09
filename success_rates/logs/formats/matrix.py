"""Tables as papers print them: problems along one side, and algorithms along the other."""

import re
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pyarrow as pa

from success_rates.logs.columns import selected
from success_rates.logs.formats.counts import cell_texts, printed_counts
from success_rates.logs.log import Declared, Log, steps_of
from success_rates.logs.options import SummaryOptions
from success_rates.tables.delimited import read_delimited
from success_rates.tables.header import SEPARATORS, Header, rows_of, split
from success_rates.tables.sheet import Sheet, matching, plain
from success_rates.tables.text import NoTableError, Origin, head_of, quoted

_RESULT = r"[0-9]+ ?/ ?[0-9]+|[0-9.,]+ ?%"
_MISSING = r"[-–—−]*|n/?a|nan"
_NUMERIC = r"\W*_*[0-9].*"
_TOTAL = r"(?i)((grand |sub)?totals?|sum|mean|average|avg\.?|overall|all|(mean|avg\.?) rank):?"
_MAY_SUM_UP = r".*\b(median|mean|average|total)\b.*"
_NO_RESULTS = r"d|dim|dimensions?|n|runs|size|budget|year|no|id|rank|[0-9_]+"
_PROBLEM = r"|(problem|task|instance|function|func|f)(_?(id|no))?|id|no|#"
_ALGORITHM = r"(model|method|algorithm|alg|approach|solver|optimi[sz]er|agent|policy|variant)s?"


def matrix_sheet(origin: Origin, data: bytes) -> Sheet:
    """The header is the first full line that has a row of as many cells, with a count, under it."""
    data = re.sub(rb"</?(b|i|u|em|strong)>", b"", data)
    if re.search(rb"&.*\\\\", data):  # LaTeX: keep the cells of the rows, and each row's line
        data = data.replace(rb"\pm", "±".encode())
        data = re.sub(rb"(?m)^[^&\n]*$|\\\\.*|\\(?=[%_])|\\[a-zA-Z]+|[{}]", b"", data)
        data = data.replace(b"\t", b" ").replace(b"&", b"\t")
    lines = rows_of(head_of(origin, data)).items()
    for ((number, line), (_, below)), separator in product(pairwise(lines), SEPARATORS):
        names, cells = split(line, separator), split(below, separator)
        pairs = zip(names[1:], cells[1:], strict=False)
        above_counts = [name for name, cell in pairs if re.match(_NUMERIC, cell)]
        if len(names) == len(cells) and above_counts and all(above_counts):
            return read_delimited(origin, data, Header(number, separator, names))
    raise NoTableError(f"{origin.name} has no row of algorithms' names with counts under them")


def parse_matrix(sheet: Sheet, options: SummaryOptions) -> Log:
    labels, results = _columns(sheet, options)
    headings = [_name(sheet.names[column]) or "problem" for column in labels]
    methods = [name for name in headings[:1] if re.fullmatch(_ALGORITHM, plain(name))]
    across = "problem" if methods else "algorithm"
    across = "column" if across in map(plain, headings) else across
    keys = [np.array(list(map(_name, sheet.text(column).to_pylist()))) for column in labels]
    is_total = matching(pa.chunked_array([keys[0]]), _TOTAL)
    is_repeat = pd.DataFrame(keys).T.duplicated().to_numpy() & ~is_total
    sheet.refuse(labels[0], is_repeat, "it comes twice; give --by all columns that name a row")
    is_result = [~matching(cell_texts(sheet, n), _MISSING) & ~is_total for n in results]
    row, place = np.transpose(is_result).nonzero()
    names = np.array([_name(sheet.names[column]) for column in results])
    texts = [pa.array(column) for column in (*(key[row] for key in keys), names[place])]
    cells = Sheet(sheet.origin, [*headings, across], texts, sheet.lines[row])
    # Whole columns are read, since the rows outside --where can show that the unit is wrong.
    chosen = np.isin(place, place[selected(cells, options)]).nonzero()[0]
    cells, row, place = cells.take(chosen), row[chosen], place[chosen]
    for name in names[np.unique(place)].tolist():
        if re.fullmatch(f"|{_RESULT}", name):
            raise sheet.error("each column needs the name of its algorithm above it")
        if re.fullmatch(_NO_RESULTS, plain(name)) and across not in options.conditions:
            raise sheet.error(
                f"column {quoted(name)} may hold no results: give all columns that name a row to "
                f"--by, or choose the results with --where {across}=NAME"
            )
    successes, runs = printed_counts(sheet, row, np.array(results)[place], "counts", options)
    # "Median" and "Vector Average" are benchmark problems too, so the numbers must agree.
    table = pd.Series(successes, [row, place]).unstack()
    for at in table.index[matching(pa.chunked_array([keys[0][table.index]]), _MAY_SUM_UP)]:
        gaps = table.drop(at).agg(["mean", "median", "sum"]) - table.loc[at]
        if len(table) > 2 and (gaps.abs() < 1).all(axis=1).any():
            problem = "this row seems to sum up the others: delete it, or else rename it"
            raise sheet.origin.error(sheet.lines[at], problem)
    if is_total.any():
        sheet.origin.note(sheet.lines[is_total.argmax()], "this row sums others, and is left out")
    places = [name for name in options.by if plain(name) in ("file", "folder")]
    by = (*places, *(name for name in (*headings, across) if name not in methods), *methods)
    steps = steps_of(np.arange(row.size), cells.lines, successes=successes, runs=runs)
    declared = Declared(form="a printed table", judged="it is counted in the table", by=by)
    return Log(declared, cells, steps)


def _columns(sheet: Sheet, options: SummaryOptions) -> tuple[list[int], list[int]]:
    """Those that name a row (the first, those of text beside it, or --by), and the results."""
    filled = sheet.filled()
    counted = [n for n in filled[1:] if matching(sheet.text(n), _NUMERIC).any()]
    labels = sheet.find_all(options.by) or [n for n in filled if n < min(counted, default=1)]
    heading, first = plain(sheet.names[filled[0]]), cell_texts(sheet, filled[0])
    is_bare = matching(first, f"[0-9.,]+|{_MISSING}").all() and not re.fullmatch(_PROBLEM, heading)
    if (is_bare or matching(first, _RESULT).any()) and filled[0] not in sheet.find_all(options.by):
        raise sheet.error(
            f"{sheet.describe(filled[0])} may hold results, but the first column never does: put "
            "the problems' names first, or give it to --by if it has them"
        )
    taken = {*labels, *sheet.find_all([str(options.runs)])}
    results = [n for n in counted if n not in taken]
    if totals := [n for n in results if re.fullmatch(_TOTAL, _name(sheet.names[n]))]:
        sheet.origin.note(None, f"{sheet.describe(totals[0])} sums others, and is left out")
    if not (results := [n for n in results if n not in totals]):
        raise NoTableError(f"{sheet.origin.name} has no counts")
    return labels or filled[:1], results


def _name(text: str) -> str:
    """Without bold type or italics. A lone star, as in A*, is part of the name."""
    return re.sub(r"^(\*\*|\*|__|_|\$)(.+)\1$", r"\2", text)
