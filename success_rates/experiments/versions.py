"""The version of a user's function, so that runs of edited code or data never join older ones.

It is "source DIGEST" or the user's own "version V", and then ", inputs DIGEST" if data files count.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from success_rates.experiments.user_code import source_files

SOURCE = "source "
_INPUTS = ", inputs "


def source_version(function: str, inputs: Sequence[str | Path] = ()) -> str:
    """A digest of the function's module, what that imports of the user's project, and `inputs`."""
    files = source_files(function.partition(":")[0])
    digests = {name: _digest(path.read_bytes()) for name, path in files.items()}
    # A lone module has the digest of its file, under which release 0.1 stored its shards.
    code = _joint_digest(digests) if len(digests) > 1 else next(iter(digests.values()))
    return f"{SOURCE}{code}{_inputs_version(inputs)}"


def stated_version(version: object, inputs: Sequence[str | Path] = ()) -> str:
    """The user's own name for the state of their code, and a digest of `inputs`."""
    return f"version {version}{_inputs_version(inputs)}"


def check_source(function: str, version: str) -> None:
    if version.startswith(SOURCE) and version.partition(_INPUTS)[0] != source_version(function):
        module = function.partition(":")[0]
        raise ValueError(
            f"module {module!r}, or one that it imports, was edited while its runs were waiting: "
            "start again"
        )


def check_inputs(function: str, version: str, inputs: Sequence[str]) -> None:
    if not version.endswith(_inputs_version(inputs)):
        raise ValueError(
            f"an input of {function} ({', '.join(inputs)}) changed before its runs had finished: "
            "start again"
        )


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
    files = {}
    for number, path in enumerate(map(Path, inputs)):
        if not path.exists():
            raise ValueError(f"the input {path} does not exist")
        for file in path.rglob("*") if path.is_dir() else [path]:
            inner = file.relative_to(path)
            hidden = any(part.startswith(".") or part == "__pycache__" for part in inner.parts)
            if file.is_file() and not hidden:
                files[f"{number}/{inner.as_posix()}"] = file
    return files


def _inputs_version(inputs: Sequence[str | Path]) -> str:
    if not inputs:
        return ""
    digests = {}
    for name, path in input_files(inputs).items():
        status = path.stat()
        digests[name] = _file_digest(path.resolve(), status.st_size, status.st_ctime_ns)
    return _INPUTS + _joint_digest(digests)


@lru_cache(maxsize=100_000)
def _file_digest(path: Path, _size: int, _changed: int) -> str:
    """Cached while the file is unchanged, as every cell of a grid asks for it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _joint_digest(digests: dict[str, str]) -> str:
    return _digest(json.dumps(digests, sort_keys=True).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
