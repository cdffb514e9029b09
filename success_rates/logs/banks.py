"""Our own banks, each of which is a group named after its experiment."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from success_rates.banks.format import Bank, read_bank
from success_rates.logs.batch import Batch, Histories
from success_rates.logs.options import ReadOptions


def read_banks(paths: list[Path], options: ReadOptions) -> dict[Path, Batch]:
    """Banks are read together, as their names and their repeated runs depend on one another."""
    banks = {path: read_bank(path) for path in paths}
    _refuse_repeats(banks)
    names = _names(banks)
    batches = {path: _batch(path, bank, names[path], options) for path, bank in banks.items()}
    for first, second in _sharing_seeds(banks):
        batches[second].warnings.append(
            f"{second} and {first} have the same experiment name and seed, so their runs start "
            "from the same random numbers and are not independent, as comparisons assume: "
            "evolve one of them with another --experiment or --seed"
        )
    return batches


def _batch(path: Path, bank: Bank, name: str, options: ReadOptions) -> Batch:
    if options.successes or options.success not in (None, "success"):
        raise ValueError(f"{path} is a bank, which holds its own labels: name no columns for it")
    if options.fitness not in (None, "best_fitness"):
        raise ValueError(f"{path} is a bank, whose only fitness is 'best_fitness'")
    records, settings = bank.records, _settings(bank)
    best = records["best_fitness"].to_numpy(float, na_value=np.nan)
    histories = _histories(records)
    if options.target is None:
        met, criterion = bank.labels, "its bank records a success"
        first = records["success_generation"].to_numpy(float, na_value=np.nan)
    else:
        if np.isnan(best).all():
            raise ValueError(f"{path} records no fitness, so --target cannot apply to it")
        met = options.meets_target(best)
        criterion = f"it ever has {options.target_condition('best_fitness')}"
        first = np.full(bank.runs, np.nan)
        if histories is not None:
            hits = np.where(options.meets_target(histories.fitness), histories.generations, np.nan)
            first = np.fmin.reduceat(hits, histories.lengths.cumsum() - histories.lengths)
    last = _whole(settings.get("generations")) or 0
    if histories is not None:
        last = max(last, int(histories.generations.max()))
    timed = not np.isnan(first[met]).any() and (met.any() or last > 0)
    batch = Batch(
        path=path,
        key=tuple(_key(path, bank, name, column, options) for column in options.by) or (name,),
        form="a bank",
        criterion=criterion,
        successes=int(met.sum()),
        runs=bank.runs,
        success_generations=np.where(met, first, np.nan) if timed else None,
        last_generation=int(np.nanmax(first, initial=last)),
        histories=histories,
        population=_whole(settings.get("population")),
    )
    if not np.isnan(best).all():
        batch.nan_lines = np.flatnonzero(np.isnan(best) & ~met) + 1
    return batch


def _histories(records: pd.DataFrame) -> Histories | None:
    if "best_by_generation" not in records or records["best_by_generation"].isna().any():
        return None
    runs = records["best_by_generation"].tolist()
    lengths = np.array([len(run) for run in runs])
    if not lengths.all():
        return None
    generations = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return Histories(lengths, generations, np.concatenate(runs).astype(float))


def _key(path: Path, bank: Bank, name: str, column: str, options: ReadOptions) -> str | Path:
    facts = {fact: bank.metadata.get(fact) for fact in ("problem", "seed")}
    facts = {"experiment": name, **facts, **_settings(bank)}
    if column in facts:
        return str(facts[column])
    place = options.place(column, path)
    if place is None:
        raise ValueError(f"{path} has no setting {column!r}: choose from {', '.join(facts)}")
    return place


def _names(banks: dict[Path, Bank]) -> dict[Path, str]:
    """Banks of one experiment are pooled only if their settings agree; else the names say how."""
    names = {}
    for path, bank in banks.items():
        experiment, settings = bank.metadata["experiment"], _settings(bank)
        namesakes = [_settings(b) for b in banks.values() if b.metadata["experiment"] == experiment]
        differences = [
            f"{setting}={settings.get(setting)}"
            for setting in sorted({setting for other in namesakes for setting in other})
            if any(other.get(setting) != settings.get(setting) for other in namesakes)
        ]
        names[path] = f"{experiment} ({', '.join(differences)})" if differences else experiment
    return names


def _refuse_repeats(banks: dict[Path, Bank]) -> None:
    streams: defaultdict[str, list[Path]] = defaultdict(list)
    for path, bank in banks.items():
        identity = [bank.metadata.get(fact) for fact in ("experiment", "seed", "settings")]
        streams[json.dumps(identity, sort_keys=True)].append(path)
    for paths in streams.values():
        runs = pd.concat([banks[path].records["run"] for path in paths], keys=range(len(paths)))
        if runs.duplicated().any():
            run = runs[runs.duplicated()].iloc[0]
            first, second = (paths[file] for file, _ in runs.index[runs == run][:2])
            raise ValueError(
                f"{second}: run {run} is repeated from {first}, "
                "which has the same experiment, seed and settings"
            )


def _sharing_seeds(banks: dict[Path, Bank]) -> Iterator[tuple[Path, Path]]:
    """Pairs of banks, under different settings, in which some runs have the same seed."""
    streams: defaultdict[tuple[str, int], list[Path]] = defaultdict(list)
    for path, bank in banks.items():
        streams[bank.metadata["experiment"], bank.metadata["seed"]].append(path)
    for paths in streams.values():
        for first, second in pairwise(sorted(paths, key=lambda p: banks[p].records["run"].min())):
            if banks[second].records["run"].min() <= banks[first].records["run"].max():
                yield first, second


def _settings(bank: Bank) -> dict[str, Any]:
    return bank.metadata.get("settings") or {}


def _whole(setting: Any) -> int | None:
    """A user's own function may mean anything by `population` and `generations`."""
    return setting if type(setting) is int and setting > 0 else None
