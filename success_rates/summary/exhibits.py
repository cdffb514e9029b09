"""The list of a summary's tables, from which its files, its page and the console follow."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from success_rates.render import listings, matrices, pair_tables
from success_rates.render.markup import PrintedTable
from success_rates.summary import provenance
from success_rates.summary.design import MOST_INTERVALS, sides_of, win_counts
from success_rates.summary.results import Results

MOST_UNRANKED = 6
# The tables that are only CSV files.
PLAIN_TABLES = ("runs", "success_curves", "fitness_curves", "size_curves", "ecdf", "pooled_ecdf")
_FOR_EACH_TARGET = ("runs", "comparisons", "speed", "effort", "success_curves", "pass_at")


class Exhibit(NamedTuple):
    """A table or a figure, as a reader meets it."""

    title: str
    table: PrintedTable | None = None
    png: bytes = b""
    note: str = ""


def frame_of(results: Results, name: str) -> pd.DataFrame:
    """A table as its CSV file has it. One that does not apply is empty."""
    roles = results.roles
    if name == "summary":
        return results.rates.copy()
    if name == "matrix":
        if not roles.within:
            return pd.DataFrame()
        table = _matrix(results, results.rates, ranked=False)
        rows = [[*map(str, row)] for row in (*table.rows, *table.footers)]
        return pd.DataFrame(rows, columns=list(table.header))
    if name in ("overall", "pooled_ecdf"):
        return roles.with_keys(getattr(results, name), roles.compared_columns)
    columns = (
        [*roles.keys.columns] if name.startswith(_FOR_EACH_TARGET) else roles.untargeted_columns
    )
    return roles.with_keys(getattr(results, name), columns)


def exhibits(results: Results, names: Iterable[str] | None = None) -> dict[str, Exhibit]:
    """The named tables, or all, by the stems of their files. Some may not apply to these runs."""
    found = {}
    for name in TABLES if names is None else names:
        title, layout = TABLES[name]
        rows = results.rates if name in ("summary", "matrix") else getattr(results, name)
        is_too_long = rows.index.nlevels == 2 and len(rows) > MOST_INTERVALS
        if len(rows) and not is_too_long and (name != "matrix" or results.roles.within):
            table = layout(results, rows)
            note = " ".join(f"{table.note} {provenance.stopping_note(results)}".split())
            table = replace(table, note=note)
            title = title.format(noun=results.roles.problem_noun)
            found[name] = Exhibit(title, table, note=table.full_note())
    return found


def in_brief(results: Results) -> list[str]:
    """What to show unless all is asked for: the rates, and what an option alone calls for."""
    options, is_matrix = results.options, bool(results.roles.within)
    asked = {"decision": True, "matrix": is_matrix, "summary": not is_matrix, "pass_at": True}
    asked |= {"medians": bool(options.measure), "effort": bool(options.population)}
    return list(filter(asked.get, asked))


def _decision(results: Results, _: pd.DataFrame) -> PrintedTable:
    rows = pd.concat([race.last for race in results.races])
    rows = rows.assign(rival=rows["rival"].map(results.roles.algorithm))
    rules = [race.rule for race in results.races]
    return listings.decision_table(rows, _names(results, rows, by_target=False), rules)


def _rates(results: Results, rows: pd.DataFrame) -> PrintedTable:
    names = results.roles.keys if results.table.by else results.roles.keys.rename(columns=str.title)
    return _of_success(listings.rates_table(rows, names, results.alpha), results)


def _matrix(results: Results, rows: pd.DataFrame, ranked: bool = True) -> PrintedTable:
    roles, rows = results.roles, _with_tally(results, rows, results.comparisons)
    for race in results.races:
        rows.loc[race.last.index, "leads"] = race.last["status"] == "best"
    by_target = len(results.table.targets) > 1 and "target" not in roles.within
    cells, names = _placed(results, rows, ranked)
    table = matrices.rates_matrix(cells, names, roles.baseline, results.alpha, by_target)
    return _of_success(table, results)


def _of_success(table: PrintedTable, results: Results) -> PrintedTable:
    return replace(table, note=f"{table.note} {provenance.success_note(results)}")


def _pass_at(results: Results, rows: pd.DataFrame) -> PrintedTable:
    return listings.pass_at_table(rows, _names(results, rows), results.alpha)


def _overall(results: Results, rows: pd.DataFrame) -> PrintedTable:
    names = rows[["first", "second"]].rename(columns=str.title)
    if results.roles.target:
        names.insert(0, "Target", rows["target"].map("{:.15g}".format))
    design, noun = results.pairing.design, results.roles.problem_noun
    return pair_tables.overall_table(rows, names, results.alpha, design, noun)


def _comparisons(results: Results, rows: pd.DataFrame) -> PrintedTable:
    return pair_tables.comparisons_table(*_sides(results, rows))


def _times(results: Results, rows: pd.DataFrame) -> PrintedTable:
    note = f"The median {rows['unit'].iloc[0].removesuffix('s')}s until a success."
    note += listings.estimates_note(rows, results.alpha, "distribution-free")
    note += " A failed run takes for ever, so ∞ means that half or more fail."
    return _of_time(results, _with_tally(results, rows, results.speed), "median", note)


def _running_times(results: Results, rows: pd.DataFrame) -> PrintedTable:
    note = (
        f"Expected running time (ERT): all {results.table.cost_unit} spent until a success or a "
        f"run's end, divided by the successes."
    )
    note += listings.estimates_note(rows, results.alpha, "bounded-mean")
    if (rows["upper"].eq(float("inf")) & rows["successes"].gt(0)).any():
        note += " An upper limit needs a known budget, such as --budget, and enough successes."
    return _of_time(results, rows, "ert", note)


def _of_time(results: Results, rows: pd.DataFrame, column: str, note: str) -> PrintedTable:
    entries = listings.estimates(rows, column)
    if results.roles.within:
        cells, names = _placed(results, rows)
        return matrices.pivoted(cells, entries, names, note)
    heading = "ERT" if column == "ert" else "Median"
    columns: dict[str, listings.Column] = {"Successes": listings.fractions(rows), heading: entries}
    return listings.listed(_names(results, rows), columns, note, fitted=True)


def _medians(results: Results, rows: pd.DataFrame) -> PrintedTable:
    note = "The median of each run's best fitness or other number."
    note += listings.estimates_note(rows, results.alpha, "distribution-free")
    measures = pd.Categorical(rows["measure"], rows["measure"].unique())
    cells = rows.assign(row=pd.Categorical(rows.index), column=measures)
    names = _names(results, results.rates, by_target=False)
    return matrices.pivoted(cells, listings.estimates(rows, "median"), names, note)


def _speed(results: Results, rows: pd.DataFrame) -> PrintedTable:
    more = "Runs without a success within the lesser budget come last."
    return pair_tables.ranks_table(*_sides(results, rows), "succeeds sooner", more)


def _fitness(results: Results, rows: pd.DataFrame) -> PrintedTable:
    wins = f"reaches a better ({'higher' if results.table.maximize else 'lower'}) fitness"
    more = "Each run has its best within the lesser budget. If runs stop at success, successes tie."
    return pair_tables.ranks_table(*_sides(results, rows, by_target=False), wins, more)


def _measures(results: Results, rows: pd.DataFrame) -> PrintedTable:
    return pair_tables.ranks_table(*_sides(results, rows, by_target=False), "has a lower value", "")


def _effort(results: Results, rows: pd.DataFrame) -> PrintedTable:
    return listings.efforts_table(rows, _names(results, rows), results.alpha)


TABLES: dict[str, tuple[str, Callable[[Results, pd.DataFrame], PrintedTable]]] = {
    "decision": ("The decision", _decision),
    "matrix": ("Successes on each {noun}", _matrix),
    "summary": ("The success rate of each group", _rates),
    "overall": ("The differences over all {noun}s", _overall),
    "comparisons": ("The differences in success", _comparisons),
    "pass_at": ("Tasks solved in several trials", _pass_at),
    "pass_at_comparisons": ("The differences in pass@r", _comparisons),
    "times": ("The time to a success", _times),
    "speed": ("Which succeeds sooner", _speed),
    "ert": ("Expected running time", _running_times),
    "medians": ("The medians of each group", _medians),
    "fitness": ("Which reaches the better fitness", _fitness),
    "measures": ("The differences in each measure", _measures),
    "effort": ("Koza's computational effort", _effort),
}


def _names(results: Results, rows: pd.DataFrame, by_target: bool = True) -> pd.DataFrame:
    """The grouping columns that tell the rows' groups apart."""
    roles = results.roles
    columns = [name for name in roles.varying if by_target or name not in roles.target]
    names = roles.keys.loc[rows.index, columns or roles.keys.columns[:1]]
    return names if results.table.by else names.rename(columns=str.title)


