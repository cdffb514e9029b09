"""Tables as CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Row = Mapping[Any, Any]
_FORMULA = re.compile(r"[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def as_csv(rows: Sequence[Row]) -> str:
    text, lines = io.StringIO(), [rows[0], *(row.values() for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, line) for line in lines)
    return text.getvalue()


def frame_as_csv(frame: "pd.DataFrame") -> str:
    safe = frame.set_axis([*map(_csv_cell, frame.columns)], axis=1)
    for place, kind in enumerate(frame.dtypes):
        if kind.kind == "O":  # text
            column = frame.iloc[:, place].astype("category")
            safe.isetitem(place, column.map(_csv_cell, na_action="ignore").array)
    return safe.to_csv(index=False, lineterminator="\n")


def _csv_cell(value: Any) -> Any:
    if isinstance(value, float) and math.isnan(value):
        return ""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value  # a spreadsheet would otherwise run it as a formula
    return value
