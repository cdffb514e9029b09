"""All logs in one frame of steps, with each run's group, task, name and pair."""

import os
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from success_rates.logs.columns import LABEL_COLUMN, comparable, names_a_run, task_names
from success_rates.logs.log import UNITS, Declared, Log, steps_of
from success_rates.logs.options import SummaryOptions
from success_rates.tables.sheet import Integers, numbered, plain, tidy
from success_rates.tables.text import quoted

MOST_GROUPS = 10_000
Levels = tuple[Integers, list[Any]]  # which value each run has, and the values


@dataclass(frozen=True)
class Study:
    logs: list[Log]
    by: tuple[str, ...]
    task_column: str | None
    groups: pd.DataFrame  # name, key, logs and runs
    runs: pd.DataFrame  # group, task, origin (one of the logs), line, name and pair
    steps: pd.DataFrame  # as in `steps_of`, with `run` a row of `runs`, and NaN for the unknown
    counts: pd.DataFrame  # group, task, successes and runs, from tables that have only those

    def has(self, column: str) -> bool:
        return any(column in log.steps for log in self.logs)

    def declared(self, fact: Callable[[Declared], Any]) -> Any:
        """For each run, something that its format declares."""
        return np.array([fact(log.declared) for log in self.logs])[self.runs["origin"]]

    @cached_property
    def starts(self) -> Integers:
        """Each run's first step."""
        return np.searchsorted(self.steps["run"], np.arange(len(self.runs), dtype=np.int32))

    def per_run(self, reduction: np.ufunc, values: Any) -> Any:
        """Such as the `np.fmin` of each run's values, given one for each step."""
        values = np.asarray(values)
        return values if len(values) == len(self.runs) else reduction.reduceat(values, self.starts)

    def per_group(self, reduction: np.ufunc, values: Any, initial: float = np.nan) -> Any:
        """Likewise for each group, given a value for each run."""
        result = np.full(len(self.groups), initial, float)
        reduction.at(result, self.runs["group"].to_numpy(), np.asarray(values, float))
        return result

    def log_of(self, run: Any) -> Log:
        return self.logs[self.runs["origin"].iloc[run]]

    def at(self, run: Any) -> str:
        return self.log_of(run).origin.at(self.runs["line"].iloc[run])


def join(logs: list[Log], options: SummaryOptions) -> Study:
    by, sizes = _grouping_columns(logs, options), [len(log.runs) for log in logs]
    columns = [_column(logs, name) for name in by] or [_joined(list(map(_default_group, logs)))]
    _check_spellings(logs, by, columns, options)
    group = numbered([column.codes for column in columns], sum(sizes))
    if (size := (int(group.max()) + 1) * max(len(options.targets), 1)) > MOST_GROUPS:
        raise ValueError(f"there are {size:,} groups, and the limit is {MOST_GROUPS:,}")
    firsts = pd.Series(group).drop_duplicates().index.to_numpy()
    keys = list(zip(*(column[firsts] for column in columns), strict=True))
    members: list[list[Log]] = [[] for _ in keys]
    for log, its_groups in zip(logs, np.split(group, np.cumsum(sizes)), strict=False):
        for place in pd.unique(its_groups):
            members[place].append(log)
    task_column, task = _tasks(logs, by, group, options)
    names = pa.chunked_array([part for log in logs for part in _names(log).chunks], pa.string())
    pair = _pairs(logs, options.paired) if options.paired else _no_column(group.size)
    rows = {
        "group": group,
        "task": task,
        "origin": np.repeat(np.arange(len(logs), dtype=np.int32), sizes),
        "line": np.concatenate([_first_lines(log) for log in logs], dtype=np.int32),
        "name": pd.array(names, "str"),
        "pair": _combined([task, pair]) if task_column and options.paired else pair,
    }
    runs = pd.DataFrame(rows, copy=False)
    is_count = np.repeat([log.has_counts for log in logs], sizes)
    counts = runs.loc[is_count, ["group", "task"]].reset_index(drop=True)
    for name in ("successes", "runs"):
        counts[name] = [int(n) for log in logs if log.has_counts for n in log.steps[name]]
    runs = runs[~is_count].reset_index(drop=True) if is_count.any() else runs
    total = np.bincount(runs["group"], None, len(keys))
    total += np.bincount(counts["group"], counts["runs"], len(keys)).astype(int)
    groups = {"name": list(map(" / ".join, keys)), "key": keys, "logs": members, "runs": total}
    steps = joined_steps(logs, "steps")
    return Study(logs, by, task_column, pd.DataFrame(groups), runs, steps, counts)


