"""The list of a summary's tables, from which its files, its page and the console follow."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from success_rates.render.markup import PrintedTable
from success_rates.summary import layouts, per_group, provenance
from success_rates.summary.design import Question
from success_rates.summary.results import Results, stacked

MOST_PRINTED_PAIRS = 20_000  # more are only a CSV file
CURVES = ("success_curves", "fitness_curves", "size_curves", "ecdf", "pooled_ecdf")
_FOR_EACH_TARGET = ("runs", "comparisons", "speed", "effort", "success_curves", "pass_at")
# The tables that are laid out from questions, and not from their own rows.
OF_TESTS = ("comparisons", "overall", "pass_at_comparisons", "speed", "fitness", "measures")
_OF_MEDIANS = ("times", "medians")

# By the stem of its files: a table's title and layout. The runs and the curves are CSV files only.
TABLES: dict[str, tuple[str, Callable[[Results, Any], PrintedTable]]] = {
    "decision": ("The decision", layouts.decision),
    "matrix": ("Successes on each {noun}", layouts.matrix),
    "summary": ("The success rate of each group", layouts.rates),
    "overall": ("The differences over all {noun}s", layouts.comparisons),
    "comparisons": ("The differences in success", layouts.comparisons),
    "pass_at": ("Tasks solved in several trials", layouts.rates),
    "pass_at_comparisons": ("The differences in pass@r", layouts.comparisons),
    "times": ("The time to a success", layouts.medians),
    "speed": ("Which succeeds sooner", layouts.comparisons),
    "ert": ("Expected running time", layouts.running_times),
    "medians": ("The medians of each group", layouts.medians),
    "fitness": ("Which reaches the better fitness", layouts.comparisons),
    "measures": ("The differences in each measure", layouts.comparisons),
    "effort": ("Koza's computational effort", layouts.efforts),
}


class Exhibit(NamedTuple):
    """A table or a figure, as a reader meets it."""

    title: str
    table: PrintedTable | None = None
    png: bytes = b""
    note: str = ""


def questions_of(results: Results, name: str) -> Sequence[Question]:
    if name in ("comparisons", "overall"):
        return [results.overall if name == "overall" else results.success]
    if name == "pass_at_comparisons":
        return [question for question in results.passes if question.kind == "pass_at"]
    kinds = {"times": ["speed"], "medians": ["fitness", "measure"], "measures": ["measure"]}
    return [question for question in results.rankings if question.kind in kinds.get(name, [name])]


def rows_of(results: Results, name: str) -> pd.DataFrame:
    """A table's numbers, indexed by their groups. One that does not apply is empty."""
    if name in (*OF_TESTS, *_OF_MEDIANS):
        questions = questions_of(results, name)
        return stacked(one.tests if name in OF_TESTS else one.estimates for one in questions)
    if name in ("summary", "matrix"):
        return results.rates if name == "summary" or results.roles.within else pd.DataFrame()
    if name == "runs":
        return per_group.counted_runs(results.table)
    return getattr(results.curves if name in CURVES else results, name)


def frame_of(results: Results, name: str) -> pd.DataFrame:
    """A table as its CSV file has it."""
    roles, rows = results.roles, rows_of(results, name)
    if name == "matrix" and len(rows):
        table = layouts.matrix(results, rows, ranked=False)
        texts = [[*map(str, row)] for row in (*table.rows, *table.footers)]
        return pd.DataFrame(texts, columns=list(table.header))
    columns = [*roles.keys.columns] if name.startswith(_FOR_EACH_TARGET) else roles.untargeted
    columns = {"summary": [], "overall": roles.compared, "pooled_ecdf": roles.compared}.get(
        name, columns
    )
    return roles.with_keys(rows, columns)


def exhibits(results: Results, names: Iterable[str] | None = None) -> dict[str, Exhibit]:
    """Those of the named tables, or of all, that apply to these runs."""
    found = {}
    for name in TABLES if names is None else names:
        (title, layout), rows = TABLES[name], rows_of(results, name)
        if len(rows) and not (name in OF_TESTS and len(rows) > MOST_PRINTED_PAIRS):
            is_of_questions = name in (*OF_TESTS, *_OF_MEDIANS)
            table = layout(results, questions_of(results, name) if is_of_questions else rows)
            table = replace(table, note=f"{table.note} {provenance.stopping_note(results)}".strip())
            title = title.format(noun=results.roles.problem_noun)
            found[name] = Exhibit(title, table, note=table.full_note())
    return found


def in_brief(results: Results) -> list[str]:
    """What to show unless all is asked for: the rates, and what an option alone calls for."""
    names = ["decision", "matrix" if results.roles.within else "summary", "pass_at"]
    asked = {"medians": results.options.measure, "effort": results.options.population}
    return [*names, *filter(asked.get, asked)]
