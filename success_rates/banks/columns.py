"""The columns of a bank: five or six fixed ones, and the further ones that its runs give."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

COLUMNS = {
    "run": pa.int64(),
    "success": pa.bool_(),
    "success_generation": pa.int64(),
    "best_fitness": pa.float64(),
    "mean_size": pa.float64(),
}
_NUMBERS = pa.list_(pa.field("element", pa.float64()))
HISTORY_COLUMN = {"best_by_generation": _NUMBERS}
TRACE = pa.list_(pa.field("element", _NUMBERS))  # pairs of evaluations and the best so far
FURTHER_KINDS = {
    pa.bool_(): "True or False",
    pa.int64(): "a number",
    pa.float64(): "a number",
    pa.string(): "text",
    _NUMBERS: "a list of numbers",
    TRACE: "a list of pairs",
}
MOST_FURTHER_COLUMNS = 1000
_SCALARS = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}
_LISTS = {"size_by_generation": _NUMBERS, "trace": TRACE}  # the further columns that hold lists


def schema_of(history: bool) -> pa.Schema:
    """The fixed columns."""
    return pa.schema(COLUMNS | HISTORY_COLUMN if history else COLUMNS)


def further_columns(table: pa.Table) -> list[str]:
    return [name for name in table.column_names if name not in COLUMNS | HISTORY_COLUMN]


class Kinds:
    """The further columns seen so far. Refuses too many, or one with two kinds of value."""

    def __init__(self) -> None:
        self.first: dict[str, tuple[int, str]] = {}  # by name: a run that has a value, and its kind

    def check_row(self, row: Mapping[str, Any]) -> None:
        for name in sorted(row.keys() - COLUMNS.keys() - HISTORY_COLUMN.keys()):
            kind = _LISTS.get(name) or _SCALARS[type(row[name])]
            self._check(name, row["run"], FURTHER_KINDS[kind])

    def check_table(self, table: pa.Table) -> None:
        for name in further_columns(table):
            if len(runs := table["run"].filter(table[name].is_valid())):
                self._check(name, runs[0].as_py(), FURTHER_KINDS[table[name].type])

    def _check(self, name: str, run: int, kind: str) -> None:
        first = self.first.setdefault(name, (run, kind))
        if kind != first[1]:
            found = " and ".join(f"{of} in run {at}" for at, of in sorted([first, (run, kind)]))
            advice = "keep to one kind, with None where there is no value"
            raise ValueError(f"the outcome's {name} is {found}: {advice}")
        if len(self.first) > MOST_FURTHER_COLUMNS:
            raise ValueError(
                f"the outcomes have more than the {MOST_FURTHER_COLUMNS:,} different keys that a "
                "bank takes: use the same keys in every run"
            )


def table_of(rows: Sequence[Mapping[str, Any]], history: bool) -> pa.Table:
    """Rows that have passed `Kinds.check_row`."""
    table = pa.Table.from_pylist(rows, schema_of(history))
    for name in sorted(set().union(*rows) - {*COLUMNS, *HISTORY_COLUMN}):
        values = pa.array([row.get(name) for row in rows], _LISTS.get(name))
        table = table.append_column(name, values)
    return table


def joined(tables: Sequence[pa.Table]) -> pa.Table:
    """The rows of all the tables, with further columns that depend on the values alone.

    So a bank is the same however it was sharded: its further columns are those that any run has a
    value for, in the order of their names, and hold integers where all their numbers are whole.
    """
    kinds = Kinds()
    for table in tables:
        kinds.check_table(table)
    result = pa.concat_tables([table.drop_columns(further_columns(table)) for table in tables])
    for name in sorted(kinds.first):
        result = result.append_column(name, _joined_column(name, tables))
    return result


def _joined_column(name: str, tables: Sequence[pa.Table]) -> pa.ChunkedArray:
    parts = {
        place: table[name]
        for place, table in enumerate(tables)
        if name in table.column_names and table[name].null_count < len(table)
    }
    kind = next(iter(parts.values())).type
    if kind in (pa.int64(), pa.float64()):
        numbers = np.concatenate([part.drop_null().to_numpy() for part in parts.values()])
        whole = ((np.abs(numbers) <= 2**53) & (numbers == np.floor(numbers))).all()
        kind = pa.int64() if whole else pa.float64()
    pieces = [
        parts[place].cast(kind).combine_chunks() if place in parts else pa.nulls(len(table), kind)
        for place, table in enumerate(tables)
    ]
    return pa.chunked_array(pieces, kind)