def joined_steps(logs: list[Log], kind: str) -> pd.DataFrame:
    """The "steps", "history" or "sizes" of several logs, with their runs numbered through."""
    logs = [log for log in logs if not log.has_counts]
    firsts = np.cumsum([0, *(len(log.runs) for log in logs)], dtype=np.int32)
    frames = {n: frame for n, log in enumerate(logs) if (frame := getattr(log, kind)) is not None}
    steps = pd.concat(list(frames.values()) or [steps_of(np.zeros(0, int), 0)], ignore_index=True)
    columns: dict[Any, Any] = dict(steps.items())
    if any(frames):
        columns["run"] = steps["run"] + firsts[list(frames)].repeat(list(map(len, frames.values())))
    unknown = np.broadcast_to(np.nan, len(steps))  # takes no memory
    usual = ("fitness", "label", "known_until", "timed_out", *UNITS)
    return pd.DataFrame(dict.fromkeys(usual, unknown) | columns, copy=False)


def _grouping_columns(logs: list[Log], options: SummaryOptions) -> tuple[str, ...]:
    """Those of --by, or else the wildcards that name no run, and the format's own."""
    taken = set(map(plain, (*options.run_id, options.tasks or "", options.paired or "")))
    offered = [(*log.origin.wildcards, *log.declared.by) for log in logs]
    shared = [name for name in dict.fromkeys(offered[0]) if all(name in o for o in offered)]
    by = tuple(name for name in shared if not (names_a_run(name) or plain(name) in taken))
    if options.by and not options.matrix:
        by = tuple(options.by)
    elif by == ("experiment",) and len(options.success) < 2:
        return ()  # banks are named after it, as tables are after their files
    if len(options.success) < 2 or LABEL_COLUMN in by:
        return by
    if len(logs) == len(options.success) and not options.by:
        return (LABEL_COLUMN,)
    return (*(by or ["file" if any(log.size > 1 for log in logs) else "folder"]), LABEL_COLUMN)


def _default_group(log: Log) -> Levels:
    """A file of several runs is a group, and files of one are grouped by their folder."""
    facts, places = log.runs.facts, log.origin.places
    name = " / ".join(facts[fact] for fact in log.declared.by if fact in facts)
    place = places["root"] if log.origin.wildcards else places["file" if log.size > 1 else "folder"]
    return log.runs.levels(name or place)


def _check_spellings(
    logs: list[Log], by: tuple[str, ...], columns: list[pd.Categorical], options: SummaryOptions
) -> None:
    """Refuse groups that may be one, such as GP and gp, and values of --where that may be two."""
    for name, column in zip(by, columns, strict=False):
        if all(isinstance(log.runs.locate(name), int) for log in logs):
            _refuse_alike(
                name, column, "spell them alike if they are one, or else rename one", False
            )
    for name in sorted(options.conditions.keys() - set(by)):
        parts = [log.runs.levels(log.runs.locate(name), complete=False) for log in logs]
        _refuse_alike(name, _joined(parts), f"--where takes them for one, so add --by {name}", True)


