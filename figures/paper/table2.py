"""Table 2: the settings, written from the configuration in force."""

from itertools import zip_longest
from textwrap import wrap
from typing import Any

import pandas as pd

from analysis.problem_names import PROBLEM_NAMES
from figures.products import Table
from figures.sources import Sources
from success_rates.render.markup import Grid
from success_rates.wording import MISSING

CELL_WIDTH = 15  # characters; a longer list of primitives continues on the next row
LABELS = {
    "runs": "Runs",
    "population": "Population",
    "generations": "Generations bred",
    "terminals": "Terminals",
    "functions": "Functions",
    "min_initial_depth": "Least initial depth",
    "max_initial_depth": "Greatest initial depth",
    "max_depth": "Depth limit",
    "tournament_size": "Tournament size",
    "crossover_rate": "Crossover rate",
    "function_point_rate": "Cuts at a function",
    "steps": "Time steps",
    "progn4": "With progn4",
    "points": "Sample points",
    "tolerance": "Error tolerated",
}


def make(sources: Sources) -> Table:
    columns = {
        experiment: {name: _text(value) for name, value in settings.items()}
        for experiment, settings in sources.settings.items()
    }
    frame = pd.DataFrame(columns)
    order = [name for name in dict.fromkeys([*LABELS, *frame.index]) if name in frame.index]
    numbers = frame.loc[order].reset_index(names="setting")
    return Table(numbers, layout(numbers))


def layout(numbers: pd.DataFrame) -> Grid:
    rows: list[tuple[str, ...]] = []
    for setting, *values in numbers.astype(object).fillna(MISSING).itertuples(index=False):
        cells = [wrap(str(value), CELL_WIDTH, break_on_hyphens=False) for value in values]
        rows += zip_longest([LABELS.get(setting, setting)], *cells, fillvalue="")
    header = ["Setting", *(PROBLEM_NAMES.get(name, name) for name in numbers.columns[1:])]
    note = (
        "Generation 0 comes before those bred. A lone terminal has depth 1. What is not crossover "
        "is reproduction: there is no mutation and no elitism. A run succeeds when its error is 0, "
        "or within the tolerance."
    )
    return Grid(header, rows, text_columns=len(header), note=note)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list | tuple) else str(value)
