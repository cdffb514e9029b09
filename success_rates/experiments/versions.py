"""The version of a user's code, so that runs of edited code or data never join older ones.

It is "source DIGEST" or the user's own "version V", and then ", inputs DIGEST" if data files count.
"""

import ast
import hashlib
import json
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from success_rates.experiments.user_code import searching, source_files, statements

SOURCE = "source "
_INPUTS = ", inputs "
# For each version of source that this process has seen: a digest of it without comments and layout.
meanings: dict[str, str] = {}
_readings: list[dict[Hashable, Any]] = []
_Read = TypeVar("_Read")


@contextmanager
def reading_once() -> Iterator[None]:
    """Let the experiments that are made in the block share one reading of their code and data."""
    _readings.append({})
    try:
        yield
    finally:
        _readings.pop()


def once(read: Callable[..., _Read], *arguments: Hashable) -> _Read:
    known = _readings[-1] if _readings else {}
    if (read, arguments) not in known:
        known[read, arguments] = read(*arguments)
    return known[read, arguments]


class Code(NamedTuple):
    """What an experiment's runs depend on, beside their seeds and settings."""

    modules: tuple[str, ...]
    pickles: tuple[str, ...]  # the digests of functions that no module holds
    files: tuple[str, ...]  # a command's program, and the other files that it names
    inputs: tuple[str, ...]
    folders: tuple[str, ...]

    def version(self, stated: object = None) -> str:
        code = once(_source_version, self) if stated is None else f"version {stated}"
        return code + once(_inputs_version, self.inputs)

    def check(self, version: str) -> None:
        """Refuse what has been edited since it had `version`, unless only in its comments."""
        source = version.partition(_INPUTS)[0]
        if source.startswith(SOURCE) and meanings[_source_version(self)] != meanings.get(source):
            if self.files:
                raise ValueError(
                    f"one of the command's files ({', '.join(self.files)}) changed before its runs "
                    "had finished: start again. If the command writes that file, put {run} into "
                    "its name"
                )
            raise ValueError(
                f"module {' or '.join(map(repr, self.modules))}, or one that it imports, was "
                "edited before its runs had finished: undo the edit to go on from those that are "
                "kept, or start again with the new code"
            )
        if not version.endswith(_inputs_version(self.inputs)):
            raise ValueError(
                f"an input ({', '.join(self.inputs)}) changed before its runs had finished: "
                "start again"
            )


def _source_version(code: Code) -> str:
    """A digest of the code's files, with what its modules import of the user's project."""
    with searching(code.folders):
        sources = {name: path.read_bytes() for name, path in source_files(code.modules).items()}
    others = [*code.pickles, *(file_digest(Path(file)) for file in code.files)]
    exact = {f"#{place}": digest for place, digest in enumerate(others)}
    digests = {name: _digest(source) for name, source in sources.items()} | exact
    # A lone module has the digest of its file, under which release 0.1 stored its shards.
    digest = next(iter(digests.values()))[:12] if len(digests) == 1 else _joint_digest(digests)
    meant = {name: meaning(source) for name, source in sources.items()}
    meanings[SOURCE + digest] = _joint_digest(meant | exact)
    return SOURCE + digest


def located(inputs: Iterable[Path], folders: Iterable[str]) -> tuple[str, ...]:
    """Every path that an input can mean, as there is no telling which one the function opens."""
    found = []
    for path in inputs:
        places = [Path(folder, path).resolve() for folder in (*folders, ".")]
        if not any(place.exists() for place in places):
            looked = " or ".join(dict.fromkeys(map(str, places)))
            raise ValueError(f"inputs: there is no {looked}")
        found += [str(place) for place in places if place.exists()]
    return tuple(dict.fromkeys(found))


def input_files(inputs: Iterable[str | Path]) -> dict[str, Path]:
    """The files, under names that stay the same when the project is moved."""
    files: dict[str, Path] = {}
    for number, path in enumerate(map(Path, inputs)):
        if not path.exists():
            raise ValueError(f"the input {path} does not exist")
        files |= {f"{number}/{file.relative_to(path).as_posix()}": file for file in _files(path)}
    return files


def _files(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Those that are not hidden, through every link that does not lead in a circle."""
    if path.is_file():
        yield path
    elif path.is_dir() and os.access(path, os.R_OK) and path.resolve() not in above:
        for inner in path.iterdir():
            if not inner.name.startswith(".") and inner.name != "__pycache__":
                yield from _files(inner, (*above, path.resolve()))


@lru_cache(maxsize=512)
def meaning(source: bytes) -> str:
    """A digest of Python code without its comments and layout."""
    if (code := statements(source)) is not None:
        with suppress(RecursionError):  # an expression of hundreds of terms
            source = "\n".join(map(ast.unparse, code)).encode()
    return _digest(source)


def _inputs_version(inputs: Sequence[str]) -> str:
    digests = {name: file_digest(path) for name, path in input_files(inputs).items()}
    return _INPUTS + _joint_digest(digests) if inputs else ""


def file_digest(path: Path) -> str:
    status = path.stat()
    return _digest_while(path, status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=100_000)
def _digest_while(path: Path, *_unchanged: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _joint_digest(digests: Mapping[str, str]) -> str:
    return _digest(json.dumps(digests, sort_keys=True).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
