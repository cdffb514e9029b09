"""Banks that were evolved once and kept, and the checks they pass before they are used."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from gp_problems.catalogue import PROBLEMS
from success_rates.banks.evolving import evolve_runs
from success_rates.banks.format import Bank, BankError, read_expected, write_bank
from success_rates.banks.provenance import this_platform
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.planned_banks import PlannedBank

MANIFEST, MANIFEST_FORMAT = "manifest.json", 1
REMEDY = "restore the archive, or evolve the bank with --config archive=no"
REPLAY_EVERY = 100  # in the paper's four banks, which are named after their problems
REPLAY_OTHERS_EVERY = 1000
DEAP_RUNS = 3
DEAP_GENERATIONS = range(4, 9)  # long enough to breed, and short enough for a second or two each
RATE_ALPHA = 0.001


def write_archive(banks: Iterable[tuple[str, Bank, float]], folder: Path) -> None:
    """Store banks, each given with its name and its CPU seconds, and a manifest of them."""
    entries = {}
    for name, bank, cpu_seconds in banks:
        path = folder / f"{name}.parquet"
        write_bank(bank, path)
        entries[name] = {
            **bank.identity,
            "runs": bank.runs,
            "successes": bank.successes,
            "sha256": _sha256(path),
            "cpu_seconds": round(cpu_seconds),
            **bank.provenance,
        }
    manifest = {"format_version": MANIFEST_FORMAT, "banks": entries}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder, path = folder, folder / MANIFEST
        try:
            manifest = json.loads(path.read_bytes())
            version, self._entries = manifest["format_version"], dict(manifest["banks"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise BankError(f"{path} is missing or unreadable ({error}): {REMEDY}") from error
        if version > MANIFEST_FORMAT:
            raise BankError(f"{path} has format {version}: upgrade success-rates")

    def digest(self, planned: PlannedBank) -> str | None:
        """The SHA-256 of the file with exactly the runs planned, if there is one."""
        entry = self._entries.get(planned.name, {})
        stopping = {k: v for k, v in entry.get("stopping", {}).items() if k != "reached"}
        if rule := planned.stopping_rule:
            is_as_long = stopping == rule.stated
        else:
            is_as_long = not stopping and entry.get("runs") == planned.runs
        is_same = all(entry.get(key) == value for key, value in planned.experiment.identity.items())
        return entry["sha256"] if is_same and is_as_long else None

    def checked_bank(self, planned: PlannedBank) -> Bank:
        """An archived bank, after some of its runs have been evolved again."""
        path, experiment = self.folder / f"{planned.name}.parquet", planned.experiment
        runs = range(self._entries[planned.name]["runs"])
        bank = read_expected(path, experiment.identity, runs, REMEDY)
        if _sha256(path) != self.digest(planned):
            raise BankError(
                f"{path} has been altered (it is not the file in the manifest): {REMEDY}"
            )

        # Regression calls the C library's sin, cos, exp and log, which may round otherwise here.
        exact = experiment.problem != "regression" or bank.metadata["platforms"] == [
            this_platform()
        ]
        is_papers = planned.name in PROBLEMS
        every = REPLAY_EVERY if is_papers else REPLAY_OTHERS_EVERY
        check = {}
        for prefix, engine, numbers in (
            ("", "compiled", list(runs[min(every, bank.runs) // 2 :: every])),
            ("deap_", "deap", _short_runs(bank) if is_papers else []),
        ):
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
