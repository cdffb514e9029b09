"""The columns of a bank: five or six fixed ones, and the further ones of a user's function."""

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
HISTORY_COLUMN = {"best_by_generation": pa.list_(pa.field("element", pa.float64()))}
FURTHER_KINDS = {
    pa.bool_(): "True or False",
    pa.int64(): "a number",
    pa.float64(): "a number",
    pa.string(): "text",
}
MOST_FURTHER_COLUMNS = 1000


def schema_of(history: bool) -> pa.Schema:
    """The fixed columns."""
    return pa.schema(COLUMNS | HISTORY_COLUMN if history else COLUMNS)


def further_columns(table: pa.Table) -> list[str]:
    return [name for name in table.column_names if name not in COLUMNS | HISTORY_COLUMN]


def table_of(rows: Sequence[Mapping[str, Any]], history: bool) -> pa.Table:
    table = pa.Table.from_pylist(rows, schema_of(history))
    for name in _in_order(set().union(*rows) - {*COLUMNS, *HISTORY_COLUMN}):
        values = [row.get(name) for row in rows]
        types = {type(row[name]): row for row in reversed(rows) if name in row}
        _check_one_kind(name, {row["run"]: pa.scalar(row[name]).type for row in types.values()})
        table = table.append_column(name, pa.array(values))
    return table


def joined(tables: Sequence[pa.Table]) -> pa.Table:
    """The rows of all the tables, with further columns that depend on the values alone.

    So a bank is the same however it was sharded: its further columns are those that any run has a
    value for, in the order of their names, and hold integers where all their numbers are whole.
    """
    further = {name for table in tables for name in further_columns(table)}
    fixed = [table.drop_columns(further_columns(table)) for table in tables]
    result = pa.concat_tables(fixed)
    for name in _in_order(further):
        if (column := _joined_column(name, tables)) is not None:
            result = result.append_column(name, column)
    return result


def _joined_column(name: str, tables: Sequence[pa.Table]) -> pa.ChunkedArray | None:
    parts, types = {}, {}
    for place, table in enumerate(tables):
        if name in table.column_names and table[name].null_count < len(table):
            parts[place] = table[name]
            types[table["run"].filter(table[name].is_valid())[0].as_py()] = table[name].type
    if not parts:
        return None
    _check_one_kind(name, types)
    kind = next(iter(types.values()))
    if FURTHER_KINDS[kind] == "a number":
        numbers = np.concatenate([part.drop_null().to_numpy() for part in parts.values()])
        whole = ((np.abs(numbers) <= 2**53) & (numbers == np.floor(numbers))).all()
        kind = pa.int64() if whole else pa.float64()
    pieces = [
        parts[place].cast(kind).combine_chunks() if place in parts else pa.nulls(len(table), kind)
        for place, table in enumerate(tables)
    ]
    return pa.chunked_array(pieces, kind)


def _check_one_kind(name: str, type_by_run: Mapping[int, pa.DataType]) -> None:
    first_run_of: dict[str, int] = {}
    for run in sorted(type_by_run):
        first_run_of.setdefault(FURTHER_KINDS[type_by_run[run]], run)
    if len(first_run_of) > 1:
        found = " and ".join(f"{kind} in run {run}" for kind, run in first_run_of.items())
        raise ValueError(
            f"the outcome's {name} is {found}: keep to one kind, with None where there is no value"
        )


def _in_order(further: set[str]) -> list[str]:
    if len(further) > MOST_FURTHER_COLUMNS:
        raise ValueError(
            f"the outcomes have {len(further):,} different keys, and a bank takes "
            f"{MOST_FURTHER_COLUMNS:,}: use the same keys in every run"
        )
    return sorted(further)
