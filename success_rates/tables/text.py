"""The content of a file, within the stated limits, and how messages refer to it."""

import gzip
import io
import os
import re
import sys
import zlib
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np

MOST_BYTES = 2 * 10**9
MOST_UNPACKED_BYTES = 10**9
MOST_LINES = 20_000_000
HEAD_LINES = 200  # a header has to be among these
LONGEST_LINE = 1_000_000
STANDARD_INPUT = Path("-")
RECIPE = 'build a DataFrame, as under "Anything else" in docs/formats.md'


class NoTableError(ValueError):
    """A file or sheet has no table of the kind asked for, as is usual for one beside a log."""


@dataclass(frozen=True)
class Origin:
    """A file or DataFrame, as messages name it, and what its readers have to say about it."""

    name: str
    path: Path | None = None
    unit: str = "line"
    places: dict[str, Any] = field(default_factory=lambda: {"file": "all", "folder": "all"})
    wildcards: dict[str, str] = field(default_factory=dict)  # their values in its path
    notes: list[tuple[str, str]] = field(default_factory=list)  # where, and what
    warnings: list[tuple[str, str]] = field(default_factory=list)

    def at(self, line: Any) -> str:
        return self.name if line is None else f"{self.name}, {self.unit} {line}"

    def error(self, line: Any, problem: str) -> ValueError:
        return ValueError(f"{self.at(line)}: {problem}")

    def note(self, line: Any, text: str) -> None:
        self.notes.append((self.at(line), text))

    def warn(self, line: Any, problem: str) -> None:
        self.warnings.append((self.at(line), problem))

    def incomplete(self, line: Any, problem: str, remedy: str, is_allowed: bool) -> None:
        """Refuse a log that may lack a success, or only warn of it under --allow-uneven."""
        if not is_allowed:
            raise self.error(line, f"{problem}: {remedy}")
        self.warn(line, problem)


def quoted(text: str) -> str:
    """A user's text for a message, cut to a length that leaves the message readable."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suffix(path: Path) -> str:
    """The ending that tells the format, which in runs.CSV.gz is ".csv"."""
    return Path(re.sub(r"\.(gz|bz2|xz|zip|zst)$", "", path.name.lower())).suffix


def check_limit(subject: str, amount: int, limit: int, unit: str) -> None:
    """`subject` starts the message, as in "runs.csv exceeds"."""
    if amount > limit:
        most = f"{limit / 1e9:g} GB" if unit == "bytes" and limit >= 1e9 else f"{limit:,} {unit}"
        advice = "split it by group, or keep one row for each run"
        raise ValueError(f"{subject} the limit of {most}: {advice}")


def read_text(origin: Origin) -> bytes:
    """UTF-8 text with plain line ends, unpacked if it is gzip, and left as bytes for Arrow."""
    path = origin.path
    with path.open("rb") if path else io.BytesIO(sys.stdin.buffer.read(MOST_BYTES + 1)) as file:
        is_packed, size = file.read(2) == b"\x1f\x8b", file.seek(0, os.SEEK_END)
        check_limit(f"{origin.name} is larger than", size, MOST_BYTES, "bytes")
        file.seek(0)
        stream: Any = gzip.GzipFile(fileobj=file) if is_packed else file
        try:
            if is_packed or size > MOST_LINES:
                _check_content(origin, stream, MOST_UNPACKED_BYTES if is_packed else MOST_BYTES)
            data = stream.read().removeprefix(b"\xef\xbb\xbf")
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"{origin.name} is a damaged gzip file ({error})") from error
    try:
        data.isascii() or data.decode()
    except UnicodeDecodeError:
        data = b"\0"
    if b"\0" in data:
        raise NoTableError(f"{origin.name} is not UTF-8 text: unpack it, or save it as CSV UTF-8")
    if not data or data.isspace():
        raise NoTableError(f"{origin.name} is empty: if it is the log of a run, repeat that run")
    if b"\x1b" in data:  # a terminal's colours
        data = re.sub(rb"\x1b\[[0-9;]*m", b"", data)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def head_of(origin: Origin, data: bytes) -> list[str]:
    """The first lines, from which the format and the header are told."""
    file = io.BytesIO(data)
    head = list(islice(iter(partial(file.readline, LONGEST_LINE), b""), HEAD_LINES))
    if max(map(len, head), default=0) == LONGEST_LINE:
        raise _too_long(origin)
    return b"".join(head).decode().removesuffix("\n").split("\n")


def _check_content(origin: Origin, file: IO[bytes], most_bytes: int) -> None:
    """Go through the file once without keeping it, so that a refusal takes no memory."""
    lines = 0
    while block := file.read(LONGEST_LINE):
        if len(block) == LONGEST_LINE and not any(mark in block for mark in b"\n\r{"):
            raise _too_long(origin)  # only JSON's records may all be on one line
        lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        check_limit(f"{origin.name} exceeds", lines, MOST_LINES, "lines")
        check_limit(f"{origin.name} unpacks past", file.tell(), most_bytes, "bytes")
    file.seek(0)


def _too_long(origin: Origin) -> ValueError:
    return ValueError(f"{origin.name} has a line of over {LONGEST_LINE:,} characters")
