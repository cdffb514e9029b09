"""Tables that are not delimited text: DataFrames, Parquet, JSON, prose and workbooks."""

import csv
import io
import json
import re
import warnings
import zipfile
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from success_rates.tables import text as limits
from success_rates.tables.sheet import Sheet
from success_rates.tables.text import RECIPE, NoTableError, Origin, check_limit, quoted

MOST_CELLS = 200_000_000
MOST_WORKBOOK_CELLS = 20_000_000
MOST_WORKBOOK_BYTES = 500 * 10**6


def frame_sheet(origin: Origin, frame: pd.DataFrame, first_row: int = 1) -> Sheet:
    """The columns and the levels of the index, as `to_csv` would write them."""
    if frame.empty:
        raise NoTableError(f"{origin.name} has no runs")
    columns = [(_name(label), column) for label, column in frame.reset_index(drop=True).items()]
    if frame.index.name is not None or not isinstance(frame.index, pd.RangeIndex):
        taken = {name for name, _ in columns}
        columns[:0] = [
            (_name(label), pd.Series(frame.index.get_level_values(level)))
            for level, label in enumerate(frame.index.names)
            if _name(label) not in taken
        ]
    names, values = zip(*columns, strict=True)
    return Sheet(origin, list(names), values, np.arange(len(frame)) + first_row)


def _name(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return ".".join(str(part).strip() for part in parts if part not in (None, ""))


def read_parquet(origin: Origin) -> Sheet:
    try:
        file = pq.ParquetFile(origin.path, page_checksum_verification=True)
        about = file.metadata
        size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        subject = f"{origin.name} unpacks past"
        check_limit(subject, about.num_rows, limits.MOST_LINES, "rows")
        check_limit(subject, about.num_rows * about.num_columns, MOST_CELLS, "cells")
        check_limit(subject, size, limits.MOST_BYTES, "bytes")
        frame = file.read().to_pandas()
    except (OSError, pa.ArrowException) as error:
        raise ValueError(f"{origin.name} is a damaged Parquet file ({error})") from error
    return frame_sheet(origin, frame)


def is_json(data: bytes) -> bool:
    return bool(re.match(rb'\s*(\[\s*)?\{\s*"', data) and re.search(rb"[}\]]\s*$", data[-99:]))


def read_json(origin: Origin, data: bytes) -> Sheet:
    """A list of records, one record, or a record on each line. Nested keys are joined by dots."""
    text, decoder = data.decode(), json.JSONDecoder()
    records: list[Any] = []
    place = 0
    try:
        while (place := json.decoder.WHITESPACE.match(text, place).end()) < len(text):  # type: ignore[attr-defined]
            value, place = decoder.raw_decode(text, place)
            records += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        problem = f"{origin.name}, line {error.lineno}: this is not valid JSON ({error.msg})"
        raise ValueError(problem) from error
    except RecursionError:
        raise ValueError(f"{origin.name} is nested too deeply to be a table") from None
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise NoTableError(f'{origin.at(number)}: a run is an object, such as {{"seed": 1}}')
    frame = pd.json_normalize(records)
    lists = [str(n) for n, cells in frame[:1].items() if any(isinstance(c, list) for c in cells)]
    advice = f". {quoted(lists[0])} holds lists, which are not read: {RECIPE}" if lists else ""
    return replace(frame_sheet(origin, frame), advice=advice)


def matching_lines(origin: Origin, data: bytes, pattern: str) -> Sheet:
    """A row for each line that matches, and a column for each named group."""
    search = re.compile(pattern).search
    lines = enumerate(data.decode().split("\n"), 1)
    rows = {number: match.groupdict("") for number, line in lines if (match := search(line))}
    if not rows:
        raise NoTableError(f"{origin.name}: no line matches --grep, so its run would be lost")
    table = pa.Table.from_pylist(list(rows.values()))
    return Sheet(origin, table.column_names, table.columns, np.array(list(rows)))


def worksheets(origin: Origin, path: Path, name: str | None) -> dict[str, bytes]:
    """Each sheet, or the one named, as tab-separated text that is then read like any table."""
    import openpyxl  # slow to import, and seldom needed

    texts = {}
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_limit(f"{origin.name} unpacks past", size, MOST_WORKBOOK_BYTES, "bytes")
        with (
            warnings.catch_warnings(action="ignore"),  # of styles that openpyxl does not know
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            for sheet in book.worksheets:
                if name is None or name.casefold() == sheet.title.casefold():
                    texts[sheet.title] = _as_text(origin, sheet)
    except (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, EOFError) as error:
        raise ValueError(f"{origin.name} is damaged, or not a workbook ({error})") from error
    if not texts:
        titles = ", ".join(map(quoted, book.sheetnames))
        raise ValueError(f"{origin.name} has no sheet {quoted(name or '')}: choose from {titles}")
    return texts


def _as_text(origin: Origin, sheet: Any) -> bytes:
    """A workbook leaves out the empty cells that end a row, so they are put back."""
    sheet.reset_dimensions()  # some programs state a size that leaves rows out
    rows, width, subject = [], 1, f"{origin.name} unpacks past"
    for row in sheet.iter_rows(values_only=True):
        rows.append(["" if value is None else " ".join(str(value).split()) for value in row])
        width = max(width, len(row))
        check_limit(subject, len(rows) * width, MOST_WORKBOOK_CELLS, "cells")
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    writer.writerows(row + [""] * (width - len(row)) if any(row) else [] for row in rows)
    return text.getvalue().encode()
