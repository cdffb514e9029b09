"""Read a researcher's files, whatever their format, into groups of runs."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from success_rates.logs import checks
from success_rates.logs.banks import read_banks
from success_rates.logs.batch import Batch, Histories, quoted
from success_rates.logs.deap import logbook_header, read_logbook
from success_rates.logs.ecj import ecj_parser, read_ecj
from success_rates.logs.files import find_files, read_head
from success_rates.logs.options import ReadOptions
from success_rates.logs.tables import MOST_GROUPS, read_table
from success_rates.stats.intervals import Floats
from success_rates.wording import count


@dataclass(frozen=True)
class Group:
    """Runs that estimate one success rate. What the files do not record is None."""

    key: tuple[str, ...]
    successes: int
    runs: int
    nan_runs: int  # failed runs with a NaN or missing fitness
    criterion: str
    success_generations: Floats | None  # for each run; NaN if it failed
    last_generation: int
    histories: Histories | None
    population: int | None

    @property
    def name(self) -> str:
        return " / ".join(self.key)


@dataclass(frozen=True)
class Study:
    """The groups, with `notes` on how the files were understood and `warnings` to be read."""

    by: tuple[str, ...]
    groups: list[Group]
    files: list[Path]
    notes: list[str]
    warnings: list[str]


def read_study(paths: Iterable[str | Path], **options: Any) -> Study:
    """Read tables, ECJ and DEAP logs and banks, or folders of them.

    The keyword arguments are the fields of `ReadOptions`. Anything that would lose or misjudge a
    run raises a ValueError that names the file and the line.
    """
    if isinstance(paths, str | Path):
        paths = [paths]
    reading = ReadOptions(**options)
    files, warnings = find_files(paths)
    banks = read_banks([file for file in files if file.suffix.lower() == ".parquet"], reading)
    batches = [
        batch
        for file in files
        for batch in ([banks[file]] if file in banks else _read_text(file, reading))
    ]
    warnings += dict.fromkeys(warning for batch in batches for warning in batch.warnings)
    groups = []
    for key, members in _grouped(batches).items():
        groups.append(_merge(key, members))
        checks.refuse_repeated_runs(members)
        warnings += checks.check_lengths(members, reading) + checks.doubts(groups[-1].name, members)
    warnings += _doubts(groups, reading)
    return Study(tuple(reading.by), groups, files, _notes(batches), warnings)


def _read_text(path: Path, options: ReadOptions) -> list[Batch]:
    head = read_head(path)
    if parser := ecj_parser(head):
        return read_ecj(path, parser, options)
    if not options.run_id and (header := logbook_header(path, head)):
        return read_logbook(header, options)
    return read_table(path, head, options)


def _grouped(batches: list[Batch]) -> dict[tuple[str, ...], list[Batch]]:
    names = [
        _short_names({part for part in parts if isinstance(part, Path)})
        for parts in zip(*(batch.key for batch in batches), strict=True)
    ]
    members = defaultdict(list)
    for batch in batches:
        parts = zip(batch.key, names, strict=True)
        members[tuple(_tidy(short.get(part, str(part))) for part, short in parts)].append(batch)
    if len(members) > MOST_GROUPS:
        raise ValueError(f"there are {len(members):,} groups, and the limit is {MOST_GROUPS:,}")
    return members


def _tidy(name: str) -> str:
    """Names that look the same are the same, whatever their spaces and the coding of accents."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _short_names(paths: set[Path]) -> dict[str | Path, str]:
    """Each path without the folders that all share, and without a suffix that it can spare."""
    if not paths:
        return {}
    shared = os.path.commonpath([path.parent for path in paths])
    full = {path: path.relative_to(shared).as_posix() for path in paths}
    bare = {p: name.removesuffix(p.suffix) if p.is_file() else name for p, name in full.items()}
    uses = Counter(bare.values())
    return {path: name if uses[name] == 1 else full[path] for path, name in bare.items()}


def _merge(key: tuple[str, ...], batches: list[Batch]) -> Group:
    timings = [b.success_generations for b in batches if b.success_generations is not None]
    histories = [batch.histories for batch in batches if batch.histories is not None]
    populations = {batch.population for batch in batches}
    return Group(
        key=key,
        successes=sum(batch.successes for batch in batches),
        runs=sum(batch.runs for batch in batches),
        nan_runs=sum(batch.nan_lines.size for batch in batches),
        criterion=", or ".join(dict.fromkeys(batch.criterion for batch in batches)),
        success_generations=np.concatenate(timings) if len(timings) == len(batches) else None,
        last_generation=max(batch.last_generation for batch in batches),
        histories=Histories(*map(np.concatenate, zip(*histories, strict=True)))
        if len(histories) == len(batches)
        else None,
        population=populations.pop() if len(populations) == 1 else None,
    )


def _notes(batches: list[Batch]) -> list[str]:
    by_form = defaultdict(list)
    for batch in batches:
        by_form[batch.form].append(batch)
    return [
        f"read {count(sum(batch.runs for batch in members), 'run')} from "
        f"{count(len({batch.path for batch in members}), 'file')}, as {form}"
        for form, members in by_form.items()
    ]


def _doubts(groups: list[Group], options: ReadOptions) -> list[str]:
    warnings = []
    spellings: dict[str, str] = {}
    for group in groups:
        loosely = unicodedata.normalize("NFKC", group.name).casefold().rstrip(".")
        other = spellings.setdefault(loosely, group.name)
        if other != group.name:
            warnings.append(f"{quoted(other)} and {quoted(group.name)} are counted as two groups")
    if len(groups) > 2 and not options.by and all(group.runs == 1 for group in groups):
        warnings.append(
            "every group has a single run; if each run has its own folder, add --folder-per-run"
        )
    if options.target is not None and all(map(_solved_from_the_start, groups)):
        direction = "drop" if options.maximize else "add"
        warnings.append(
            "every run meets the target in its first generation; check the target, and whether "
            f"to {direction} --maximize"
        )
    return warnings


def _solved_from_the_start(group: Group) -> bool:
    if group.success_generations is None or group.histories is None:
        return False
    return bool((group.success_generations == group.histories.generations.min()).all())
