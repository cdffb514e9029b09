"""The tables of a summary that have a row for each group, rounded and annotated for a reader.

`names` has the leading columns, which say whose each row is.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from success_rates.render.markup import Entry, PrintedTable
from success_rates.render.phrases import amount, confidence, method_name, precision
from success_rates.stats.race import Race
from success_rates.wording import MISSING, limits, listing, number, number_apart

Column = Sequence[str | Entry] | pd.Series


def listed(
    names: pd.DataFrame, columns: Mapping[str, Column], note: str, **look: Any
) -> PrintedTable:
    """A table from its columns. Whole numbers among them may be left as they are."""
    rows = [
        [cell if isinstance(cell, Entry) else str(cell) for cell in (*leading, *cells)]
        for leading, *cells in zip(names.to_numpy(), *columns.values(), strict=True)
    ]
    return PrintedTable([*names, *columns], rows, names.shape[1], note=note, **look)


def intervals(rows: pd.DataFrame, spec: str, *marks: float, prefix: str = "") -> list[str]:
    ends = rows[[f"{prefix}lower", f"{prefix}upper"]].to_numpy(float)
    return [MISSING if pd.isna(low) else limits(low, high, spec, *marks) for low, high in ends]


def rates_table(rates: pd.DataFrame, names: pd.DataFrame, alpha: float) -> PrintedTable:
    columns: dict[str, Column] = {"Successes": rates["successes"], "Runs": rates["runs"]}
    note = ""
    if "these_lower" in rates:
        columns |= _over_tasks(rates)
        note = f"The rate is the mean of the tasks' rates. {_on_tasks(alpha)}"
    else:
        spec, method = precision(rates["upper"] - rates["lower"]), rates["interval"].iloc[0]
        columns["Rate"] = [number(rate, spec) for rate in rates["rate"]]
        columns[f"{confidence(alpha)} {method_name(method)} interval"] = intervals(rates, spec)
    for column, heading in {"nan_runs": "NaN runs", "timed_out": "Timed out"}.items():
        if column in rates and rates[column].any():
            columns[heading] = rates[column]
    return listed(names, columns, note)


def pass_at_table(rates: pd.DataFrame, names: pd.DataFrame, alpha: float) -> PrintedTable:
    note = "pass@r is the chance that at least one of r trials solves a task, averaged over tasks."
    names = names.assign(**{"pass@": rates["trials"].to_numpy()})
    return listed(names, _over_tasks(rates), f"{note} {_on_tasks(alpha)}")


def _over_tasks(rates: pd.DataFrame) -> dict[str, Column]:
    spec = precision(rates["these_upper"] - rates["these_lower"])
    return {
        "Tasks": rates["tasks"],
        "Rate": [number(rate, spec) for rate in rates["rate"]],
        "On tasks like these": intervals(rates, spec),
        "On these tasks": intervals(rates, spec, prefix="these_"),
    }


def _on_tasks(alpha: float) -> str:
    return (
        f"One {confidence(alpha)} interval takes the tasks as a sample of others like them, and "
        "the other is about further trials of these very tasks."
    )


def decision_table(cells: pd.DataFrame, names: pd.DataFrame, rules: Sequence[Race]) -> PrintedTable:
    spec = precision(cells["upper"] - cells["lower"])
    margins = sorted({rule.margin for rule in rules if rule.margin})
    columns: dict[str, Column] = {
        "Status": [Entry(status, bold=status == "best") for status in cells["status"]],
        "Runs": cells["runs"],
        "Rival": cells["rival"].fillna(MISSING),
        "Difference": [number_apart(value, spec, 0) for value in cells["difference"]],
        "Interval": intervals(cells, spec, 0, *margins, *(-margin for margin in margins)),
    }
    sure = listing(dict.fromkeys(confidence(rule.alpha) for rule in rules))
    note = (
        "Each one's success rate minus its rival's, when it left the race or the race ended. The "
        f"intervals are wide enough for a race to keep its true best with {sure} confidence. "
        "Beaten means that the interval lies below 0, and undecided that the runs were used up."
    )
    if margins:
        note += f" Level means that it lies within {listing(f'±{m:g}' for m in margins)}."
    return listed(names, columns, note, fitted=True)


def efforts_table(efforts: pd.DataFrame, names: pd.DataFrame, alpha: float) -> PrintedTable:
    columns: dict[str, Column] = {
        "Successes": fractions(efforts),
        "Population": efforts["population"],
        "Generation": efforts["generation"].astype(object).fillna(MISSING),
        "Effort": [number(effort, ",.0f") for effort in efforts["effort"]],
        f"{confidence(alpha)} interval": intervals(efforts, ".0f"),
    }
    note = (
        "Koza's effort: the individuals needed for a 99% chance of a success, restarting after "
        "the generation shown. The interval allows for choosing that generation from the same runs."
    )
    return listed(names, columns, note, fitted=True)


def fractions(rows: pd.DataFrame) -> list[str]:
    return [f"{k}/{n}" for k, n in zip(rows["successes"], rows["runs"], strict=True)]


def estimates(rows: pd.DataFrame, column: str) -> list[Entry]:
    """Times, fitnesses or measures, each with its interval if it has one."""

    def entry(value: float, lower: float, upper: float) -> Entry:
        ends = (amount(end, value).replace(",", "") for end in (lower, upper))
        return Entry(
            amount(value).replace(",", ""), "" if pd.isna(lower) else f"[{', '.join(ends)}]"
        )

    return [entry(*row) for row in rows[[column, "lower", "upper"]].to_numpy(float)]


def estimates_note(rows: pd.DataFrame, alpha: float, method: str) -> str:
    return f" In brackets is its {confidence(alpha)} {method} interval." * bool(
        rows["lower"].count()
    )
