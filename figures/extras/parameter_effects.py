"""Where the paper's setting stands in the grid, and what a small experiment would make of it."""

import math
from itertools import zip_longest

import pandas as pd

from analysis import parameters
from analysis.parameters import FEW_RUNS, MOST_NAMED, SEPARATOR, abbreviated, describe
from analysis.problem_names import PROBLEM_NAMES
from analysis.replication import PAPER_SETTINGS
from figures.sources import Sources
from figures.targets import PARAMETER_GRIDS
from success_rates.render.markup import PrintedTable
from success_rates.wording import MISSING, limits, number


def make(sources: Sources) -> pd.DataFrame:
    rows = []
    for grid, problem in PARAMETER_GRIDS.items():
        cells = parameters.cell_rates(problem, sources.experiments()[grid])
        cells = parameters.with_large_bank(cells, sources.large_banks(problem))
        rows.append(parameters.effects(cells))
    return pd.DataFrame(rows)


def layout(numbers: pd.DataFrame) -> PrintedTable:
    def each(column: str, spec: str = ".0f") -> list[str]:
        return [number(value, spec) for value in numbers[column]]

    problems, texts = numbers["problem"], numbers.astype(object).fillna("")
    gains = [
        MISSING if math.isnan(lower) else limits(lower, upper, "+.3f")
        for lower, upper in zip(numbers["gain_lower"], numbers["gain_upper"], strict=True)
    ]

    def named(column: str) -> list[str]:
        return [abbreviated(text) or MISSING for text in texts[column]]

    level = [
        [abbreviated(setting) or "none" for setting in settings.split(SEPARATOR)]
        if contenders <= 1 + MOST_NAMED
        else [f"{contenders - 1} others"]
        for settings, contenders in zip(texts["level_settings"], numbers["contenders"], strict=True)
    ]
    rows = [
        ["The paper's setting", *(abbreviated(describe(PAPER_SETTINGS[p])) for p in problems)],
        ["Its rate", *each("baseline_rate", ".3f")],
        ["Its runs", *each("baseline_runs", ",.0f")],
        ["Best other setting's gain over it", *each("gain", "+.3f")],
        ["", *gains],
        ["The best setting", *named("best_setting")],
        ["Highest rate", *each("best_rate", ".3f")],
        *(
            ["" if place else "Level with the best", *settings]
            for place, settings in enumerate(zip_longest(*level, fillvalue=""))
        ),
        ["Settings tried", *each("cells")],
        ["Clearly better than the paper's", *each("better")],
        ["Clearly worse than the paper's", *each("worse")],
        ["Lowest rate", *each("worst_rate", ".3f")],
        ["As the population grows", *named("population_trend")],
        ["Range over populations", *each("population_range", ".3f")],
        ["As the tournament grows", *named("tournament_size_trend")],
        ["Range over tournaments", *each("tournament_size_range", ".3f")],
    ]
    for prefix, label in (("", "Neighbouring pairs"), ("clear_", "Pairs in a clear order")):
        rows += [
            [label, *each(f"{prefix}pairs")],
            [f"Ranked wrongly by {FEW_RUNS} runs", *each(f"{prefix}wrong", ".1%")],
            [f"Tied by {FEW_RUNS} runs", *each(f"{prefix}tied", ".1%")],
        ]
    note = (
        "A setting is written as population / tournament. Trends and ranges (the highest rate "
        "minus the lowest) have all else at the paper's value. "
        "The highest of many measured rates is partly luck. So each comparison's 95% interval "
        "allows for the number of other settings, and for stopping at a precision. The interval "
        "shown then holds whichever setting came out best, and “clearly” means that such an "
        "interval excludes 0. A setting is level with the best if none is clearly better. "
        "Neighbours are one step apart in population or in tournament, and have different "
        f"measured rates. Their chances are those of {FEW_RUNS} runs each at those rates, averaged "
        "over the pairs. The last three rows keep the pairs whose order is clear, allowing for "
        "the number of pairs."
    )
    if numbers.isna().any(axis=None):
        note += " A dash means that the grid has no such setting or pair."
    header = ["", *(PROBLEM_NAMES[problem] for problem in problems)]
    return PrintedTable(header, rows, note=note)
