"""Find the files to read, and open them as text within the stated limits."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from success_rates.wording import count

MOST_FILES = 100_000
MOST_BYTES = 2 * 10**9
MOST_LINES = 20_000_000
HEAD_LINES = 200  # a header has to be among these
LONGEST_LINE = 1_000_000
SUFFIXES = (".csv", ".tsv", ".txt", ".stat", ".log", ".out", ".dat", ".parquet")


def find_files(paths: Iterable[str | Path]) -> tuple[list[Path], list[str]]:
    """The files named and those under the folders named, with warnings of any passed over."""
    files: list[Path] = []
    warnings = []
    for path in map(Path, paths):
        if path.is_dir():
            found = _files_under(path)
            passed_over = [file for file in found if file.suffix.lower() not in SUFFIXES]
            if len(passed_over) == len(found):
                raise ValueError(f"{path} holds no file that ends in {', '.join(SUFFIXES)}")
            if passed_over:
                warnings.append(
                    f"{count(len(passed_over), 'file')} under {path}, such as {passed_over[0]}, "
                    "did not look like logs and went unread; name them to have them read"
                )
            files += [file for file in found if file.suffix.lower() in SUFFIXES]
        else:
            files.append(path)
    if not 1 <= len(files) <= MOST_FILES:
        raise ValueError(f"there must be from 1 to {MOST_FILES:,} files, not {len(files):,}")
    seen: dict[Path, Path] = {}
    for file in files:
        _check_size(file)
        if (real := file.resolve()) in seen:
            raise ValueError(f"{file} is given twice, also as {seen[real]}: its runs would repeat")
        seen[real] = file
    return files, warnings


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path} is not UTF-8 text: unpack it if it is compressed, or save it as CSV UTF-8"
        ) from error


def read_head(path: Path) -> list[str]:
    """The first lines, from which the format and the header are told."""
    with open_text(path) as file:
        head = list(islice(iter(partial(file.readline, LONGEST_LINE), ""), HEAD_LINES))
    if any(len(line) == LONGEST_LINE for line in head):
        raise ValueError(f"{path} has a line of over {LONGEST_LINE:,} characters")
    if any("\0" in line for line in head):
        raise ValueError(f"{path} is not UTF-8 text: it holds zero bytes")
    if not any(line.strip() for line in head):
        raise ValueError(f"{path} is empty: if its run crashed, repeat the run")
    return head


def _files_under(folder: Path) -> list[Path]:
    visible = (
        file
        for file in folder.rglob("*")
        if not file.is_dir()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )
    files = list(islice(visible, MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise ValueError(f"{folder} holds more than the limit of {MOST_FILES:,} files")
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> list[str]:
    """Puts pop50 before pop100."""
    return [re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), part) for part in path.parts]


def _check_size(path: Path) -> None:
    if not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise ValueError(f"{path} {problem}")
    size = path.stat().st_size
    advice = "split it by group, or keep one row for each run"
    if size > MOST_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MOST_BYTES / 1e9:g} GB: {advice}")
    if size > MOST_LINES and path.suffix.lower() != ".parquet":
        lines = 0
        with path.open("rb") as file:
            while block := file.read(1 << 22):
                lines += block.count(b"\n")
                if lines > MOST_LINES:
                    raise ValueError(f"{path} exceeds the limit of {MOST_LINES:,} lines: {advice}")
