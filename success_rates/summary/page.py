"""A summary as a whole: summary.html, the output of a notebook's cell, and the console's text."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from success_rates import render
from success_rates.render.markup import paragraph, plain_text
from success_rates.render.page import render_page
from success_rates.summary import provenance
from success_rates.summary.answer import answer
from success_rates.summary.exhibits import OF_TESTS, Exhibit, exhibits, in_brief
from success_rates.summary.remarks import Remarks
from success_rates.summary.results import Results

MOST_ROWS = 500  # of one table; a browser slows down with many more
MOST_PAIRS_SHOWN = 24  # a longer list of pairs is left to its files
MOST_BRIEF_COLUMNS = 6  # of algorithms, which come best first if they are more
# The page, question by question. A plot has the stem of its files, and .png.
ORDER = (
    *("decision", "race.png", "matrix", "summary", "overall", "map.png", "forest.png"),
    *("comparisons", "pass_at", "pass_at_comparisons"),
    *("times", "pooled_ecdf.png", "ecdf.png", "success_curves.png", "speed", "ert"),
    *("medians", "fitness_curves.png", "fitness", "measures.png", "size_curves.png", "measures"),
    *("effort", "runs"),
)
_TEMPLATES = Path(render.__file__).with_name("pages")
_FORMS = {"csv": "CSV", "md": "Markdown", "tex": "LaTeX", "pdf": "PDF", "png": "PNG"}


def summary_page(
    results: Results,
    remarks: Remarks,
    inputs: provenance.Inputs,
    parts: Mapping[str, Exhibit],
    folder: Path,
    files: Collection[str],
) -> str:
    unasked = {"runs": True, "effort": not results.options.population, "summary": "matrix" in parts}
    shown, linked, links = {}, {}, {}
    for name in filter(parts.__contains__, ORDER):
        part, stem = parts[name], name.removesuffix(".png")
        key = f"{stem}_plot" if stem != name and stem in parts else stem
        links[key] = [(x, f"{stem}.{end}") for end, x in _FORMS.items() if f"{stem}.{end}" in files]
        is_long = name in OF_TESTS and (not part.table or len(part.table.rows) > MOST_PAIRS_SHOWN)
        if not (is_long or unasked.get(name)):
            shown[key] = _cut(part)
        elif links[key]:
            linked[key] = part
    lines = answer(results)
    said = {sentence for line in lines for sentence in _sentences(str(line))}
    return render_page(
        _TEMPLATES / "summary.html",
        title=provenance.title(results),
        answer=lines,
        overview=_unsaid(provenance.overview(results), said),
        shown={name: part._replace(note=_unsaid(part.note, said)) for name, part in shown.items()},
        linked=linked,
        links=links,
        command=inputs.command(results.options.given, folder),
        facts=provenance.facts(results),
        checksums=inputs.checksums(),
        remarks=remarks,
    )


def notebook_output(results: Results, remarks: Remarks) -> str:
    lines, parts = _answer_and_tables(results, False, "Bold")
    shown = map(_cut, parts)
    return render_page(_TEMPLATES / "notebook.html", answer=lines, shown=shown, remarks=remarks)


def console_text(results: Results, verbose: bool = False) -> str:
    lines, parts = _answer_and_tables(results, verbose, "•")
    tables = [
        f"{part.title}\n" * verbose + plain_text(replace(part.table, note=part.note, bold_means=""))
        for part in parts
        if part.table
    ]
    return "\n".join([*(paragraph(line, "  ") for line in lines), "", *tables]).rstrip()


def _answer_and_tables(results: Results, whole: bool, bold: str) -> tuple[list[str], list[Exhibit]]:
    """Unless `whole`, a matrix has its first columns, and of its closing rows only the totals."""
    lines, parts = [*map(str, answer(results))], []
    said = {sentence for line in lines for sentence in _sentences(line)}
    for name, part in exhibits(results, None if whole else in_brief(results)).items():
        table = part.table
        assert table is not None
        if name == "matrix" and not whole:
            end, note = table.text_columns + MOST_BRIEF_COLUMNS, table.note
            if more := table.header[end:]:
                note += f" {len(more)} columns with a worse mean rank are left out here."
            rows = [row[:end] for row in table.rows]
            totals = [row[:end] for row in table.footers if row[0] == "Total"]
            table = replace(table, header=table.header[:end], rows=rows, footers=totals, note=note)
        parts.append(part._replace(table=table, note=_unsaid(table.full_note(bold), said)))
    return lines, parts


def _unsaid(text: str, said: set[str]) -> str:
    """The sentences that are not among those `said`, to which they are added.

    A table's own file has its whole note. Among others, it leaves out what has been said.
    """
    new = [sentence for sentence in _sentences(text) if sentence not in said]
    said.update(new)
    return " ".join(new)


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) +", text.strip())


def _cut(exhibit: Exhibit) -> Exhibit:
    if (table := exhibit.table) is None or len(table.rows) <= MOST_ROWS:
        return exhibit
    title = f"{exhibit.title}: the first {MOST_ROWS} of {len(table.rows):,} rows"
    return exhibit._replace(table=replace(table, rows=table.rows[:MOST_ROWS]), title=title)
