"""From files or a DataFrame to the table of runs: read, group, judge, check and count."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from success_rates.logs import checks, remarks
from success_rates.logs.checks import Runs
from success_rates.logs.files import quoted
from success_rates.logs.grouping import Key, assign_groups, tidy
from success_rates.logs.judging import Verdicts, criterion, judge, within
from success_rates.logs.log import Log
from success_rates.logs.options import ReadOptions
from success_rates.logs.run_table import RunTable
from success_rates.logs.sheet import plain
from success_rates.logs.sources import read_files, read_frame


def read_runs(
    source: pd.DataFrame | str | Path | Iterable[str | Path], options: ReadOptions
) -> RunTable:
    """Read and judge the runs. Whatever would lose or misjudge one raises a ValueError."""
    notes: list[str] = []
    warnings: list[str] = []
    if isinstance(source, pd.DataFrame):
        logs = [read_frame(source, options)]
    else:
        paths = [source] if isinstance(source, str | Path) else source
        logs = read_files(map(Path, paths), options, notes, warnings)
    maximize = _direction(logs, options)
    by, keys, groups = assign_groups(logs, options)
    names = [" / ".join(key) for key in keys]
    members: list[list[Log]] = [[] for _ in keys]
    counted = np.zeros((2, len(keys)), int)  # successes and runs in tables of counts
    for log, own in zip(logs, groups, strict=True):
        for group in pd.unique(own):
            members[group].append(log)
        if log.counts is not None:
            if options.budget is not None or options.paired:
                raise ValueError(f"{log.origin.name} has counts: --budget and --paired need runs")
            counted += [np.bincount(own, column, len(keys)).astype(int) for column in log.counts]
    judged = [log for log in logs if log.steps is not None]
    runs = Runs(
        judged, _joined([g for log, g in zip(logs, groups, strict=True) if log.steps], "i4")
    )
    sizes = counted[1] + np.bincount(runs.group, minlength=len(keys))

    targets: tuple[float | None, ...] = options.all_targets or (None,)
    hardest = (max if maximize else min)(options.all_targets, default=None)
    if judged:
        _check(runs, hardest, maximize, options)
    verdicts = {target: _verdicts(runs, target, maximize, options.budget) for target in targets}
    pairs = _pairs(runs, options.paired)
    tables = []
    for target in targets:
        table = _group_table(runs, verdicts[target], members, options.budget)
        table["successes"] += counted[0]
        table["criterion"] = [
            ", or ".join(
                dict.fromkeys(criterion(log, target, maximize, options.budget) for log in own)
            )
            for own in members
        ]
        own_keys: list[Key] = (
            [(*key, f"{target:.15g}") for key in keys] if options.targets else keys
        )
        table = table.assign(
            name=list(map(" / ".join, own_keys)), key=pd.Series(own_keys), runs=sizes
        )
        tables.append(table.assign(target=np.nan if target is None else float(target)))

    by_name = dict(zip(names, sizes.tolist(), strict=True))
    warnings += remarks.gathered([remark for log in logs for remark in log.origin.warnings])
    warnings += remarks.about_nan(runs, verdicts[hardest], names)
    warnings += remarks.about_groups(dict(zip(names, members, strict=True)), by_name, options)
    warnings += [] if hardest is None else remarks.about_direction(logs, hardest, maximize)
    notes += remarks.gathered([remark for log in logs for remark in log.origin.notes])
    settings = {plain(name) for log in logs for name in log.settings}
    return RunTable(
        by=(*(by or ("group",)), "target") if options.targets else by,
        groups=pd.concat(tables).sort_index(kind="stable").reset_index(drop=True),
        runs=_run_table(runs, list(verdicts.values()), pairs),
        steps=_step_table(runs, members, options.budget),
        maximize=maximize,
        targets=tuple(map(float, options.targets)),
        settings=tuple(name for name in by if plain(name) in settings),
        files=[log.origin.path for log in logs if log.origin.path],
        origins=[f"{log.origin.name}, {log.origin.unit}" for log in judged],
        notes=notes + remarks.closing_notes(logs, by_name),
        warnings=warnings,
    )


def _direction(logs: list[Log], options: ReadOptions) -> bool:
    stated = {log.maximize: log.origin.name for log in logs if log.maximize is not None}
    if len(stated) > 1:
        raise ValueError(
            f"{stated[True]} is maximized and {stated[False]} is minimized, so no one target "
            "fits both: summarize them apart"
        )
    if options.maximize and False in stated:
        raise ValueError(f"{stated[False]} is a log of minimization: drop --maximize")
    return options.maximize or True in stated


def _verdicts(runs: Runs, target: float | None, maximize: bool, budget: float | None) -> Verdicts:
    own = [judge(log.steps, target, maximize, budget) for log in runs.logs if log.steps]
    types = (bool, float, float, float, bool)
    return Verdicts(*(_joined([v[n] for v in own], kind) for n, kind in enumerate(types)))


def _check(runs: Runs, hardest: float | None, maximize: bool, options: ReadOptions) -> None:
    checks.refuse_repeated_runs(runs, options)
    if options.folder_per_run:
        checks.refuse_crowded_folders(runs)
    unsolved = ~_verdicts(runs, hardest, maximize, None).success
    checks.check_lengths(runs, unsolved, options)
    if options.budget is not None:
        easiest = (min if maximize else max)(options.all_targets, default=None)
        checks.check_budget(
            runs, unsolved, _verdicts(runs, easiest, maximize, None).success, options
        )
    for log in runs.logs:
        for target in options.all_targets:
            remarks.warn_of_rounding(log, target, maximize)


def _pairs(runs: Runs, column: str | None) -> Any:
    if column is None:
        return pd.Categorical.from_codes(
            np.full(runs.group.size, -1, np.int8), pd.Index([], dtype="str")
        )
    numbers: dict[str, int] = {}
    parts = []
    for log in runs.logs:
        codes, levels = log.runs.levels(place := log.runs.locate(column))
        if isinstance(place, Path):  # a run's own file or folder has the name of its partners'
            file = log.origin.places["file"]
            levels = [(file if place == file else file.parent).name]
        parts.append(np.array([numbers.setdefault(tidy(v), len(numbers)) for v in levels])[codes])
    codes = _joined(parts, int)
    if repeat := checks.first_repeat([codes, runs.group], np.ones(codes.size, bool)):
        first, second = (log.origin.at(log.runs.lines[run]) for log, run in map(runs.find, repeat))
        raise ValueError(
            f"{second}: {quoted(list(numbers)[codes[repeat[0]]])} is repeated from {first}, and "
            f"--paired {column} needs each value once in each group"
        )
    return pd.Categorical.from_codes(codes, pd.Index(list(numbers), dtype="str"))


def _group_table(
    runs: Runs, verdicts: Verdicts, members: list[list[Log]], budget: float | None
) -> pd.DataFrame:
    size, success = len(members), verdicts.success
    populations: list[set[Any]] = [{log.population for log in logs} for logs in members]
    table = pd.DataFrame(
        {
            "successes": np.bincount(runs.group[success], minlength=size),
            "nan_runs": np.bincount(runs.group[verdicts.has_nan], minlength=size),
            "population": pd.Series(
                [min(p) if len(p) == 1 else None for p in populations], dtype="Int64"
            ),
            "mixed_populations": [len(found - {None}) > 1 for found in populations],
        }
    )
    for unit, column in (("generations", "last_generation"), ("evaluations", "last_evaluations")):
        is_timed = [
            all(getattr(log.steps, unit, None) is not None for log in logs) for logs in members
        ]
        last = np.full(size, np.nan)
        if any(is_timed):
            solved = (
                verdicts.success_generation
                if unit == "generations"
                else verdicts.success_evaluations
            )
            ends = _joined([_horizon(log, unit, budget) for log in runs.logs], float)
            np.fmax.at(last, runs.group, np.fmax(solved, ends))
            last[runs.group[success & np.isnan(solved)]] = np.nan
            _warn_of_untimed(
                runs, success & np.isnan(solved) & np.array(is_timed)[runs.group], unit
            )
        table[column] = pd.array(np.where(is_timed, np.ceil(last), np.nan), "Int64")
    return table


def _horizon(log: Log, unit: str, budget: float | None) -> Any:
    """How far each run was followed, in "generations" or "evaluations"."""
    steps = log.steps
    if steps is None or (times := getattr(steps, unit)) is None:
        return np.full(len(log.runs), np.nan)
    if budget is not None and times is steps.time:
        return np.full(len(log.runs), budget // 1)
    if unit == "generations" and not log.shows_progress:
        # What a failed run's cell holds is anyone's guess, so the curve ends at the last success.
        solved = within(steps, budget) & (True if steps.labels is None else steps.labels)
        return np.full(len(log.runs), np.nanmax(times[solved], initial=0))
    ends = np.fmax.reduceat(np.where(within(steps, budget), times, 0), steps.starts)
    allowed = log.last_generation if unit == "generations" else 0
    if budget is not None and log.population:
        allowed = min(allowed, budget // log.population - 1)
    return np.fmax(ends, allowed)


def _warn_of_untimed(runs: Runs, untimed: Any, unit: str) -> None:
    if untimed.any():
        log, run = runs.find(untimed.argmax())
        if log.steps and not log.definition and not np.isnan(getattr(log.steps, unit)).all():
            problem = f"a successful run has no {unit.replace('generations', 'generation')}"
            log.origin.warn(log.runs.lines[run], f"{problem}, so its group has no curves over them")


def _run_table(runs: Runs, verdicts: list[Verdicts], pairs: pd.Categorical) -> pd.DataFrame:
    shared = {
        "pair": pairs,
        "origin": runs.of_logs(list(range(len(runs.logs))), np.int32),
        "line": _joined([log.runs.lines for log in runs.logs], np.int32),
    }
    tables = [
        pd.DataFrame(
            {"group": runs.group * len(verdicts) + place, **own._asdict(), **shared}, copy=False
        )
        for place, own in enumerate(verdicts)
    ]
    table = pd.concat(tables, ignore_index=True) if len(tables) > 1 else tables[0]
    del table["has_nan"]
    return table


def _step_table(runs: Runs, members: list[list[Log]], budget: float | None) -> pd.DataFrame | None:
    is_logged = np.array([all(log.history for log in logs) for logs in members])[runs.group]
    columns: dict[str, list[Any]] = {"run": [], "generation": [], "evaluations": [], "fitness": []}
    for log, stop in zip(runs.logs, runs.sizes.cumsum(), strict=True):
        if (history := log.history) is not None:
            run = np.repeat(np.arange(stop - len(log.runs), stop, dtype=np.int32), history.lengths)
            kept = is_logged[run] & within(history, budget)
            values = (run, history.generations, history.evaluations, history.fitness)
            for parts, column in zip(columns.values(), values, strict=True):
                known = np.broadcast_to(np.nan, run.size) if column is None else column
                parts.append(known if kept.all() else known[kept])
    if not any(part.size for part in columns["run"]):
        return None
    return pd.DataFrame(
        {name: _joined(parts, parts[0].dtype) for name, parts in columns.items()}, copy=False
    )


def _joined(parts: list[Any], dtype: Any) -> Any:
    """One array of the parts, without a copy if there is only one."""
    return np.asarray(parts[0] if len(parts) == 1 else np.concatenate(parts or [[]]), dtype)
