"""The banks that a configuration asks for: which experiment, and how many of its runs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from success_rates.experiments.experiment import Experiment
from success_rates.experiments.grid import cells
from success_rates.experiments.hooks import HOOKS
from success_rates.experiments.races import RaceRule
from success_rates.stats.stopping import MAX_RUNS, FixedRuns, Rule, StoppingRule


@dataclass(frozen=True)
class PlannedBank:
    """The first `runs` runs of an experiment, or fewer if its stopping rule says so."""

    name: str  # usually the experiment's
    experiment: Experiment
    runs: int
    stopping_rule: StoppingRule | RaceRule | None = None
    cell: dict[str, Any] | None = None  # in a grid: that grid's name, and this cell's levels
    seconds_per_run: float | None = None  # the user's estimate

    @property
    def rule(self) -> Rule:
        return self.stopping_rule or FixedRuns(self.runs)

    @property
    def race(self) -> RaceRule | None:
        return self.stopping_rule if isinstance(self.stopping_rule, RaceRule) else None

    @property
    def longest(self) -> int:
        """The most runs that it can take, which for a race with a margin is an estimate."""
        if isinstance(self.stopping_rule, StoppingRule):
            return self.stopping_rule.looks[-1]
        if self.race and self.race.margin:  # equal rates of a half take about 10 / margin² runs
            return min(self.runs, int(15 / self.race.margin**2))
        return self.runs

    @cached_property
    def as_json(self) -> dict[str, Any]:
        """All that decides the bank."""
        return {key: value for key, value in asdict(self).items() if key != "seconds_per_run"}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        experiment, rule = Experiment(**stored["experiment"]), stored["stopping_rule"]
        rule = rule and (StoppingRule if "half_width" in rule else RaceRule)(**rule)
        return cls(**{**stored, "experiment": experiment, "stopping_rule": rule})


def in_step(banks: Iterable[PlannedBank]) -> list[list[PlannedBank]]:
    """The banks that one rule decides together: the cells of a race, and any other by itself."""
    return [list(group) for _, group in groupby(banks, lambda bank: bank.race or bank.name)]


def banks_of(
    name: str, entry: Mapping[str, Any], seed: int, scale: float, folders: Sequence[Path]
) -> list[PlannedBank]:
    """The one bank of a study's entry, or that of each cell of its grid, race by race.

    The user's modules and files are looked for in `folders`.
    """
    fixed, grid = entry.get("settings", {}), entry.get("grid", {})
    if both := [setting for setting in grid if setting in fixed]:
        raise ValueError(f"{both[0]} is under both settings and grid: keep one")
    runs, rule = _runs_and_rule(entry, scale)
    banks = []
    for bank, levels in cells(name, grid, of_problem="problem" in entry).items():
        experiment = _experiment(entry, fixed | levels, name=bank, seed=seed, folders=folders)
        if entry.get("shared_seeds"):
            stream = _name_apart_from("shared_seeds", entry["shared_seeds"], name, entry, levels)
            experiment = replace(experiment, shared_seeds=stream)
        cell = {"grid": name, "levels": levels} if grid else None
        banks.append(PlannedBank(bank, experiment, runs, rule, cell, entry.get("seconds_per_run")))
    return _in_races(banks, name, entry) if entry.get("until", {}).get("decided") else banks


def _in_races(banks: list[PlannedBank], name: str, entry: Mapping[str, Any]) -> list[PlannedBank]:
    until, races, raced = entry["until"], defaultdict(list), []
    for bank in banks:
        levels = bank.cell["levels"] if bank.cell else {}
        races[_name_apart_from("decided", until["decided"], name, entry, levels)].append(bank)
    limits = banks[0].runs if "runs" in entry else None, until.get("margin")
    for race, rivals in races.items():
        experiments = [bank.experiment for bank in rivals]
        rule = RaceRule.among(experiments, race, *limits, until.get("alpha", 0.05))
        raced += [replace(bank, stopping_rule=rule) for bank in rivals]
    return raced


def _name_apart_from(
    key: str, given: Any, name: str, entry: Mapping[str, Any], levels: Mapping[str, Any]
) -> str:
    """The name that cells have in common if they differ only in the settings given under `key`."""
    if not levels:
        raise ValueError(f"{key} applies to the cells of a grid: give one")
    settings = list(levels) if given is True else [given] if isinstance(given, str) else given
    if unknown := [setting for setting in settings if setting not in levels]:
        raise ValueError(f"{key}: {unknown[0]!r} is not among the grid's {', '.join(levels)}")
    others = {setting: [level] for setting, level in levels.items() if setting not in settings}
    return next(iter(cells(name, others, of_problem="problem" in entry)))


def _experiment(entry: Mapping[str, Any], settings: dict[str, Any], **given: Any) -> Experiment:
    def stated(*keys: str) -> dict[str, Any]:
        return {key: entry[key] for key in keys if key in entry}

    given |= stated("history", "programs", "success", "exit_codes", "timeout")
    code = stated("version", "inputs", "repeatable", "harmless")
    if "function" in entry:
        return Experiment.of_function(entry["function"], settings, **given, **code)
    if "command" in entry:
        return Experiment.of_command(entry["command"], settings, **given, **code)
    # Where a grid sets a built-in operator against the user's, the options are the latter's alone.
    for hook in HOOKS:
        if ":" in str(entry.get("grid", {}).get(hook)) and ":" not in str(settings[hook]):
            settings = {key: v for key, v in settings.items() if not key.startswith(f"{hook}.")}
            code = code if any(":" in str(settings.get(other)) for other in HOOKS) else {}
    return Experiment.of_problem(entry["problem"], settings, **given, **code)


def _runs_and_rule(entry: Mapping[str, Any], scale: float) -> tuple[int, StoppingRule | None]:
    until = entry.get("until", {})
    if "until" in entry and ("half_width" in until) == bool(until.get("decided")):
        raise ValueError("until takes either half_width or decided")
    for option, needed in {"at_least": "half_width", "margin": "decided"}.items():
        if option in until and not until.get(needed):
            raise ValueError(f"until.{option} goes with {needed}")
    if "half_width" not in until:
        return scaled(entry["runs"], scale) if "runs" in entry else MAX_RUNS, None
    at_least = scaled(until["at_least"], scale) if "at_least" in until else None
    rule = partial(
        StoppingRule, until["half_width"], alpha=until.get("alpha", 0.05), at_least=at_least
    )
    # Without `runs`, as many as the half-width can take.
    runs = scaled(entry["runs"], scale) if "runs" in entry else rule(10**15).looks[-1]
    return runs, rule(runs)


def scaled(runs: int, scale: float) -> int:
    return max(1, round(runs * scale))
