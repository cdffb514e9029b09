"""The tables of a summary that have a column for each algorithm, or for each measure.

Their input has a row for each cell, with `row` and `column` as categories in the order to be
shown. `names` has the leading columns, indexed by `row`.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from success_rates.render import listings
from success_rates.render.markup import Entry, PrintedTable
from success_rates.render.phrases import confidence, method_name
from success_rates.wording import MISSING, number

BETTER, WORSE = "↑", "↓"


def pivoted(
    table: pd.DataFrame, cells: Sequence[Entry], names: pd.DataFrame, note: str
) -> PrintedTable:
    """If `table` has the column `leads`, that says which cells are bold."""
    leads = table["leads"] if "leads" in table else [False] * len(table)
    placed = {
        (row, column): replace(cell, bold=bold)
        for row, column, cell, bold in zip(table["row"], table["column"], cells, leads, strict=True)
    }
    columns, rows = table["column"].cat.categories, table["row"].cat.categories
    values = [[placed.get((row, column), MISSING) for column in columns] for row in rows]
    return PrintedTable(
        [*names.columns, *columns],
        [[*name, *row] for name, row in zip(names.loc[rows].to_numpy(), values, strict=True)],
        names.shape[1],
        note=note,
        bold_means="a clear lead over all that it is compared with",
        fitted=True,
    )


def rates_matrix(
    rates: pd.DataFrame, names: pd.DataFrame, baseline: str | None, alpha: float, by_target: bool
) -> PrintedTable:
    """`rates` also has each cell's `wins`, `ties` and `losses`. Targets are the last of `names`."""
    widths = rates["upper"] - rates["lower"]
    spec = f".{max([2, *(-math.floor(math.log10(width)) for width in widths if width > 0)])}f"
    method = rates["interval"].iloc[0]
    texts, note = listings.fractions(rates), "Successes/runs, with the rate's"
    if "these_lower" in rates:
        texts = [number(rate, spec) for rate in rates["rate"]]
        note = "The mean of the tasks' rates, with, for tasks like these, its"
    note += f" {confidence(alpha)} {method_name(method)} interval."
    is_marked = (rates["column"] != baseline) & (baseline is not None)
    marks = [
        BETTER * wins + WORSE * losses for wins, losses in rates[["wins", "losses"]].to_numpy()
    ]
    details = listings.intervals(rates, spec)
    cells = [*map(Entry, texts, details, pd.Series(marks).where(is_marked.to_numpy(), ""))]
    if is_tallied := rates[["wins", "ties", "losses"]].any(axis=None):
        note += (
            " Wins and losses are clear differences from the other columns."
            if baseline is None
            else f" {BETTER} (a win) and {WORSE} (a loss) are clear differences from {baseline}."
        )

    footers = []
    target = names.iloc[:, -1][rates["row"]].to_numpy() if by_target else [""] * len(rates)
    for level, cells_at in rates.groupby(pd.Series(target, rates.index), sort=False):
        closing = {} if method == "anytime" else _totals_and_ranks(cells_at)  # stopping skews them
        if is_tallied:
            tally = cells_at.groupby("column", observed=False)[["wins", "ties", "losses"]].sum()
            closing["Wins/ties/losses"] = [
                "" if name == baseline else "/".join(map(str, n)) for name, *n in tally.itertuples()
            ]
        blanks = [""] * (names.shape[1] - 1 - by_target) + [str(level)] * by_target
        footers += [[name, *blanks, *row] for name, row in closing.items()]
    footers.sort(key=lambda row: ["Total", "Mean rank", "Wins/ties/losses"].index(row[0]))
    if footers and len(rates) < rates["row"].nunique() * rates["column"].nunique():
        note += " Totals and ranks leave out rows with a gap."
    return replace(pivoted(rates, cells, names, note), footers=footers)


def _totals_and_ranks(rates: pd.DataFrame) -> dict[str, list[str]]:
    """Only rows without a gap count, so that the columns compare."""
    sizes = rates.groupby("row", observed=True)["rate"].transform("size")
    full = rates[sizes == len(rates["column"].cat.categories)]
    if full["row"].nunique() < 2:
        return {}
    ranks = full.groupby("row", observed=True)["rate"].rank(ascending=False)
    columns = full.assign(rank=ranks).groupby("column", observed=True)
    totals = {"Total": listings.fractions(columns[["successes", "runs"]].sum())}
    means = [f"{rank:.2f}" for rank in columns["rank"].mean()]
    return ({} if "these_lower" in rates else totals) | {"Mean rank": means}
