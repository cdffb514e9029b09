"""A grid crosses the levels of several settings. Each combination is a cell."""

import hashlib
import json
import math
import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

MOST_CELLS = 2_000
LONGEST_NAME = 160  # bytes; file systems allow 255, and shard folders add to a name


def cells(name: str, grid: Mapping[str, Sequence[Any]]) -> dict[str, dict[str, Any]]:
    """Each cell's levels, by a name such as `sizes+population=125+tournament_size=2`.

    A name decides a cell's seeds, so it depends neither on the other levels nor on their order.
    """
    size = math.prod(map(len, grid.values()))
    if size > MOST_CELLS:
        raise ValueError(f"grid has {size:,} cells, and the limit is {MOST_CELLS:,}")
    for setting, levels in grid.items():
        spellings = [_in_file_name(level) for level in levels]
        for place, level in enumerate(levels):
            if spellings[place] in spellings[:place]:
                raise ValueError(f"grid.{setting} has the level {level!r} twice")
    combinations = (dict(zip(grid, levels, strict=True)) for levels in product(*grid.values()))
    return {_cell_name(name, levels): levels for levels in combinations}


def _cell_name(name: str, levels: Mapping[str, Any]) -> str:
    parts = (f"{_in_file_name(key)}={_in_file_name(levels[key])}" for key in sorted(levels))
    spelt_out = "+".join([name, *parts])
    return spelt_out if len(spelt_out.encode()) <= LONGEST_NAME else f"{name}+{_digest(spelt_out)}"


def _in_file_name(value: Any) -> str:
    """The value itself where a file name can hold it, and otherwise a digest, as for a formula."""
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)
    return text if re.fullmatch(r"[\w.-]{1,40}", text) else _digest(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
