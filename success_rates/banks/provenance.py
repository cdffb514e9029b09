"""The software and platform that runs were evolved on."""

import hashlib
import math
import platform
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

from success_rates import __version__
from success_rates.experiments.experiment import Experiment

PACKAGES = ("deap", "numba", "numpy", "pyarrow")


def evolved_here(engine: str, loaded: Mapping[str, str]) -> dict[str, Any]:
    here = {"versions": _versions(), "platforms": [this_platform()]}
    return here | {"engines": [engine], "loaded": loaded}


def combined(experiment: Experiment, parts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The metadata of a bank, whose parts may have been evolved in different places."""
    harmless = set(experiment.harmless).union(*(part.get("harmless", ()) for part in parts))
    facts = {
        "origin": "evolved",
        "engines": sorted({engine for part in parts for engine in part["engines"]}),
        "versions": _all_versions(part["versions"] for part in parts),
        "platforms": sorted({name for part in parts for name in part["platforms"]}),
        "loaded": _all_versions(part.get("loaded", {}) for part in parts),
        "sources": experiment.sources,
        "harmless": sorted(harmless),
    }
    return experiment.identity | {key: value for key, value in facts.items() if value}


def _all_versions(parts: Iterable[Mapping[str, str]]) -> dict[str, str]:
    found = defaultdict(set)
    for part in parts:
        for name, versions in part.items():
            found[name].update(versions.split(", "))
    return {name: ", ".join(sorted(found[name])) for name in sorted(found)}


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
