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
from success_rates.summary.exhibits import Exhibit, exhibits, in_brief
from success_rates.summary.remarks import Remarks
from success_rates.summary.results import Results

MOST_ROWS = 500  # of one table; a browser slows down with many more
MOST_PAIRS_SHOWN = 24  # a longer list of pairs is left to its files
# The page, question by question. A plot has the stem of its files, and .png.
ORDER = (
    *("decision", "race.png", "matrix", "summary", "overall", "comparisons", "map.png"),
    *("forest.png", "pass_at", "pass_at_comparisons"),
    *("times", "pooled_ecdf.png", "ecdf.png", "success_curves.png", "speed", "ert"),
    *("medians", "fitness_curves.png", "fitness", "measures.png", "size_curves.png", "measures"),
    *("effort", "runs"),
)
_OF_PAIRS = ("overall", "comparisons", "pass_at_comparisons", "speed", "fitness", "measures")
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
    details = ("summary", "comparisons") if results.roles.within else ()  # the matrix has the gist
    shown, linked, links = {}, {}, {}
    for name in sorted((name for name in ORDER if name in parts), key=lambda x: x in details):
        part, stem = parts[name], name.removesuffix(".png")
        key = f"{stem}_plot" if stem != name and stem in parts else stem
        links[key] = [
            (form, f"{stem}.{end}") for end, form in _FORMS.items() if f"{stem}.{end}" in files
        ]
        is_long = name in _OF_PAIRS and (not part.table or len(part.table.rows) > MOST_PAIRS_SHOWN)
        if not (is_long or name == "runs" or (name == "effort" and not results.options.population)):
            shown[key] = _cut(part)
        elif links[key]:
            linked[key] = part
    lines = answer(results)
    said = " ".join(map(str, lines))
    overview = _unsaid(provenance.overview(results), set(_sentences(said)))
    return render_page(
        _TEMPLATES / "summary.html",
        title=provenance.title(results),
        overview=overview,
        answer=lines,
        shown=_each_note_once(shown, f"{said} {overview}"),
        linked=linked,
        links=links,
        command=inputs.command(results.options.given, folder),
        facts=provenance.facts(results),
        checksums=inputs.checksums(),
        remarks=remarks,
    )


def notebook_output(results: Results, remarks: Remarks) -> str:
    lines = answer(results)
    shown = _each_note_once(exhibits(results, in_brief(results)), " ".join(map(str, lines)))
    template = _TEMPLATES / "notebook.html"
    return render_page(template, answer=lines, shown=map(_cut, shown.values()), remarks=remarks)


def console_text(results: Results, verbose: bool = False) -> str:
    lines = [*map(str, answer(results))]
    parts = exhibits(results, None if verbose else in_brief(results))
    parts = {n: x._replace(note=x.table.full_note("•")) for n, x in parts.items() if x.table}
    tables = [
        f"{part.title}\n" * verbose + plain_text(replace(part.table, note=part.note, bold_means=""))
        for part in _each_note_once(parts, " ".join(lines)).values()
        if part.table
    ]
    return "\n".join([*map(paragraph, lines), "", *tables]).rstrip()


def _each_note_once(parts: Mapping[str, Exhibit], before: str) -> dict[str, Exhibit]:
    """A table's file has its whole note. Among others, it leaves out what has been said."""
    said = set(_sentences(before))
    return {name: part._replace(note=_unsaid(part.note, said)) for name, part in parts.items()}


def _unsaid(text: str, said: set[str]) -> str:
    """The sentences that are not among those `said`, to which they are added."""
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
