"""A summary's tables as a reader sees them: rounded, named, and with a note on their method."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from success_rates.render.markup import Entry, PrintedTable
from success_rates.render.phrases import amount, confidence, fractions, method_name, precision
from success_rates.summary import provenance
from success_rates.summary.design import Question, sides_of
from success_rates.summary.results import Results, stacked
from success_rates.summary.success import VERDICT
from success_rates.wording import MISSING, limits, listing, number, number_apart, p_value

MOST_UNRANKED = 6  # more algorithms are shown best first
BETTER, WORSE = "↑", "↓"
_BOLD = "a clear lead over all that it is compared with"
_SHORT_NAME = 12  # a longer name is not repeated as the verdict
_ON_TASKS = (
    "The rate is the mean of the tasks' rates. One {} interval takes the tasks as a sample of "
    "others like them, and the other is about further trials of these very tasks."
)
# For each design: how success is compared on one problem and overall, and whom a run meets.
_METHODS = {
    "independent": (
        "with the melded interval and Fisher's exact p",
        "as the Mantel-Haenszel mean, with its score interval and p",
        "one of the second",
    ),
    "paired": (
        "over their pairs of runs, with the bounded-mean interval and McNemar's exact p",
        "over all pairs of runs, with the bounded-mean interval and p",
        "its partner",
    ),
    "anytime": (
        "over the pairs of runs that both have, with an anytime interval and p",
        "over equally many pairs of runs from the start of each, with an anytime interval and p",
        "its partner",
    ),
    "tasks": (
        "task by task, both for other tasks like these and for further trials of these very tasks",
        "task by task, with the bounded-mean interval and p for tasks like these",
        "one of the second on the same task, on tasks like these",
    ),
}
_WINS = {
    "speed": "succeeds sooner than {}, within the lesser budget",
    "fitness": "reaches a better fitness than {}, within the lesser budget",
    "measure": "has a lower value than {}",
}

Column = Sequence[str | Entry] | pd.Series


def rates(results: Results, rows: pd.DataFrame) -> PrintedTable:
    """A row for each group's success rate, or for its pass@r."""
    spec, level = precision(rows["upper"] - rows["lower"]), confidence(results.alpha)
    shown = {"trials": "pass@", "tasks": "Tasks", "successes": "Successes", "runs": "Runs"}
    columns: dict[str, Column] = {text: rows[name] for name, text in shown.items() if name in rows}
    columns["Rate"] = [number(rate, spec) for rate in rows["rate"]]
    note = provenance.success_note(results)
    if "these_lower" in rows:
        columns["On tasks like these"] = _intervals(rows, spec)
        columns["On these tasks"] = _intervals(_on_these(rows), spec)
        note = f"{_ON_TASKS.format(level)} {note}"
    else:
        columns[f"{level} {method_name(results.success.method)} interval"] = _intervals(rows, spec)
    if "trials" in rows:
        note = f"pass@r is the chance that at least one of r trials solves a task. {note}"
    for name, heading in {"nan_runs": "NaN runs", "timed_out": "Timed out"}.items():
        if name in rows and rows[name].any():
            columns[heading] = rows[name]
    return _listed(_names(results, rows), columns, note)


