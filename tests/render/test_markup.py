import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from success_rates.render.escaping import escape_latex
from success_rates.render.markup import Entry, PrintedTable, latex, markdown

NAMES = [
    *("50%_a&b", "$x$", "<b>", "=1+1", "[1] *a*", "a|b", r"\input{x}", "#{}~^`", "&amp;"),
    *("[a](b)", "![a](b)", "~~a~~", '"quoted"', "--seed", "(μ+λ)-ES", "Ångström ő ç ø ß"),
    *("ą þ «x»", "Отбор", "遺伝的", "👩‍💻", "x₀² ≤ ½"),
]
TABLE = PrintedTable(["Name", "k"], [[name, "1"] for name in NAMES], note="100% of $n$")


def test_markdown_renders_every_name_as_itself():
    tokens = MarkdownIt("js-default", {"html": True}).parse(markdown(TABLE))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for cell in cells for child in cell} == {"text"}
    assert ["".join(child.content for child in cell) for cell in cells[2:-1:2]] == NAMES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50%_a&b", r"50\%\_a\&b"),
        ("e\u0301", r"\'{e}"),
        ("(μ+λ)", r"($\mu$+$\lambda$)"),
        ("--seed", r"-{\kern0pt}-seed"),
        ("two\nlines\x1b", "two lines{[}U+FFFD]"),
    ],
)
def test_latex_escapes(text, expected):
    assert escape_latex(text) == expected


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pdflatex_compiles_any_name(tmp_path):
    characters = "".join(map(chr, [*range(0x500), *range(0x2000, 0x2270)]))
    rows = [[characters[start : start + 40], "1"] for start in range(0, len(characters), 40)]
    rich = [["a", Entry(name, name, "↑", bold=True)] for name in NAMES]
    note = " ".join(NAMES)
    fitted = (PrintedTable(["Name", "k"], rich[:rows], note=note, fitted=True) for rows in (9, 99))
    tables = "".join(map(latex, fitted)) + latex(TABLE) + latex(PrintedTable(["Name", "k"], rows))
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(preamble + tables + r"\end{document}", encoding="utf-8")
    result = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert result.returncode == 0, result.stdout[-1500:]
    assert b"Missing character" not in (tmp_path / "paper.log").read_bytes()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_matrix_of_24_problems_and_10_algorithms_fits_a_page(tmp_path):
    cells = [Entry("100/100", "[0.96, 1.00]", "↑", bold=True)] * 10
    table = PrintedTable(
        ["Problem", *"ABCDEFGHIJ"], [["Rosenbrock", *cells]] * 24, note="A.", fitted=True
    )
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    body = rf"\begin{{table}}\centering{latex(table)}\end{{table}}\end{{document}}"
    (tmp_path / "paper.tex").write_text(preamble + body)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    printed = subprocess.check_output(command, cwd=tmp_path)
    assert b"Overfull" not in printed
    assert b"too large" not in printed


def test_a_rows_names_fill_leading_blanks_and_say_what_a_number_is():
    rows = [["ant", "15", "a", "1"], ["", "1,000", "", "2"], ["4-parity", "", "b", "3"]]
    table = PrintedTable(["Problem", "n", "Note", "k"], rows, name_columns=3)
    assert table.row_names()[1:] == [
        ["ant", "n = 15", "a"],
        ["ant", "n = 1,000", ""],
        ["4-parity", "", "b"],
    ]
