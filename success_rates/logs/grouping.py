"""Which group each run belongs to, and what the groups are called."""

import os
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from success_rates.logs.log import Log
from success_rates.logs.options import ReadOptions
from success_rates.logs.sheet import Integers, numbered

MOST_GROUPS = 10_000
Key = tuple[str, ...]


def assign_groups(logs: list[Log], options: ReadOptions) -> tuple[Key, list[Key], list[Integers]]:
    """The grouping columns, the groups' keys in order of appearance, and each log's groups."""
    shares_columns = all(log.by == logs[0].by for log in logs)
    by = options.by or (logs[0].by if shares_columns else ())
    found = [_own_keys(log, by) for log in logs]
    names = [
        _short_names({part for part in parts if isinstance(part, Path)})
        for parts in zip(*(key for _, keys in found for key in keys), strict=True)
    ]
    numbers: dict[Key, int] = {}
    groups = []
    for codes, keys in found:
        tidied = (
            tuple(tidy(short.get(part, str(part))) for part, short in zip(key, names, strict=True))
            for key in keys
        )
        groups.append(np.array([numbers.setdefault(k, len(numbers)) for k in tidied], "i4")[codes])
    _check_limit(len(numbers) * len(options.targets or [None]))
    return by, list(numbers), groups


def tidy(name: str) -> str:
    """Names that look the same are the same, whatever their spaces and the coding of accents."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _own_keys(log: Log, by: Key) -> tuple[Integers, list[tuple[Any, ...]]]:
    runs = log.runs
    if not by:
        name = log.name or " / ".join(runs.facts[fact] for fact in log.by)
        place = log.origin.places["folder" if log.size == 1 else "file"]
        return np.zeros(len(runs), np.int8), [(name or place,)]
    columns = [runs.levels(runs.locate(name)) for name in by]
    codes = numbered((codes for codes, _ in columns), len(runs))
    _check_limit(codes.max() + 1)
    firsts = np.diff(np.maximum.accumulate(codes), prepend=-1).nonzero()[0]
    return codes, [tuple(levels[own[row]] for own, levels in columns) for row in firsts]


def _check_limit(groups: int) -> None:
    if groups > MOST_GROUPS:
        raise ValueError(f"there are {groups:,} groups, and the limit is {MOST_GROUPS:,}")


def _short_names(paths: set[Path]) -> dict[Any, str]:
    """Each path without the folders that all share, and without a suffix that it can spare."""
    if not paths:
        return {}
    shared = os.path.commonpath([path.parent for path in paths])
    full = {path: path.relative_to(shared).as_posix() for path in paths}
    bare = {
        path: os.path.splitext(name.removesuffix(".gz"))[0] if path.is_file() else name  # noqa: PTH122
        for path, name in full.items()
    }
    uses = Counter(bare.values())
    return {path: name if uses[name] == 1 else full[path] for path, name in bare.items()}
