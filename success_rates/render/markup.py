"""Tables as plain text, Markdown and LaTeX. Every cell is literal text, whatever it contains."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from success_rates.render.escaping import escape_latex, escape_markdown, one_line

_MOST_TWO_LINE_ROWS = 16  # more would fill a page of LaTeX, so details then stand beside the text
_NUMBER = re.compile(r"[-−]?[\d.,]+(e[-+]?\d+)?")  # names a row only with its column's name
_PADDING, _BOLD, _SMALL = 1.6, 1.1, 0.85  # on a page: in digits, and as factors of a width


@dataclass(frozen=True)
class Entry:
    """A value that may be bold, with a lesser `detail` such as its interval, and a `mark`."""

    text: str
    detail: str = ""
    mark: str = ""
    bold: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, (self.text, self.detail, self.mark)))


Row = Sequence[str | Entry]


@dataclass(frozen=True)
class PrintedTable:
    """A table as its reader sees it.

    The first `text_columns` columns are set flush left and the rest flush right. `groups` are
    headings above the header, each with the number of columns that it spans. `footers` are closing
    rows. `bold_means` says what the bold cells are.
    In LaTeX, a `fitted` table is kept within the line, and its note is as wide as the table.
    A page keeps in view the columns that name a row: the first `name_columns`, or those of text.
    """

    header: Sequence[str]
    rows: Sequence[Row]
    text_columns: int = 1
    groups: Sequence[tuple[str, int]] = ()
    note: str = ""
    footers: Sequence[Sequence[str]] = ()
    bold_means: str = ""
    fitted: bool = False
    name_columns: int = 0

    def full_note(self, bold: str = "Bold") -> str:
        if any(isinstance(cell, Entry) and cell.bold for row in self.rows for cell in row):
            return f"{self.note} {bold} marks {self.bold_means}." if self.bold_means else self.note
        return self.note

    def full_header(self) -> list[str]:
        """Each column's name, after the heading of its group."""
        above = [heading for heading, span in self.groups for _ in range(span)]
        pairs = zip(above or [""] * len(self.header), self.header, strict=True)
        return [f"{heading}: {name}" if heading else name for heading, name in pairs]

    def row_names(self) -> list[list[str]]:
        """What names each row, from header to footer. Leading blanks repeat the row above."""
        count = self.name_columns or self.text_columns
        count = count if count < len(self.header) else 1
        names: list[list[str]] = []
        for row in (self.header, *self.rows, *self.footers):
            cells = [
                f"{column} = {name}" if _NUMBER.fullmatch(name) else name
                for column, name in zip(self.header, map(str, row[:count]), strict=False)
            ]
            blanks = next((place for place, name in enumerate(cells) if name), count)
            names.append(names[-1][:blanks] + cells[blanks:] if len(names) > 1 else cells)
        return names

    def page_widths(self) -> list[float]:
        """About how many digits wide each column is on a page, where only text is wrapped."""
        widths = []
        body = (*self.rows, *self.footers)
        for column, (name, *cells) in enumerate(zip(self.header, *body, strict=True)):
            scaled = [(word, _BOLD) for word in name.replace("-", "- ").split()]
            for cell in cells:
                if isinstance(cell, Entry):
                    scaled += [(f"{cell.mark} {cell.text}", _BOLD), (cell.detail, _SMALL)]
                elif column < self.text_columns:
                    scaled += [
                        (part, 1) for part in textwrap.wrap(cell, 18, break_long_words=False)
                    ]
                else:
                    scaled.append((cell, 1))
            widths.append(_PADDING + max((_digits(text) * by for text, by in scaled), default=0))
        return widths


def plain_text(table: PrintedTable) -> str:
    """Aligned columns, for a terminal. A bullet stands for bold."""
    marked = any(isinstance(cell, Entry) and cell.mark for row in table.rows for cell in row)

    def shown(cell: str | Entry, column: int) -> str:
        text = one_line(str(cell))
        if isinstance(cell, Entry) and cell.bold:
            text = f"• {text}"
        lacks_mark = marked and not (isinstance(cell, Entry) and cell.mark)
        return text + "  " if lacks_mark and column >= table.text_columns else text

    lines = (table.header, *table.rows, *table.footers)
    rows = [[shown(cell, column) for column, cell in enumerate(row)] for row in lines]
    widths = [max(map(_screen_width, column)) for column in zip(*rows, strict=True)]
    aligned = []
    for row in rows:
        cells = []
        for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - _screen_width(cell))
            cells.append(cell + padding if column < table.text_columns else padding + cell)
        aligned.append("  ".join(cells).rstrip())
    if note := table.full_note("•"):
        aligned += ["", paragraph(note)]
    return "\n".join(aligned) + "\n"


