"""The tables of `success_rates.summary.tables`, rounded and annotated for a reader."""

import math

import pandas as pd

from success_rates.render.markup import Grid
from success_rates.render.phrases import confidence, method_name, precision
from success_rates.wording import MISSING, count, limits, number, p_value


def rates_grid(rates: pd.DataFrame, by: tuple[str, ...]) -> Grid:
    first = rates.iloc[0]
    spec = precision(rates["upper"] - rates["lower"])
    # The key columns come just before the counts.
    past_keys = list(rates.columns).index("successes")
    keys = rates.columns[past_keys - max(1, len(by)) : past_keys]
    title = f"{confidence(1 - first['confidence'])} {method_name(first['interval'])} interval"
    header = [*(by or ["Group"]), "Successes", "Runs", "Rate", title]
    rows = [
        [
            *(row[key] for key in keys),
            str(row["successes"]),
            str(row["runs"]),
            number(row["rate"], spec),
            limits(row["lower"], row["upper"], spec),
        ]
        for row in rates.to_dict("records")
    ]
    note = f"A run succeeds if {', or if '.join(rates['criterion'].unique())}."
    if rates["nan_runs"].any():
        header.append("NaN runs")
        rows = [[*row, str(runs)] for row, runs in zip(rows, rates["nan_runs"], strict=True)]
        note += " NaN runs logged a NaN or missing fitness, and are counted among the failures."
    return Grid(header, rows, text_columns=len(keys), note=note)


def comparisons_grid(comparisons: pd.DataFrame, alpha: float) -> Grid:
    spec = precision(comparisons["upper"] - comparisons["lower"])
    rows = [
        [
            row["first"],
            row["second"],
            number(row["difference"], spec),
            limits(row["lower"], row["upper"], spec),
            p_value(row["p_value"]),
            p_value(row["p_holm"]) + ("*" if row["significant"] else ""),
        ]
        for row in comparisons.to_dict("records")
    ]
    return Grid(
        ["First", "Second", "Difference", f"{confidence(alpha)} interval", "p", "Holm p"],
        rows,
        text_columns=2,
        note="The first success rate minus the second, with Newcombe's interval for that pair "
        f"alone and Fisher's exact p. A star marks p < {alpha:g} after Holm's correction for "
        f"{count(len(rows), 'comparison')}. The lack of one does not show that two rates are "
        "equal: the interval says how far apart they may be.",
    )


def efforts_grid(efforts: pd.DataFrame, alpha: float) -> Grid:
    rows = [
        [
            row["group"],
            f"{row['successes']}/{row['runs']}",
            str(row["population"]),
            *(
                [MISSING] * 3
                if math.isinf(row["effort"])
                else [
                    str(row["generation"]),
                    number(row["effort"], ".0f"),
                    limits(row["lower"], row["upper"], ".0f"),
                ]
            ),
        ]
        for row in efforts.to_dict("records")
    ]
    note = (
        "Koza's effort: the individuals needed for a 99% chance of a success, restarting after "
        "the generation shown. The interval comes from the Wilson limits of the success rate at "
        "that generation, and does not allow for the generation's being chosen from the same runs."
    )
    if (efforts["successes"] == 0).any():
        note += " Without a success, there is no estimate."
    header = ["Group", "Successes", "Population", "Generation", "Effort"]
    return Grid([*header, f"{confidence(alpha)} interval"], rows, note=note)