def matrix(results: Results, rows: pd.DataFrame, ranked: bool = True) -> PrintedTable:
    """The rates with a column for each algorithm, and closing rows for each target."""
    roles, baseline, tally = results.roles, results.roles.baseline, results.success.tally.copy()
    for race in results.races:
        tally.loc[race.last.index, "leads"] = race.last["status"] == "best"
    widths = rows["upper"] - rows["lower"]
    spec = f".{max([2, *(-math.floor(math.log10(width)) for width in widths if width > 0)])}f"
    texts, note = fractions(rows), "Successes/runs, with the rate's"
    if "these_lower" in rows:
        texts = [number(rate, spec) for rate in rows["rate"]]
        note = "The mean of the tasks' rates, with, for tasks like these, its"
    note += f" {confidence(results.alpha)} {method_name(results.success.method)} interval."
    marks = np.select([tally["wins"] > 0, tally["losses"] > 0], [BETTER, WORSE], "")
    marks = np.where((roles.algorithm != baseline) & (baseline is not None), marks, "")
    if marks.astype(bool).any():
        note += f" {BETTER} (a win) and {WORSE} (a loss) are clear differences from {baseline}."
    cells = [*map(Entry, texts, _intervals(rows, spec), marks.tolist(), tally["leads"])]
    note += f" {provenance.success_note(results)}"
    table = _pivoted(results, rows, cells, note, ranked)

    algorithms, footers = table.header[table.text_columns :], []
    is_by_target = len(results.table.targets) > 1 and "target" not in roles.within
    target = roles.keys["target"] if is_by_target else pd.Series("", rows.index)
    # Only rows without a gap are summed, and stopping skews all sums.
    is_full = rows["rate"].groupby(roles.problem).transform("size") == len(algorithms)
    is_summed = is_full & (roles.problem[is_full].nunique() > target.nunique())
    is_summed &= not results.pairing.anytime
    ranks = rows["rate"].groupby(roles.problem).rank(ascending=False)
    by = [target, roles.algorithm]
    sums = rows[["successes", "runs"]][is_summed & ("these_lower" not in rows)].groupby(by).sum()
    outcomes = tally[["wins", "ties", "losses"]][roles.algorithm != baseline].groupby(by).sum()
    closing = {
        "Total": dict(zip(sums.index, fractions(sums), strict=True)),
        "Mean rank": ranks[is_summed].groupby(by).mean().map("{:.2f}".format).to_dict(),
        "Wins/ties/losses": {
            key: "/".join(map(str, counts)) for key, *counts in outcomes.itertuples() if any(counts)
        },
    }
    for title, values in closing.items():
        for level in target.unique() if values else ():
            names = [
                title,
                *[""] * (table.text_columns - 1 - is_by_target),
                *[level] * is_by_target,
            ]
            footers.append([*names, *(values.get((level, name), "") for name in algorithms)])
    if is_summed.any() and not is_full.all():
        note += " Totals and ranks leave out rows with a gap."
    return replace(table, footers=footers, note=note)


def medians(results: Results, questions: Sequence[Question]) -> PrintedTable:
    note = "The median of each run's best fitness, or of another of its numbers."
    if questions[0].kind == "speed":
        unit = questions[0].name.removesuffix("s")
        note = f"The median {unit}s until a success, or ∞ if half or more of the runs fail."
    if results.table.tasks is not None:
        note += " Each task counts once, with the median of its trials."
    rows = stacked(one.estimates.assign(leads=one.tally["leads"]) for one in questions)
    return _estimates(results, rows, "median", "Median", note, "distribution-free")


def running_times(results: Results, rows: pd.DataFrame) -> PrintedTable:
    note = (
        f"Expected running time (ERT): all {results.table.cost_unit} spent until a success or a "
        "run's end, divided by the successes."
    )
    if (rows["upper"].eq(math.inf) & rows["successes"].gt(0)).any():
        note += " An upper limit needs a known budget, such as --budget, and enough successes."
    return _estimates(results, rows, "ert", "ERT", note, "bounded-mean")


def efforts(results: Results, rows: pd.DataFrame) -> PrintedTable:
    columns: dict[str, Column] = {
        "Successes": fractions(rows),
        "Population": rows["population"],
        "Generation": rows["generation"].astype(object).fillna(MISSING),
        "Effort": [number(effort, ",.0f") for effort in rows["effort"]],
        f"{confidence(results.alpha)} interval": _intervals(rows, ".0f"),
    }
    note = (
        "Koza's effort: the individuals needed for a 99% chance of a success, restarting after "
        "the generation shown. The interval allows for choosing that generation from the same runs."
    )
    return _listed(_names(results, rows), columns, note)


