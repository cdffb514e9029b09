"""From files and folders to logs: which files are read, by which reader, and which are left."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from success_rates.banks.columns import COLUMNS
from success_rates.banks.format import is_bank
from success_rates.logs import profilers, typed_tables
from success_rates.logs.banks import read_banks
from success_rates.logs.columns import NothingSelectedError, selected
from success_rates.logs.deap import read_logbook
from success_rates.logs.delimited import read_delimited
from success_rates.logs.ecj import read_ecj
from success_rates.logs.files import (
    LOG_SUFFIXES,
    OTHER_SUFFIXES,
    STANDARD_INPUT,
    NoRunsError,
    Origin,
    check_files,
    files_under,
    head_of,
    quoted,
    read_text,
    suffix,
)
from success_rates.logs.header import find_header
from success_rates.logs.log import Log
from success_rates.logs.options import ReadOptions
from success_rates.logs.profilers import Listings
from success_rates.logs.sheet import Sheet
from success_rates.logs.tables import read_table
from success_rates.logs.wide import read_wide
from success_rates.wording import count, listing


def read_frame(frame: pd.DataFrame, options: ReadOptions) -> Log:
    return _from_sheet(
        typed_tables.frame_sheet(Origin("the DataFrame", unit="row"), frame), options
    )


def read_files(
    paths: list[Path], options: ReadOptions, notes: list[str], warnings: list[str]
) -> list[Log]:
    """A log for each file that has runs. What is left unread goes into `notes` or `warnings`."""
    files = [file for path in paths for file in _files_to_read(path, options, warnings)]
    check_files(files)
    listings = profilers.read_indexes(files)
    files = _with_listed_files(files, listings)
    banks = read_banks([file for file in files if _is_bank(file)], options)
    logs: dict[Path, Log] = {}
    left: dict[Path, ValueError] = {}
    for file in files:
        try:
            log = banks.get(file) or _read_file(file, listings, options)
            if options.where and log.counts is None:
                log = log.of_runs(selected(log.runs, options))
            logs[file] = log
        except ValueError as error:
            if not (options.folder_per_run or isinstance(error, NothingSelectedError)):
                raise
            left[file] = error.with_traceback(None)
    if options.folder_per_run:
        _check_run_folders(logs, left, [path.resolve() for path in paths], warnings)
    if not logs:
        raise next(iter(left.values()), ValueError("the indexes that were given list no runs"))
    unselected = [file for file, error in left.items() if isinstance(error, NothingSelectedError)]
    if unselected:
        notes.append(
            f"--where leaves nothing of {count(len(unselected), 'file')}, such as {unselected[0]}"
        )
    if aside := [
        file for file, error in left.items() if not isinstance(error, NothingSelectedError)
    ]:
        names = list(dict.fromkeys(file.name for file in aside))
        names[8:] = ["others"] * (len(names) > 8)
        notes.append(f"left aside {count(len(aside), 'file')} without a run: {listing(names)}")
    damaged = [error for error in left.values() if not isinstance(error, NoRunsError)]
    warnings += [
        f"a file was left aside because it cannot be read: {error}" for error in damaged[:1]
    ]
    return list(logs.values())


def _read_file(path: Path, listings: Listings, options: ReadOptions) -> Log:
    origin = Origin(str(path), path, folder_per_run=options.folder_per_run)
    if path == STANDARD_INPUT:
        origin = Origin("standard input")
    if path.suffix.lower() == ".parquet":
        return _from_sheet(typed_tables.read_parquet(replace(origin, unit="row")), options)
    if path.suffix.lower() == ".xlsx":
        return _read_workbook(replace(origin, unit="row"), path, options)
    data = read_text(origin)
    if suffix(path) in OTHER_SUFFIXES or typed_tables.is_json(data):
        return _from_sheet(typed_tables.read_json(replace(origin, unit="record"), data), options)
    head = head_of(origin, data)
    # Each reader gives None for a file of another format.
    readers = (partial(profilers.read_profile, listings=listings), read_ecj, read_logbook)
    for reader in () if options.names or options.wide else readers:
        if log := reader(origin, data, head, options):
            return log
    sheet = read_delimited(origin, data, find_header(origin, head, options))
    del data  # as large as the sheet
    return _from_sheet(sheet, options)


def _read_workbook(origin: Origin, path: Path, options: ReadOptions) -> Log:
    """The one sheet that has runs."""
    logs, errors = {}, {}
    texts = typed_tables.worksheets(origin, path, options.sheet)
    for title, data in texts.items():
        name = f"{origin.name}, sheet {quoted(title)}" if len(texts) > 1 else origin.name
        own = replace(origin, name=name, notes=[], warnings=[])
        try:
            header = find_header(own, head_of(own, data), options)
            logs[title] = _from_sheet(read_delimited(own, data, header), options)
        except NoRunsError as error:
            errors[title] = error
    if len(logs) > 1:
        raise ValueError(
            f"{path} has runs in {listing(map(quoted, logs))}: choose one with --sheet"
        )
    if not logs:
        raise errors[max(texts, key=lambda title: len(texts[title]))]
    (log,) = logs.values()
    for title in (title for title in errors if texts[title].strip()):
        log.origin.warn(None, f"sheet {quoted(title)} is not a table of runs, and went unread")
    return log


def _from_sheet(sheet: Sheet, options: ReadOptions) -> Log:
    return (read_wide if options.wide else read_table)(sheet, options)


def _is_bank(path: Path) -> bool:
    """A bank that has lost its metadata can no longer be checked, but its columns betray it."""
    if path.suffix.lower() != ".parquet":
        return False
    return is_bank(path) or pq.read_schema(path).names in (
        list(COLUMNS),
        [*COLUMNS, "best_by_generation"],
    )


def _files_to_read(path: Path, options: ReadOptions, warnings: list[str]) -> list[Path]:
    if path == STANDARD_INPUT or not path.is_dir():
        return [path]
    found = files_under(path)
    present = set(found)
    files = [
        file
        for file in found
        if (suffix(file) in LOG_SUFFIXES or profilers.is_index(file))
        and not (file.suffix == ".gz" and file.with_suffix("") in present)
    ]
    if not files or options.folder_per_run:
        files = sorted(
            {*files, *(f for f in found if suffix(f) in OTHER_SUFFIXES)},
            key={f: n for n, f in enumerate(found)}.__getitem__,
        )
    if not files:
        suffixes = ", ".join(LOG_SUFFIXES + OTHER_SUFFIXES)
        raise ValueError(f"{path} holds no file that ends in {suffixes}")
    chosen = set(files)
    unread = [
        file
        for file in found
        if file not in chosen
        and not (file.suffix in profilers.COMPANION_SUFFIXES and file.with_suffix(".dat") in chosen)
    ]
    if unread:
        warnings.append(
            f"{count(len(unread), 'file')} under {path}, such as {unread[0]}, "
            "did not look like logs and went unread; name them to have them read"
        )
    return files


def _with_listed_files(files: list[Path], listings: Listings) -> list[Path]:
    """An index stands for the `.dat` files that it lists."""
    if not listings:
        return files
    given = {file.resolve() for file in files}
    listed = [
        f for f, about in listings.items() if about.index.resolve() in given and f not in given
    ]
    for file in listed:
        if not file.is_file() and file.with_name(f"{file.name}.gz") not in given:
            raise ValueError(f"{listings[file].index} lists runs in {file}, which does not exist")
    return [file for file in files if not profilers.is_index(file)] + [
        f for f in listed if f.is_file()
    ]


def _check_run_folders(
    logs: dict[Path, Log], left: dict[Path, ValueError], given: list[Path], warnings: list[str]
) -> None:
    """Files beside a run's log may be left aside, but no folder of a run may go without one."""
    by_folder: defaultdict[Path, list[Path]] = defaultdict(list)
    for file in logs:
        by_folder[file.parent.resolve()].append(file)
    for files in by_folder.values():
        copies = [file for file in files if suffix(file) in OTHER_SUFFIXES]
        for file in copies if len(copies) < len(files) else ():
            left[file] = NoRunsError(f"{logs.pop(file).origin.name} lies beside a log")
    parents = {parent for folder in by_folder for parent in folder.parents}
    for folder in sorted(parents & by_folder.keys())[:1]:
        raise ValueError(
            f"{by_folder[folder][0]} has runs, and so has a folder beneath it. With "
            "--folder-per-run, name only the runs' own logs, as in logs/*/*/stats.tsv"
        )
    # The likeliest to be the log is named as logs are elsewhere, or is damaged and not just alien.
    names = {file.name for file in logs}
    for file in sorted(left, key=lambda f: (f.name not in names, isinstance(left[f], NoRunsError))):
        folder = file.parent.resolve()
        is_run_folder = not (folder in parents or by_folder.keys() & {folder, *folder.parents})
        if is_run_folder and not isinstance(left[file], NothingSelectedError):
            raise ValueError(
                f"{file.parent} gives no run, and with --folder-per-run it must: {left[file]}"
            )
    known = {*by_folder, *parents, *(file.parent.resolve() for file in left)}
    searched = {f.parent for f in by_folder if any(map(f.parent.is_relative_to, given))}
    empty = [
        f
        for above in sorted(searched)
        for f in sorted(above.glob("[!.]*/"))
        if f.resolve() not in known
    ]
    if empty:
        warnings.append(
            f"{count(len(empty), 'folder')}, such as {empty[0]}, had no log; a run that crashed "
            "before it wrote one is not counted"
        )
