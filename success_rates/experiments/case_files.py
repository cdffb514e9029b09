"""The files behind a built-in problem's settings `cases` and `test_cases`."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gp_problems.cases import CaseTable
from gp_problems.catalogue import MOST_ROWS

SETTINGS = ("cases", "test_cases")


def find(problem: str, settings: Mapping[str, Any], folders: Sequence[str]) -> dict[str, str]:
    """By setting, the path of each file that is given. It must be in just one of the folders."""
    paths = {}
    for key in SETTINGS:
        if problem not in MOST_ROWS or (given := settings.get(key)) is None:
            continue
        if not isinstance(given, str | Path):
            raise ValueError(f"{key} must be the name of a CSV file, not a {type(given).__name__}")
        places = {Path(folder, Path(given).expanduser()).resolve() for folder in (*folders, ".")}
        found = sorted(str(place) for place in places if place.is_file())
        if not found:
            raise ValueError(f"{key}: there is no file {' or '.join(sorted(map(str, places)))}")
        if len(found) > 1:
            raise ValueError(f"{key} could be {' or '.join(found)}: rename one")
        paths[key] = found[0]
    return paths


def read(problem: str, path: str) -> CaseTable:
    from success_rates.tables.numbers import read_numbers  # pandas is slow to import

    table = read_numbers(Path(path), MOST_ROWS[problem])
    first = table.values[0].tolist()
    if not table.names and len(first) > 2 and first == list(range(len(first))):
        raise ValueError(
            f"{path}, line {table.lines[0]}: this could be a case, or the numbers of the columns, "
            "as pandas writes them. Start the file with a header of names"
        )
    return CaseTable(table.values, table.names and table.names[:-1], path, table.lines.tolist())


def fingerprint(table: CaseTable) -> str:
    """What stands for a table in the identity. The file's place and format are no part of it."""
    content = json.dumps([table.inputs, table.values.tolist()])
    return f"{len(table.values)} rows {hashlib.sha256(content.encode()).hexdigest()[:12]}"