def decision(results: Results, rows: pd.DataFrame) -> PrintedTable:
    rules, spec = [race.rule for race in results.races], precision(rows["upper"] - rows["lower"])
    margins = sorted({rule.margin for rule in rules if rule.margin})
    rivals = stacked(race.last for race in results.races)["rival"].map(results.roles.algorithm)
    columns: dict[str, Column] = {
        "Status": [Entry(status, bold=status == "best") for status in rows["status"]],
        "Runs": rows["runs"],
        "Rival": rivals.fillna(MISSING),
        "Difference": [number_apart(value, spec, 0) for value in rows["difference"]],
        "Interval": _intervals(rows, spec, 0, *margins, *(-margin for margin in margins)),
    }
    sure = listing(dict.fromkeys(confidence(rule.alpha) for rule in rules))
    note = (
        "Each one's success rate minus its rival's, when it left the race or the race ended. The "
        f"intervals are wide enough for a race to keep its true best with {sure} confidence. "
        "Beaten means that the interval lies below 0, and undecided that the runs were used up."
    )
    if margins:
        note += f" Level means that it lies within {listing(f'±{m:g}' for m in margins)}."
    return _listed(_names(results, rows), columns, note)


def comparisons(results: Results, questions: Sequence[Question]) -> PrintedTable:
    """A row for each test of some questions of one kind."""
    question, roles, alpha = questions[0], results.roles, results.alpha
    rows = stacked(one.tests.assign(asked=one.name) for one in questions)
    if "these_lower" in rows:
        rows = stacked([rows.assign(tasks="like these"), _on_these(rows).assign(tasks="these")])
    (first, second), null = sides_of(rows).T, question.null
    names = _names(results, rows.set_axis(first))
    places = roles.target if question.kind == "overall" else roles.problem_columns
    names = names[[name for name in places if name in names]]
    leading = {"Measure": rows["asked"]} if question.kind in ("measure", "pass_at") else {}
    leading |= {"Tasks": rows["tasks"]} if "these_lower" in rows else {}
    sides = {"First": roles.algorithm[first], "Second": roles.algorithm[second]}
    for heading, texts in (leading | sides).items():
        names.insert(names.shape[1], heading, texts.to_numpy(), allow_duplicates=True)
    is_short = roles.algorithm.str.len().max() <= _SHORT_NAME
    leaders = np.where(rows[question.effect] > null, *(sides.values() if is_short else sides))

    spec, margin = precision(rows["upper"] - rows["lower"]), results.options.margin or 0
    marks = [null, -margin, margin] if "margin" in rows else [null]
    columns: dict[str, Column] = {
        question.effect.title(): [number_apart(x, spec, null) for x in rows[question.effect]],
        f"{confidence(alpha)} interval": _intervals(rows, spec, *marks),
        "p": [p_value(p, alpha) for p in rows["p_adjusted"]],
        "Clearly lower" if question.kind == "measure" else "Clearly ahead": [
            Entry(leader, bold=True) if is_clear else "neither"
            for leader, is_clear in zip(leaders.tolist(), rows["significant"], strict=True)
        ],
    }
    if "margin" in rows:
        is_within = np.maximum(-rows["lower"], rows["upper"]) < margin
        is_beyond = np.maximum(rows["lower"], -rows["upper"]) > margin
        verdicts = np.select([is_within, is_beyond], ["yes", "no"], "not shown")
        columns[f"Within ±{margin:g}"] = verdicts.tolist()
    on_one, on_all, opponent = _METHODS[results.pairing.design]
    note = f"The first's rate minus the second's, {on_one}."
    if question.kind in _WINS:
        wins = _WINS[question.kind].format(opponent)
        note = f"Superiority is the chance that a run of the first {wins}. A tie counts half, so "
        note += "0.5 is no difference."
    if question.kind == "overall":
        noun, tallies = roles.problem_noun, rows[["wins", "ties", "losses"]].to_numpy()
        columns["W/T/L"] = ["/".join(map(str, tally)) for tally in tallies]
        note = f"The first's success rate minus the second's on these {noun}s, {on_all}. W/T/L "
        note += f"counts the {noun}s on which the first is clearly ahead, neither, and the second."
        if not results.pairing.anytime:
            columns["Sign p"] = [p_value(p, alpha) for p in rows["p_problems_adjusted"]]
            note += f" The sign test asks instead who is ahead on most {noun}s like these."
    if len(question.tests) > 1:
        note += " Intervals and p are adjusted to hold for all comparisons of a question together."
    return _listed(names, columns, note)


