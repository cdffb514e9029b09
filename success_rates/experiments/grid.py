"""A grid crosses the levels of several settings. Each combination is a cell."""

import hashlib
import json
import math
import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from success_rates.experiments.hooks import HOOKS

MOST_CELLS = 2_000
LONGEST_NAME = 160  # bytes; file systems allow 255, and shard folders add to a name


def cells(
    name: str, grid: Mapping[str, Sequence[Any]], of_problem: bool = False
) -> dict[str, dict[str, Any]]:
    """Each cell's levels, by a name such as `sizes+population=125+tournament_size=2`.

    A name decides a cell's seeds, so it depends neither on the other levels nor on their order.
    """
    size = math.prod(map(len, grid.values()))
    if size > MOST_CELLS:
        raise ValueError(f"grid has {size:,} cells, and the limit is {MOST_CELLS:,}")
    spelt = {setting: list(map(_in_file_name, levels)) for setting, levels in grid.items()}
    for hook in HOOKS:
        if of_problem and hook in grid:  # mine:select is easier to find as mine.select
            spelt[hook] = [_in_file_name(str(level).replace(":", ".")) for level in grid[hook]]
    for setting, levels in grid.items():
        spellings = spelt[setting]
        for place, level in enumerate(levels):
            if spellings[place] in spellings[:place]:
                raise ValueError(f"grid.{setting} has the level {level!r} twice")
    names = (_cell_name(name, dict(zip(grid, s, strict=True))) for s in product(*spelt.values()))
    combinations = (dict(zip(grid, levels, strict=True)) for levels in product(*grid.values()))
    return dict(zip(names, combinations, strict=True))


def _cell_name(name: str, spellings: Mapping[str, str]) -> str:
    parts = (f"{_in_file_name(key)}={spellings[key]}" for key in sorted(spellings))
    spelt_out = "+".join([name, *parts])
    return spelt_out if len(spelt_out.encode()) <= LONGEST_NAME else f"{name}+{_digest(spelt_out)}"


def _in_file_name(value: Any) -> str:
    """The value itself where a file name can hold it, and otherwise a digest, as for a formula."""
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)
    return text if re.fullmatch(r"[\w.-]{1,40}", text) else _digest(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