def _refuse_alike(name: str, column: pd.Categorical, advice: str, are_fractions: bool) -> None:
    """Fractions such as 1.1 and 1.10 may be versions, where 10 and 10.0 cannot."""
    spellings: dict[str | float, str] = {}
    for text in column.categories:
        visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
        value = comparable(unicodedata.normalize("NFKC", visible).rstrip("."))
        is_fraction = isinstance(value, float) and value % 1 > 0
        if (other := spellings.setdefault(value, text)) != text and is_fraction == are_fractions:
            raise ValueError(f"{quoted(name)} holds {quoted(other)} and {quoted(text)}: {advice}")


def _tasks(
    logs: list[Log], by: tuple[str, ...], group: Integers, options: SummaryOptions
) -> tuple[str | None, pd.Categorical]:
    """The name of the column of tasks, and each run's task. A format with groups has no default."""
    if options.tasks:
        return options.tasks, _column(logs, options.tasks)
    offered = [set() if log.declared.by else set(task_names(log.runs, options)) for log in logs]
    columns = {name: _column(logs, name) for name in sorted(set.intersection(*offered) - set(by))}
    varying = {
        name: column
        for name, column in columns.items()
        if numbered([group, column.codes], group.size).max() > group.max()
    }
    if not varying:
        return None, _no_column(group.size)
    return ", ".join(varying), _combined(list(varying.values()))


def _first_lines(log: Log) -> Any:
    return (
        log.runs.lines
        if len(log.steps) == len(log.runs)
        else log.steps.groupby("run")["line"].first()
    )


def _names(log: Log) -> pa.ChunkedArray:
    file = Path(log.origin.places["file"]).name if log.size == 1 else ""
    parts = [log.runs.text(column) for column in log.ids or log.runs.find_all(["run"]) or [file]]
    return parts[0] if len(parts) == 1 else pc.binary_join_element_wise(*parts, ", ")


def _pairs(logs: list[Log], name: str) -> pd.Categorical:
    parts: list[Levels] = []
    for runs in (log.runs for log in logs):
        if name == "row" and runs.find(name) is None:
            parts.append((np.arange(len(runs)), [runs.origin.at(line) for line in runs.lines]))
        elif isinstance(place := runs.locate(name), Path):
            file = runs.origin.places["file"]  # it or its folder is named like its partners'
            parts.append(runs.levels((file if place == file else file.parent).name))
        else:
            parts.append(runs.levels(place))
    return _joined(parts)


def _column(logs: list[Log], name: str) -> pd.Categorical:
    return _joined([log.runs.levels(log.runs.locate(name)) for log in logs])


def _no_column(size: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.full(size, -1, np.int8), pd.Index([], dtype="str"))


def _combined(columns: list[pd.Categorical]) -> pd.Categorical:
    first, *others = (pd.Series(column).astype("str") for column in columns)
    for other in others:
        first = first + ", " + other
    return pd.Categorical(first.array) if others else columns[0]


def _joined(parts: list[Levels]) -> pd.Categorical:
    """One column of text."""
    levels = [level for _, its_levels in parts for level in its_levels]
    short = _short_names({level for level in levels if isinstance(level, Path)})
    texts = [tidy(short.get(level, level)) for level in levels]
    codes, names = pd.factorize(pd.Index(texts, dtype="str"))
    of_logs = np.split(codes.astype(np.int32), np.cumsum([len(part[1]) for part in parts]))
    rows = [its_codes[part[0]] for its_codes, part in zip(of_logs, parts, strict=False)]
    return pd.Categorical.from_codes(np.concatenate(rows), pd.Index(names))


def _short_names(paths: set[Path]) -> dict[Any, str]:
    """Each path without the folders that all share, and without a suffix that it can spare."""
    shared = os.path.commonpath([path.parent for path in paths] or [Path()])
    full = {path: path.relative_to(shared).as_posix() for path in paths}
    bare = {
        path: os.path.splitext(name.removesuffix(".gz"))[0] if path.is_file() else name  # noqa: PTH122
        for path, name in full.items()
    }
    uses = Counter(bare.values())
    return {path: name if uses[name] == 1 else full[path] for path, name in bare.items()}
