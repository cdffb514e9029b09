"""Check the workflow's configuration, and turn it into orders for banks."""

import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from gp_problems.catalogue import PROBLEMS
from success_rates.banks.format import MAX_RUNS
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.settings import parse_value
from success_rates.experiments.versions import source_version
from success_rates.workflow import layout

_TEXT_KEYS = {"archive_folder", "function", "version"}


@dataclass(frozen=True)
class Order:
    """A bank to be made: the first `runs` runs of an experiment."""

    experiment: Experiment
    runs: int
    seconds_per_run: float | None = None


@dataclass(frozen=True)
class Config:
    seed: int
    engine: str
    archive: Path | None
    orders: dict[str, Order]
    is_study: bool  # a user's own experiments, in place of the paper's
    module_folders: list[str]  # where a user's function is looked for first
    shard_size: int | None
    shard_minutes: float | None


def load_config(given: Mapping[str, Any], config_files: Sequence[Path] = ()) -> Config:
    """Raises a ValueError that names the key at fault."""
    config = _typed(given)
    _validate(config)
    section = "study" if "study" in config else "experiments"
    folders = [str(path.resolve()) for path in (*(f.parent for f in config_files), Path())]
    orders = {}
    for name, entry in config[section].items():
        try:
            if section == "experiments" and name in PROBLEMS and entry["problem"] != name:
                raise ValueError(f"problem must stay {name}: list other experiments under `study`")
            with searching(folders):
                orders[name] = _order(name, entry, config["seed"], config["scale"])
        except ValueError as error:
            raise ValueError(f"config: {section}.{name}: {error}") from error
    uses_archive = config["archive"] and section == "experiments"
    return Config(
        seed=config["seed"],
        engine=config["engine"],
        archive=Path(config.get("archive_folder", layout.ARCHIVE)) if uses_archive else None,
        orders=orders,
        is_study=section == "study",
        module_folders=folders,
        shard_size=config.get("shard_size"),
        shard_minutes=config.get("shard_minutes"),
    )


@contextmanager
def searching(folders: Sequence[str]) -> Iterator[None]:
    """Let imports find modules in `folders` first."""
    before = sys.path.copy()
    sys.path[:0] = folders
    try:
        yield
    finally:
        sys.path[:] = before


def _typed(section: Any) -> Any:
    """`--config` leaves `no` and every nested value as text, and YAML does the same to 1e-3."""
    if not isinstance(section, Mapping):
        value = parse_value(section)
        if isinstance(value, float) and math.isnan(value):
            return "nan"  # as a number it would slip through every limit of the schema
        return int(value) if isinstance(value, float) and value.is_integer() else value
    untouched = _TEXT_KEYS | {"settings"} if "function" in section else _TEXT_KEYS
    return {
        str(key): value if key in untouched else _typed(value) for key, value in section.items()
    }


def _validate(config: dict[str, Any]) -> None:
    schema = yaml.safe_load(layout.SCHEMA.read_bytes())
    errors = jsonschema.Draft202012Validator(schema).iter_errors(config)
    # A misspelt key also leaves a required one missing, and is the more useful to hear of.
    error = min(errors, key=lambda error: error.validator == "required", default=None)
    if error is None:
        return
    where = ".".join(map(str, error.absolute_path))
    message = error.message
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        unknown = next(key for key in error.instance if key not in known)
        message = f"unknown key {unknown!r}: choose from {', '.join(known)}"
        if where == "experiments":
            message += ", or list your own under `study`"
    elif error.validator == "maxProperties":
        message = f"it lists more than {error.validator_value} experiments"
    elif error.validator == "pattern" and where == "study":
        message = f"{error.instance!r} must do as a file name: up to 60 letters, digits and _.+=-"
    elif error.validator == "pattern":
        message = f"{error.instance!r} is not of the form module:function"
    raise ValueError(": ".join(filter(None, ("config", where, message))))


def _order(name: str, entry: dict[str, Any], seed: int, scale: float) -> Order:
    runs = max(1, round(entry["runs"] * scale))
    if runs > MAX_RUNS:
        raise ValueError(f"scale {scale} asks for {runs:,} runs, and a bank holds {MAX_RUNS:,}")
    settings, history = entry.get("settings", {}), entry.get("history", False)
    if function := entry.get("function"):
        version = f"version {entry['version']}" if "version" in entry else source_version(function)
        experiment = Experiment(name, seed, function, _as_stored(settings), version, history)
    else:
        experiment = Experiment.of_problem(
            entry["problem"], settings, name=name, seed=seed, history=history
        )
    return Order(experiment, runs, entry.get("seconds_per_run"))


def _as_stored(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings reach the function, and the bank's metadata, by way of JSON."""
    try:
        return json.loads(json.dumps(settings))
    except TypeError as error:
        raise ValueError(f"settings: {error}: put the value in quotes") from error
