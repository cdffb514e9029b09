"""Tables of text as Markdown and LaTeX. Every cell is literal text, whatever it contains."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's \\ or a rule, [ and * would be read as arguments
    "*": "{*}",
    **{character: "\\" + character for character in "&%$#_{}"},
    "p̂": r"$\hat{p}$",
    "α": r"$\alpha$",
    "χ²": r"$\chi^2$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "−": "$-$",
}
_LATEX_SPECIAL = re.compile("|".join(map(re.escape, _LATEX)))
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_<>&|$~]|\](?=[(\[])")


@dataclass(frozen=True)
class Grid:
    """A table as its reader sees it.

    The first `text_columns` columns are set flush left and the rest flush right. `groups` are
    headings above the header, each with the number of columns that it spans.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    groups: Sequence[tuple[str, int]] = ()
    note: str = ""


def markdown(grid: Grid) -> str:
    """A pipe table. It has one header row, so each group's heading is repeated in its columns."""
    above = [heading for heading, span in grid.groups for _ in range(span)]
    header = [
        f"{heading}: {name}" if heading else name
        for heading, name in zip(above or [""] * len(grid.header), grid.header, strict=True)
    ]
    rule = [":--" if column < grid.text_columns else "--:" for column in range(len(header))]
    cells = [[escape_markdown(cell) for cell in row] for row in (header, *grid.rows)]
    lines = [f"| {' | '.join(row)} |" for row in (cells[0], rule, *cells[1:])]
    if grid.note:
        lines += ["", escape_markdown(grid.note)]
    return "\n".join(lines) + "\n"


def latex(grid: Grid) -> str:
    """A `tabular` for the booktabs package, to be `\\input` inside a table environment."""
    alignment = "l" * grid.text_columns + "r" * (len(grid.header) - grid.text_columns)
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        *_latex_groups(grid.groups),
        _latex_row(grid.header),
        r"\midrule",
        *map(_latex_row, grid.rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    if grid.note:
        lines.append(rf"\par\smallskip{{\footnotesize {escape_latex(grid.note)}\par}}")
    return "\n".join(lines) + "\n"


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def escape_latex(text: str) -> str:
    return _LATEX_SPECIAL.sub(lambda match: _LATEX[match[0]], " ".join(text.split()))


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(map(escape_latex, cells)) + r" \\"


def _latex_groups(groups: Sequence[tuple[str, int]]) -> list[str]:
    headings, rules, first = [], [], 1
    for heading, span in groups:
        headings.append(rf"\multicolumn{{{span}}}{{c}}{{{escape_latex(heading)}}}")
        if heading:
            rules.append(rf"\cmidrule(lr){{{first}-{first + span - 1}}}")
        first += span
    return [" & ".join(headings) + r" \\", " ".join(rules)] if groups else []