def paragraph(text: str, hanging: str = "") -> str:
    return textwrap.fill(one_line(text), 88, subsequent_indent=hanging, break_on_hyphens=False)


def markdown(table: PrintedTable) -> str:
    """A pipe table. It has one header row, so each group's heading is repeated in its columns."""
    header = table.full_header()
    rule = [":--" if column < table.text_columns else "--:" for column in range(len(header))]
    cells = [[*map(_markdown_cell, row)] for row in (header, *table.rows, *table.footers)]
    lines = [f"| {' | '.join(row)} |" for row in (cells[0], rule, *cells[1:])]
    if note := table.full_note():
        lines += ["", escape_markdown(note)]
    return "\n".join(lines) + "\n"


def latex(table: PrintedTable) -> str:
    """A `tabular` for the booktabs package, to be `\\input` inside a table environment."""
    tabular, note = _latex_tabular(table), escape_latex(table.full_note())
    if not table.fitted:
        lines = [*tabular, rf"\par\smallskip{{\footnotesize {note}\par}}"] if note else tabular
        return "\n".join(lines) + "\n"
    lines = [
        r"\begingroup\small\setlength{\tabcolsep}{4pt}",
        r"\sbox0{%",
        *tabular[:-1],
        tabular[-1] + "}",
        "% With the graphicx package, a table that is wider than the line is scaled down.",
        r"\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
        r"\noindent\begin{minipage}{\wd0}\usebox0\par\smallskip",
        rf"\footnotesize {note}",
        r"\end{minipage}\par\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _screen_width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )


def _digits(text: str) -> float:
    """About how many digits wide a text is in a proportional font."""
    return _screen_width(text) + sum(0.2 * c.isupper() - 0.45 * (c in " .,[]()/") for c in text)


def _markdown_cell(cell: str | Entry) -> str:
    if isinstance(cell, Entry) and cell.bold:
        rest = str(cell).removeprefix(cell.text)
        return f"**{escape_markdown(cell.text)}** {escape_markdown(rest)}".rstrip()
    return escape_markdown(str(cell))


def _latex_tabular(table: PrintedTable) -> list[str]:
    two_lines = len(table.rows) <= _MOST_TWO_LINE_ROWS and any(map(_details, table.rows))
    values = len(table.header) - table.text_columns
    alignment = "l" * table.text_columns + ("c" if two_lines else "r") * values
    body = []
    for row in table.rows:
        if two_lines and (details := _details(row)):
            body += [_latex_row(row) + "[-2pt]", " & ".join(details) + r" \\[1pt]"]
        else:
            body.append(_latex_row(row, _details(row)))
    return [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        *_latex_groups(table.groups),
        _latex_row(table.header),
        r"\midrule",
        *body,
        *([r"\midrule", *map(_latex_row, table.footers)] if table.footers else []),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _details(row: Row) -> list[str]:
    """The LaTeX of each cell's detail, or nothing if no cell has one."""
    details = [cell.detail if isinstance(cell, Entry) else "" for cell in row]
    small = [detail and rf"{{\scriptsize {escape_latex(detail)}}}" for detail in details]
    return small if any(small) else []


def _latex_row(row: Row, details: Sequence[str] = ()) -> str:
    cells = []
    for cell, detail in zip(row, details or [""] * len(row), strict=True):
        if isinstance(cell, str):
            cells.append(escape_latex(cell))
            continue
        text = rf"\textbf{{{escape_latex(cell.text)}}}" if cell.bold else escape_latex(cell.text)
        mark = cell.mark and rf"\rlap{{\,{escape_latex(cell.mark)}}}"  # takes no room in its column
        cells.append(f"{text} {detail}".rstrip() + mark)
    return " & ".join(cells) + r" \\"


def _latex_groups(groups: Sequence[tuple[str, int]]) -> list[str]:
    headings, rules, first = [], [], 1
    for heading, span in groups:
        headings.append(rf"\multicolumn{{{span}}}{{c}}{{{escape_latex(heading)}}}")
        if heading:
            rules.append(rf"\cmidrule(lr){{{first}-{first + span - 1}}}")
        first += span
    return [" & ".join(headings) + r" \\", " ".join(rules)] if groups else []
