"""The software and platform that runs were evolved on."""

import hashlib
import math
import platform
from array import array
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

from success_rates import __version__

PACKAGES = ("deap", "numba", "numpy", "pyarrow")


def evolved_here(engine: str) -> dict[str, Any]:
    return {
        "origin": "evolved",
        "engines": [engine],
        "versions": dict(_versions()),
        "platforms": [this_platform()],
    }


def combined(parts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The provenance of a bank, whose shards may have been evolved in different places."""
    packages = sorted({package for part in parts for package in part["versions"]})
    return {
        "origin": "evolved",
        "engines": sorted({engine for part in parts for engine in part["engines"]}),
        "versions": {package: _all_versions(package, parts) for package in packages},
        "platforms": sorted({name for part in parts for name in part["platforms"]}),
    }


def _all_versions(package: str, parts: Sequence[dict[str, Any]]) -> str:
    listed = (part["versions"].get(package, "none").split(", ") for part in parts)
    return ", ".join(sorted({version for versions in listed for version in versions}))


@cache
def _versions() -> dict[str, str]:
    ours = {"python": platform.python_version(), "success-rates": __version__}
    return ours | {package: version(package) for package in PACKAGES}


@cache
def this_platform() -> str:
    """The system, its C library, and a digest of how that library rounds.

    The digest is needed because one C library can round differently on different processors.
    """
    arguments = [step / 997 for step in range(1, 20_000)]
    results = (f(x) for f in (math.sin, math.cos, math.exp, math.log) for x in arguments)
    digest = hashlib.sha256(array("d", results)).hexdigest()[:8]
    system = " ".join(filter(None, (platform.system(), platform.machine(), *platform.libc_ver())))
    return f"{system}, maths {digest}"
