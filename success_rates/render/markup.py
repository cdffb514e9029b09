"""Tables of text as Markdown and LaTeX. Every cell is literal text, whatever it contains."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_MATHS = {
    **{chr(ord("α") + place): "\\" + name for place, name in enumerate(_GREEK.split())},
    "\N{GREEK SMALL LETTER OMICRON}": "o",
    "\N{MICRO SIGN}": r"\mu",
    **{"Γ": r"\Gamma", "Δ": r"\Delta", "Θ": r"\Theta", "Λ": r"\Lambda", "Π": r"\Pi"},
    **{"Σ": r"\Sigma", "Φ": r"\Phi", "Ψ": r"\Psi", "Ω": r"\Omega"},
    **{"≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "≠": r"\neq", "∞": r"\infty"},
    **{"−": "-", "×": r"\times", "±": r"\pm", "·": r"\cdot", "→": r"\rightarrow"},
    **{"⌈": r"\lceil", "⌉": r"\rceil", "½": r"\frac{1}{2}", "°": r"^\circ"},
    **{raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{lowered: f"_{digit}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "p̂": r"\hat{p}",
    "χ²": r"\chi^2",
}
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",  # the text font has no straight quote, and babel makes it active
    "[": "{[}",  # after a row's \\ or a rule, [ and * would be read as arguments
    "*": "{*}",
    **{character: "\\" + character for character in "&%$#_{}"},
    **{symbol: f"${command}$" for symbol, command in _MATHS.items()},
    **{"–": r"\textendash{}", "—": r"\textemdash{}", "…": r"\dots{}", "’": "'"},
    **{"“": r"\textquotedblleft{}", "”": r"\textquotedblright{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"},
    **{"æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}"},
}
# Combining marks, and the accent commands that every LaTeX font encoding has for them.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_LATEX_SPECIAL = re.compile(
    "|".join(map(re.escape, sorted(_LATEX, key=len, reverse=True)))
    + r"|([-',])(?=\1)|[^ -~]"  # the first half of a ligature, and all else outside ASCII
)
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
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(text))


def escape_latex(text: str) -> str:
    """LaTeX that sets `text` literally, and compiles under any engine with no further package."""
    composed = unicodedata.normalize("NFC", one_line(text))
    return _LATEX_SPECIAL.sub(lambda match: _latex_character(match[0]), composed)


def one_line(text: str) -> str:
    """`text` without line breaks, and with a mark in place of each control character."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", " ".join(text.split()))


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if character.isascii():
        return character + r"{\kern0pt}"
    parts = unicodedata.normalize("NFD", character)
    letter, marks = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and marks in _ACCENTS:
        return rf"\{_ACCENTS[marks]}{{{letter}}}"
    # XeLaTeX and LuaLaTeX take any character. pdfLaTeX would stop, so it gets the code point.
    code_point = f"{{[}}U+{ord(character):04X}]"
    if not character.isprintable() or character == "\N{REPLACEMENT CHARACTER}":
        return code_point
    return rf"{{\ifdefined\Umathchar {character}\else{code_point}\fi}}"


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
