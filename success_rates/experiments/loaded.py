"""What runs really loaded, beyond what their experiment's version covers.

A package goes by its name and version. A file goes by its digest, and by a path that has a slash
and survives moving the project.
"""

import os
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from urllib.parse import quote, unquote

from success_rates.experiments.user_code import OUR_PACKAGES, is_standard, is_users, searching
from success_rates.experiments.versions import file_digest, meaning

# Every worker has these before any user code, so there is no telling whether that uses them.
_PRELOADED = ("deap", "numpy")
_distributions = cache(metadata.packages_distributions)


def names_of(
    modules: Iterable[str], folders: Sequence[str], covered: Collection[Path] | None
) -> set[str]:
    """The packages and files behind modules, without the `covered` files (None: the project's)."""
    names = set(_PRELOADED)
    for module in modules:
        package = module.partition(".")[0]
        if package in (*OUR_PACKAGES, *_PRELOADED, "__mp_main__"):
            continue
        if not (path := file_of(module)) or is_standard(path):
            continue
        if not is_users(module, path):
            # By its folder, since a compiled module may also go by a name without its package.
            _, *inside = path.as_posix().rsplit("-packages/", 1)
            package = re.split("[/.]", inside[0])[0] if inside else package
            names.update(_distributions().get(package) or [file_name(path, folders)])
        elif covered is not None and path.resolve() not in covered:
            names.add(file_name(path, folders))
    return names


def file_of(module: str) -> Path | None:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return Path(file) if isinstance(file, str) and Path(file).is_file() else None


def file_name(path: Path, folders: Sequence[str]) -> str:
    name = os.path.normpath(path.absolute())
    if any(Path(name).is_relative_to(folder) for folder in folders):
        name = "./" + Path(os.path.relpath(name, folders[0])).as_posix()
    return quote(os.fsencode(name))


def states(names: Iterable[str], folders: Sequence[str]) -> dict[str, str]:
    """The present version or digest of each, and "none" for one that has gone."""
    found = dict.fromkeys(sorted(names), "none")
    with searching(folders):
        for name in found:
            with suppress(OSError, metadata.PackageNotFoundError):
                found[name] = _digest(name, folders) if "/" in name else metadata.version(name)
    return found


def _digest(name: str, folders: Sequence[str]) -> str:
    path = Path(os.path.normpath(Path(*folders[:1], unquote(name, errors="surrogateescape"))))
    return meaning(path.read_bytes()) if path.suffix == ".py" else file_digest(path)[:12]
