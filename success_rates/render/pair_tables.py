"""The tables of a summary that have a row for each comparison of two groups.

`names` has the leading columns, which end with First and Second. `design` is a key of `METHODS`.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from success_rates.render.listings import Column, intervals, listed
from success_rates.render.markup import Entry, PrintedTable
from success_rates.render.phrases import confidence, precision
from success_rates.wording import number_apart, p_value

_SHORT_NAME = 12  # a longer name is not repeated as the verdict


class Methods(NamedTuple):
    of_success: str
    of_overall: str
    of_ranks: str


METHODS = {
    "independent": Methods(
        "with the melded interval and Fisher's exact p",
        "as the Mantel-Haenszel mean, with its score interval and p",
        "one of the second",
    ),
    "paired": Methods(
        "over their pairs of runs, with the bounded-mean interval and McNemar's exact p",
        "over all pairs of runs, with the bounded-mean interval and p",
        "its partner",
    ),
    "anytime": Methods(
        "over the pairs of runs that both have, with an anytime interval and p",
        "over equally many pairs of runs from the start of each, with an anytime interval and p",
        "its partner",
    ),
    "tasks": Methods(
        "task by task, both for other tasks like these and for further trials of these very tasks",
        "task by task, with the bounded-mean interval and p for tasks like these",
        "one of the second on the same task, on tasks like these",
    ),
}


def comparisons_table(
    tests: pd.DataFrame, names: pd.DataFrame, alpha: float, design: str
) -> PrintedTable:
    what = "pass@r" if "trials" in tests else "success rate"
    note = f"The first's {what} minus the second's, {METHODS[design].of_success}."
    if "trials" in tests:
        names.insert(0, "pass@", tests["trials"].to_numpy())
    size = tests["trials"].value_counts().max() if "trials" in tests else len(tests)
    if design == "tasks":
        columns = [name for name in tests.columns if name.startswith("these_")]
        these = tests.assign(**{name.removeprefix("these_"): tests[name] for name in columns})
        names = pd.concat([names, names])
        names.insert(0, "Tasks", ["like these"] * len(tests) + ["these"] * len(tests))
        tests = pd.concat([tests, these])
    further = {"Pairs": tests["pairs"]} if design == "anytime" else {}
    return _table(tests, names, alpha, note, further, size)


def ranks_table(
    tests: pd.DataFrame, names: pd.DataFrame, alpha: float, design: str, wins: str, more: str
) -> PrintedTable:
    """`wins` says what a run does better than another, and `more` is added to the note."""
    note = (
        f"Superiority is the chance that a run of the first {wins} than "
        f"{METHODS[design].of_ranks}. A tie counts half, so 0.5 is no difference. {more}"
    )
    if "measure" not in tests:
        return _table(tests, names, alpha, note, {}, len(tests))
    names.insert(0, "Measure", tests["measure"].to_numpy())
    return _table(tests, names, alpha, note, {}, tests["measure"].value_counts().max(), "lower")


def overall_table(
    tests: pd.DataFrame, names: pd.DataFrame, alpha: float, design: str, noun: str
) -> PrintedTable:
    """`noun` is what a problem is called."""
    tallies = tests[["wins", "ties", "losses"]].to_numpy()
    further = {"W/T/L": ["/".join(map(str, tally)) for tally in tallies]}
    note = (
        f"The first's success rate minus the second's on these {noun}s, "
        f"{METHODS[design].of_overall}. W/T/L counts the {noun}s on which the first is clearly "
        "ahead, neither is, and the second is."
    )
    if (sampled := tests["p_problems_adjusted"]).notna().any():
        further["Sign p"] = [p_value(p, alpha) for p in sampled]
        note += f" The sign test's p takes the {noun}s as a sample of others."
    return _table(tests, names, alpha, note, further, len(tests))


def _table(
    tests: pd.DataFrame,
    names: pd.DataFrame,
    alpha: float,
    note: str,
    further: Mapping[str, Column],
    size: int,
    verdict: str = "ahead",
) -> PrintedTable:
    """`size` is the number of comparisons in one family."""
    estimate, null = ("superiority", 0.5) if "superiority" in tests else ("difference", 0)
    spec, marks = precision(tests["upper"] - tests["lower"]), [null]
    sides = names[["First", "Second"]].to_numpy(str)
    if np.char.str_len(sides).max() > _SHORT_NAME:
        sides = np.array([["first", "second"]])
    leaders = np.where(tests[estimate] > null, *sides.T).tolist()
    if "margin" in tests:
        margin = tests["margin"].iloc[0]
        marks += [-margin, margin]
        lower, upper = tests["lower"], tests["upper"]
        sides_of_margin = [np.maximum(-lower, upper) < margin, np.maximum(lower, -upper) > margin]
        within = np.select(sides_of_margin, ["yes", "no"], "not shown").tolist()
        further = {f"Within ±{margin:g}": within, **further}
    columns: dict[str, Column] = {
        estimate.title(): [number_apart(round(value, 12), spec, null) for value in tests[estimate]],
        f"{confidence(alpha)} interval": intervals(tests, spec, *marks),
        "p": [p_value(p, alpha) for p in tests["p_adjusted"]],
        f"Clearly {verdict}": [
            Entry(leader, bold=True) if is_clear else "neither"
            for leader, is_clear in zip(leaders, tests["significant"], strict=True)
        ],
    }
    if size > 1:
        note += " Intervals and p are adjusted to hold for all comparisons of a question together."
    return listed(names, {**columns, **further}, note, fitted=True)