def _estimates(
    results: Results, rows: pd.DataFrame, column: str, heading: str, note: str, method: str
) -> PrintedTable:
    """Times, fitnesses or measures, each with its interval if it has one."""
    cells, leads = [], rows.get("leads", [False] * len(rows))
    for (value, *ends), bold in zip(rows[[column, "lower", "upper"]].values, leads, strict=True):
        text, low, high = (amount(x).replace(",", "") for x in (value, *ends))
        cells.append(Entry(text, "" if pd.isna(ends[0]) else f"[{low}, {high}]", bold=bold))
    if rows["lower"].notna().any():
        note += f" In brackets is the {confidence(results.alpha)} {method} interval."
    if results.roles.within:
        return _pivoted(results, rows, cells, note)
    counts = {"Successes": fractions(rows)} if "successes" in rows else {"Runs": rows["runs"]}
    return _listed(_names(results, rows), {**counts, heading: cells}, note)


def _listed(names: pd.DataFrame, columns: Mapping[str, Column], note: str) -> PrintedTable:
    """A table from its columns. Whole numbers among them may be left as they are."""
    rows = [
        [cell if isinstance(cell, Entry) else str(cell) for cell in (*leading, *cells)]
        for leading, *cells in zip(names.to_numpy(), *columns.values(), strict=True)
    ]
    header, bold = [*names.columns, *columns], _BOLD if "Median" in columns else ""
    return PrintedTable(header, rows, names.shape[1], note=note, bold_means=bold, fitted=True)


def _pivoted(
    results: Results, rows: pd.DataFrame, cells: Sequence[Entry], note: str, ranked: bool = True
) -> PrintedTable:
    """A row for each problem, and a column for each algorithm, with any baseline first."""
    roles, order = results.roles, results.roles.order([], results.roles.compared)
    if ranked and roles.algorithm.nunique() > MOST_UNRANKED:
        ranks = results.rates["rate"].groupby(roles.problem).rank(ascending=False)
        mean = ranks.groupby(roles.algorithm).transform("mean")
        order = mean.mask(roles.algorithm == roles.baseline, 0).sort_values(kind="stable").index
    algorithms = roles.algorithm[order[order.isin(rows.index)]].unique()
    names = _names(results, rows).drop(columns=roles.compared, errors="ignore")
    keys, columns = [*map(tuple, names.to_numpy())], roles.algorithm[rows.index]
    placed = dict(zip(zip(keys, columns, strict=True), cells, strict=True))
    places = roles.order(roles.problem_columns, []).get_indexer(rows.index)
    in_order = dict.fromkeys(keys[row] for row in np.argsort(places, kind="stable"))
    body = [[*key, *(placed.get((key, name), MISSING) for name in algorithms)] for key in in_order]
    header = [*names.columns, *algorithms]
    return PrintedTable(header, body, names.shape[1], note=note, bold_means=_BOLD, fitted=True)


def _names(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    """The columns that say whose each row is, and of which measure."""
    roles, keys = results.roles, results.roles.keys.loc[rows.index]
    columns = dict.fromkeys([*roles.within, *roles.untargeted])
    shown = [name for name in columns if name in (*roles.within, *roles.varying)] or [*columns]
    shown += [name for name in roles.target if name not in shown and keys[name].nunique() > 1]
    names = keys[shown] if results.table.by else keys.rename(columns=str.title)
    if "median" in rows and "successes" not in rows:
        names.insert(len(shown), "Measure", rows["measure"].to_numpy(), allow_duplicates=True)
    return names


def _on_these(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**{name: rows[f"these_{name}"] for name in VERDICT if name in rows})


def _intervals(rows: pd.DataFrame, spec: str, *marks: float) -> list[str]:
    ends = rows[["lower", "upper"]].to_numpy(float).tolist()
    return [MISSING if math.isnan(low) else limits(low, high, spec, *marks) for low, high in ends]
