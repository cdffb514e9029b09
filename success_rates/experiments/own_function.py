"""A user's own algorithm, named as `module:function`, in place of the four problems."""

import copy
import hashlib
import importlib
import importlib.util
import operator
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from success_rates.experiments.record import Record


class RunError(Exception):
    """A run of a user's function gave no outcome. That is not the same as a failure."""


def source_version(function: str) -> str:
    """A digest of the function's module, so that runs of edited code never join older ones."""
    module = function.partition(":")[0]
    try:
        spec = importlib.util.find_spec(module)
    except ModuleNotFoundError:  # its parent package
        spec = None
    if spec is None or not spec.has_location:
        raise ValueError(
            f"no module {module!r} in the working folder, beside the config file or installed"
        )
    return "source " + hashlib.sha256(Path(str(spec.origin)).read_bytes()).hexdigest()[:12]


def load_runner(
    function: str, version: str, settings: Mapping[str, Any]
) -> Callable[[int, int], Record]:
    """A function from a run's number and seed to its record."""
    module, _, name = function.partition(":")
    if version.startswith("source ") and version != source_version(function):
        raise ValueError(f"module {module!r} was edited while its runs were waiting: start again")
    own = getattr(importlib.import_module(module), name, None)
    if not callable(own):
        raise ValueError(f"module {module!r} has no function {name!r}")

    def run_own(run: int, seed: int) -> Record:
        try:
            # A copy, so that no run can change the settings of the next.
            return _record(own(seed, copy.deepcopy(settings)))
        except (Exception, SystemExit) as error:
            raise RunError(f"{function} stopped in run {run}, seed {seed}: {error!r}") from error

    return run_own


def _record(outcome: Any) -> Record:
    values = dict(outcome) if isinstance(outcome, Mapping) else {"success": outcome}
    known = [spec.name for spec in fields(Record)]
    for key in values:
        if key not in known:
            raise ValueError(f"the outcome has the key {key!r}: choose from {', '.join(known)}")
    success = values.get("success")
    if not isinstance(success, bool | np.bool_):
        raise TypeError(f"success must be True or False, not {success!r}")

    def optional(key: str, convert: Callable[[Any], Any]) -> Any:
        return None if values.get(key) is None else convert(values[key])

    generation = optional("success_generation", operator.index)
    if generation is not None and (generation < 0 or not success):
        raise ValueError(f"success is {success} but success_generation is {generation}")
    return Record(
        success=bool(success),
        success_generation=generation,
        best_fitness=optional("best_fitness", float),
        mean_size=optional("mean_size", float),
        best_by_generation=optional("best_by_generation", lambda best: list(map(float, best))),
    )
