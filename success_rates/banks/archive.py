"""Banks that were evolved once and kept, and the checks they pass before they are used."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from success_rates.banks.evolving import evolve_runs
from success_rates.banks.format import FORMAT_VERSION, Bank, BankError, read_expected, write_bank
from success_rates.banks.provenance import this_platform
from success_rates.banks.shards import Shards
from success_rates.experiments.experiment import Experiment

MANIFEST = "manifest.json"
REMEDY = "restore the archive, or evolve the bank with --config archive=no"
REPLAY_EVERY = 100
DEAP_RUNS = 3
DEAP_GENERATIONS = range(4, 9)  # long enough to breed, and short enough for a second or two each
RATE_ALPHA = 0.001


def write_archive(banks: Mapping[str, tuple[Shards, int]], folder: Path) -> None:
    """Merge so many runs from each experiment's shards into `folder`, with a manifest."""
    entries = {}
    for name, (shards, size) in banks.items():
        bank, path = shards.merge(size), folder / f"{name}.parquet"
        write_bank(bank, path)
        entries[name] = {
            **bank.identity,
            "runs": size,
            "successes": bank.successes,
            "sha256": _sha256(path),
            "cpu_seconds": round(shards.cpu_seconds(size)),
            **bank.provenance,
        }
    manifest = {"format_version": FORMAT_VERSION, "banks": entries}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def find(experiment: Experiment, runs: int, folder: Path) -> dict[str, Any] | None:
    """The manifest's entry for exactly these runs, if it has one."""
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        version, entry = manifest["format_version"], manifest["banks"].get(experiment.name, {})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BankError(f"{path} is missing or unreadable ({error}): {REMEDY}") from error
    if version != FORMAT_VERSION:
        raise BankError(f"{path} has format {version}: upgrade success-rates")
    wanted = {**experiment.identity, "runs": runs}
    return entry if all(entry.get(key) == value for key, value in wanted.items()) else None


def checked_bank(experiment: Experiment, runs: int, folder: Path) -> Bank:
    """An archived bank, after some of its runs have been evolved again on both engines."""
    path = folder / f"{experiment.name}.parquet"
    bank = read_expected(path, experiment.identity, range(runs), REMEDY)
    if _sha256(path) != (find(experiment, runs, folder) or {}).get("sha256"):
        raise BankError(f"{path} has been altered (it is not the file in the manifest): {REMEDY}")

    # Regression calls the C library's sin, cos, exp and log, which may round otherwise here.
    exact = experiment.problem != "regression" or bank.provenance["platforms"] == [this_platform()]
    spread = list(range(min(REPLAY_EVERY, runs) // 2, runs, REPLAY_EVERY))
    check = {}
    for prefix, engine, numbers in (("", "compiled", spread), ("deap_", "deap", _short_runs(bank))):
        differing = _differing_runs(experiment, bank, numbers, engine)
        if differing and exact:
            stored, evolved = differing[0]
            raise BankError(
                f"{path}: run {stored['run']} is stored as {stored}, but the {engine} engine "
                f"gives {evolved}: {REMEDY}"
            )
        if differing:
            _check_rates_agree(differing, path)
        check[f"{prefix}replayed"] = len(numbers)
        check[f"{prefix}identical"] = len(numbers) - len(differing)
    return bank.noting(origin="archive", archive_check=check)


Row = dict[str, Any]


def _differing_runs(
    experiment: Experiment, bank: Bank, numbers: list[int], engine: str
) -> list[tuple[Row, Row]]:
    if not numbers:
        return []
    stored = bank.table.take(numbers).to_pylist()
    evolved = evolve_runs(experiment, numbers, engine).table.to_pylist()
    return [pair for pair in zip(stored, evolved, strict=True) if pair[0] != pair[1]]


def _short_runs(bank: Bank) -> list[int]:
    ended = pc.field("success_generation").isin(list(DEAP_GENERATIONS))
    return bank.table.filter(ended)["run"][:DEAP_RUNS].to_pylist()


def _check_rates_agree(differing: list[tuple[Row, Row]], path: Path) -> None:
    """McNemar's exact test, since the stored and the new runs are paired by their seeds."""
    from scipy.stats import binomtest  # slow to import, and seldom needed

    flipped = [new["success"] for stored, new in differing if new["success"] != stored["success"]]
    if flipped and binomtest(sum(flipped), len(flipped)).pvalue < RATE_ALPHA:
        raise BankError(
            f"{path}: the success rate differs on this platform. Of {len(flipped)} runs with "
            f"another outcome, {sum(flipped)} succeed here: {REMEDY}"
        )


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
