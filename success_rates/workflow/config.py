"""Read the workflow's configuration, validate it, and turn it into a plan of banks.

Every mistake in a configuration is found here, before anything is planned.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from gp_problems.catalogue import PROBLEMS
from success_rates.experiments.grid import MOST_CELLS
from success_rates.experiments.planned_banks import PlannedBank, banks_of, scaled
from success_rates.experiments.versions import reading_once
from success_rates.logs.options import SummaryOptions, schema_for_banks
from success_rates.stats.stopping import MAX_RUNS
from success_rates.workflow import layout
from success_rates.workflow.config_file import read_yaml, typed

MOST_SHARDS = 20_000  # of one bank; Snakemake would take minutes to plan more
KINDS = ("problem", "function", "command")  # of a study's entry


@dataclass(frozen=True)
class Config:
    entries: dict[str, list[PlannedBank]]  # one for an experiment, or for each cell of a grid
    is_study: bool  # a user's own experiments, in place of the paper's
    summary: dict[str, Any]  # a study's options for `summarize`
    seed: int
    scale: float
    resampling_seed: int
    engine: str
    archive: Path | None
    shard_size: int | None
    shard_minutes: float | None

    @cached_property
    def banks(self) -> dict[str, PlannedBank]:
        return {bank.name: bank for banks in self.entries.values() for bank in banks}


def load_config(files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None) -> Config:
    """The defaults, then `files`, then `overrides`. Raises a ValueError that names the mistake."""
    given: dict[str, Any] = {}
    for layer in (*map(read_yaml, (layout.DEFAULTS, *files)), overrides or {}):
        given = _merged(given, layer)
    config = typed(given)
    _check_schema(config)
    is_study = "study" in config
    folders = [path.resolve() for path in (*(file.parent for file in files), Path())]
    with reading_once():
        entries = _entries(config, "study" if is_study else "experiments", folders)
    if "summary" in config and not is_study:
        raise ValueError("config: summary is for a study: list your experiments under `study`")
    uses_archive = config["archive"] and not is_study
    return Config(
        entries=entries,
        is_study=is_study,
        summary=_summary_options(config.get("summary", {}), entries),
        seed=config["seed"],
        scale=config["scale"],
        resampling_seed=config.get("resampling_seed", config["seed"]),
        engine=config["engine"],
        archive=Path(config.get("archive_folder", layout.ARCHIVE)) if uses_archive else None,
        shard_size=config.get("shard_size"),
        shard_minutes=config.get("shard_minutes"),
    )


def _merged(earlier: Any, later: Any) -> Any:
    if not isinstance(earlier, Mapping) or not isinstance(later, Mapping):
        return later
    return {**earlier, **{key: _merged(earlier.get(key), value) for key, value in later.items()}}


def _check_schema(config: dict[str, Any]) -> None:
    schema = yaml.safe_load(layout.SCHEMA.read_bytes())
    schema["properties"]["summary"] = schema_for_banks()
    errors = jsonschema.Draft202012Validator(schema).iter_errors(config)
    # A misspelt key also leaves a required one missing, and is the more useful to hear of.
    error = min(errors, key=lambda error: error.validator == "required", default=None)
    if error is None:
        return
    where = ".".join(map(str, error.absolute_path))
    message = error.message
    is_entry = len(error.absolute_path) == 2 and error.absolute_path[0] == "study"
    kinds = (
        [kind for kind in KINDS if kind in error.instance]
        if is_entry and isinstance(error.instance, dict)
        else None
    )
    if kinds is not None and len(kinds) != 1:
        message = f"give exactly one of {', '.join(KINDS)}"
    elif error.validator == "additionalProperties":
        known = error.schema["properties"]
        unknown = next(key for key in error.instance if key not in known)
        message = f"unknown key {unknown!r}"
        message += f" for a {kinds[0]}" if kinds else ""
        message += f": choose from {', '.join(known)}"
        if where == "experiments":
            message += ", or list your own under `study`"
    elif error.validator == "type" and error.validator_value == "array":
        message = f"give a list, such as [{error.instance}]"
    elif error.validator == "maxProperties":
        message = f"it lists more than {error.validator_value} experiments"
    elif error.validator == "pattern" and where == "study":
        message = f"{error.instance!r} must do as a file name: up to 60 letters, digits and _.+=-"
    elif error.validator == "pattern":
        message = f"{error.instance!r} is not of the form module:function"
    raise ValueError(": ".join(filter(None, ("config", where, message))))


def _entries(
    config: dict[str, Any], section: str, folders: list[Path]
) -> dict[str, list[PlannedBank]]:
    entries: dict[str, list[PlannedBank]] = {}
    names: set[str] = set()
    for name, entry in config[section].items():
        try:
            if section == "experiments" and name in PROBLEMS and entry["problem"] != name:
                raise ValueError(f"problem must stay {name}: list other experiments under `study`")
            if "continues" in entry:
                (first,) = entries[entry["continues"]]
                banks = [replace(first, name=name, runs=scaled(entry["runs"], config["scale"]))]
            else:
                banks = banks_of(name, entry, config["seed"], config["scale"], folders)
            _check_size(banks[0], config)
            if taken := names & {bank.name for bank in banks}:
                raise ValueError(f"another experiment or cell is called {taken.pop()} too")
        except ValueError as error:
            raise ValueError(f"config: {section}.{name}: {error}") from error
        entries[name] = banks
        names |= {bank.name for bank in banks}
        if len(names) > MOST_CELLS:
            raise ValueError(f"config: {section} has more than {MOST_CELLS:,} cells in all")
    return entries


def _check_size(bank: PlannedBank, config: Mapping[str, Any]) -> None:
    if (runs := bank.runs) > MAX_RUNS:
        scale = config["scale"]
        raise ValueError(f"scale {scale} asks for {runs:,} runs, and a bank holds {MAX_RUNS:,}")
    if (runs := bank.longest) > MOST_SHARDS * config.get("shard_size", MAX_RUNS):
        raise ValueError(
            f"shard_size {config['shard_size']} cuts its {runs:,} runs into more than "
            f"{MOST_SHARDS:,} shards"
        )


def _summary_options(
    given: dict[str, Any], entries: dict[str, list[PlannedBank]]
) -> dict[str, Any]:
    """By default, a column for each setting that a grid varies, after the entry's name."""
    cells = [banks[0].cell for banks in entries.values() if banks[0].cell]
    columns = list(dict.fromkeys(setting for cell in cells for setting in cell["levels"]))
    by = given.get("by", ["grid", *columns] if columns and len(entries) > 1 else columns)
    by = [by] if isinstance(by, str) else by
    try:
        options = SummaryOptions(**given)
    except ValueError as error:
        raise ValueError(f"config: summary: {error}") from error
    if absent := [column for column in options.within if column not in by]:
        raise ValueError(
            f"config: summary.within: {absent[0]!r} is not among the summary's columns "
            f"({', '.join(by) or 'none'}): list them under summary.by"
        )
    return given | {"by": by}
