"""The files that paths, folders and patterns with wildcards stand for."""

import glob
import os
import re
from pathlib import Path

from success_rates.logs.columns import comparable, names_a_run
from success_rates.logs.formats.indexes import is_index
from success_rates.logs.options import SummaryOptions, fixed_part
from success_rates.tables.text import MOST_BYTES, STANDARD_INPUT, Origin, check_limit, suffix
from success_rates.wording import listing

MOST_FILES = 100_000
LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".stat", ".log", ".out", ".dat", ".parquet")
# Beside logs, such files mostly hold settings or a copy of the results.
OTHER_SUFFIXES = (".json", ".jsonl", ".ndjson", ".xlsx")
CHOOSE = "choose the logs with wildcards, as in 'runs/{algorithm}/{run}/log.csv'"
LOST_RUN = f"If a run crashed there, repeat it; if not, move the folder away, or {CHOOSE}"
_WILDCARD = re.compile(r"\{([^\W\d]\w*)(?:,((?:[^{}]|\{[0-9,]*\})+))?\}|\*")


def find_files(given: list[Path], options: SummaryOptions) -> list[Origin]:
    found: dict[Path, Origin] = {}
    for source in given:
        root = fixed_part(source)
        for path, wildcards in (
            {source: {}} if root == source else _matches(source, options)
        ).items():
            for file in _logs_under(path, options) if path.is_dir() else [path]:
                origin = origin_of(file, options, wildcards)
                origin.places.update({"root": root.resolve()} if root != source else {})
                if (earlier := found.setdefault(file.resolve(), origin)) is not origin:
                    raise ValueError(f"{file} is given twice, also as {earlier.name}")
        if len(found) > MOST_FILES:
            raise ValueError(f"there are more files than the limit of {MOST_FILES:,}")
    return list(found.values())


def origin_of(file: Path, options: SummaryOptions, wildcards: dict[str, str]) -> Origin:
    if file == STANDARD_INPUT:
        return Origin("standard input")
    if not file.is_file():
        raise ValueError(f"{file} {'is not a regular file' if file.exists() else 'does not exist'}")
    check_limit(f"{file} is larger than", file.stat().st_size, MOST_BYTES, "bytes")
    folder = file.parent.resolve()
    above = folder.parent if options.folder_per_run else folder
    places = {"file": folder / file.name, "folder": above}
    return Origin(str(file), file, places=places, wildcards=wildcards)


def _matches(pattern: Path, options: SummaryOptions) -> dict[Path, dict[str, str]]:
    """The paths that fit a pattern and `--where`, each with the values of its wildcards."""
    allowed = {name: set(map(comparable, given)) for name, given in options.conditions.items()}

    def fitting(pattern: Path) -> dict[Path, dict[str, str]]:
        parts = map(glob.escape, _WILDCARD.split(pattern.as_posix())[::3])
        greedy, lazy = (_regex(pattern.as_posix(), anything) for anything in ("[^/]+", "[^/]+?"))
        found = {}
        for path in sorted(map(Path, glob.glob("*".join(parts))), key=_natural_order):  # noqa: PTH207
            if (match := greedy.fullmatch(path.as_posix())) and (other := lazy.fullmatch(match[0])):
                if (values := match.groupdict()) != other.groupdict():
                    advice = "say what a wildcard may hold, as in {algorithm,[^_]+}"
                    raise ValueError(f"{path} could be {values} or {other.groupdict()}: {advice}")
                if all(comparable(values[n]) in allowed[n] for n in values.keys() & allowed):
                    found[path] = values
        return found

    if not (found := fitting(pattern)):
        raise ValueError(f"no file matches {pattern}{' and --where' if allowed else ''}")
    # Where each run has a folder, one without its log is a run that would be lost.
    filled = {path.parent for path in found}
    for folder, values in fitting(pattern.parent).items():
        is_of_run = any(map(names_a_run, values)) or not _WILDCARD.search(pattern.name)
        if (is_of_run or options.folder_per_run) and folder.is_dir() and folder not in filled:
            advice = "if not, move it away, or narrow the wildcard, as in {run,[0-9]+}"
            raise ValueError(
                f"{folder} has no {pattern.name}. If a run crashed there, repeat it; {advice}"
            )
    return found


def _regex(pattern: str, anything: str) -> re.Pattern[str]:
    """As in Snakemake, {name,regex} limits a wildcard, and one that comes twice has one value."""
    pieces, seen = _WILDCARD.split(pattern), set()
    regex = re.escape(pieces[0])
    for name, limit, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        group = f"(?P={name})" if name in seen else f"(?P<{name}>{limit or anything})"
        regex += (group if name else anything.replace("+", "*")) + re.escape(text)
        seen.add(name)
    try:
        return re.compile(regex)
    except re.error as error:
        raise ValueError(f"{pattern} has a wildcard with a faulty limit ({error.msg})") from None


def _logs_under(folder: Path, options: SummaryOptions) -> list[Path]:
    files = _files_under(folder)
    logs = [file for file in files if suffix(file) in LOG_SUFFIXES or is_index(file)]
    if options.folder_per_run or not logs:
        logs += [file for file in files if suffix(file) in OTHER_SUFFIXES and not is_index(file)]
    if not logs:
        known = listing(LOG_SUFFIXES + OTHER_SUFFIXES)
        raise ValueError(f"{folder} holds no file with one of the endings {known}")
    return logs


def check_run_folders(given: list[Path], logs: list[Path], errors: dict[Path, ValueError]) -> None:
    """Under --folder-per-run, every folder at the depth of the runs' must have given a run."""
    folders = {log.parent for log in logs}
    above = {parent for folder in folders for parent in folder.parents}
    if nested := above & folders:
        raise ValueError(f"{min(nested)} has runs, and so has a folder beneath it: {CHOOSE}")
    for root in given:
        depths = {len(f.relative_to(root).parts) for f in folders if root in f.parents}
        for folder in sorted(f for depth in depths for f in root.glob("[!.]*/" * depth)):
            is_known = folder in above or folders & {folder, *folder.parents}
            if not (is_known or folder.is_symlink()):
                cause = "".join(f"{e}. " for file, e in errors.items() if file.parent == folder)
                raise ValueError(f"{folder} gives no run. {cause}{LOST_RUN}")


def _files_under(folder: Path) -> list[Path]:
    """The files that are not hidden or an office program's lock, with pop50 before pop100."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        for link in (Path(parent, name) for name in folders if Path(parent, name).is_symlink()):
            # A link such as `latest` leads to runs that are read anyway.
            target, here = link.resolve(), Path(parent).resolve()
            if target.is_relative_to(folder.resolve()) or here.is_relative_to(target):
                folders[:] = [name for name in folders if name != link.name]
        files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
        if len(files) > MOST_FILES:
            raise ValueError(f"{folder} holds more than the limit of {MOST_FILES:,} files")
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> list[str]:
    return [re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), part) for part in path.parts]


def _raise(error: OSError) -> None:
    raise error