def _sides(
    results: Results, rows: pd.DataFrame, by_target: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame, float, str]:
    """What every table of pairs takes: its rows, the columns that name them, and the method."""
    roles, (first, second) = results.roles, sides_of(rows).T
    columns = [name for name in roles.problem_columns if by_target or name not in roles.target]
    sides = {"First": roles.algorithm[first].tolist(), "Second": roles.algorithm[second].tolist()}
    problems = roles.keys.loc[first, columns].reset_index(drop=True)
    names = problems.rename(columns={side: f"by_{side}" for side in sides}).assign(**sides)
    return rows, names, results.alpha, results.pairing.design


def _with_tally(results: Results, rows: pd.DataFrame, tests: pd.DataFrame) -> pd.DataFrame:
    """The rows with their groups' wins, ties and losses. One `leads` if it has only wins."""
    tally = win_counts(tests, len(results.rates))
    leads = (tally["wins"] > 0) & (tally["wins"] == tally.sum(axis=1))
    return rows.assign(**tally, leads=leads)


def _placed(
    results: Results, rows: pd.DataFrame, ranked: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows with their place in a matrix, and the columns that name each problem.

    If `ranked`, algorithms that are too many to see at once come best first, after a baseline.
    """
    roles = results.roles
    order = roles.order([], roles.compared_columns)
    if ranked and roles.algorithm.nunique() > MOST_UNRANKED:
        ranks = results.rates["rate"].groupby(roles.problem).rank(ascending=False)
        mean = ranks.groupby(roles.algorithm).transform("mean")
        order = mean.mask(roles.algorithm == roles.baseline, 0).sort_values(kind="stable").index
    problems = roles.problem[roles.order(roles.problem_columns, [])]
    places = {
        name: pd.Categorical(labels[rows.index], labels.unique()).remove_unused_categories()
        for name, labels in {"row": problems, "column": roles.algorithm[order]}.items()
    }
    return rows.assign(**places), roles.keys[roles.problem_columns].groupby(roles.problem).first()
