"""From files, banks or a DataFrame to the table of runs: parse, group, judge, check and count."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from success_rates.banks.format import Bank
from success_rates.logs import checks, doubts, tabulating
from success_rates.logs.files import Found, read_sources
from success_rates.logs.formats.by_content import read_frame
from success_rates.logs.grouping import group_runs
from success_rates.logs.judging import Rule, judge
from success_rates.logs.options import SummaryOptions
from success_rates.logs.run_table import RunTable
from success_rates.logs.schema import Log, Study
from success_rates.tables.sheet import plain

Source = str | Path | Bank


def read_runs(
    source: pd.DataFrame | Source | Iterable[Source], options: SummaryOptions
) -> RunTable:
    """Read and judge the runs. Whatever would lose or misjudge one raises a ValueError."""
    if isinstance(source, pd.DataFrame):
        logs, notes, warnings = Found(read_frame(source, options), [], [])
    else:
        given = [source] if isinstance(source, Source) else source
        sources = [own if isinstance(own, Bank) else Path(own) for own in given]
        logs, notes, warnings = read_sources(sources, options)
    checks.check_options_apply(logs, options)
    maximize, targets = _direction(logs, options), options.all_targets or [None]
    rules = [Rule(target, maximize, options.budget, logs[0].unit) for target in targets]
    strictest = (max if maximize else min)(rules, key=lambda rule: rule.target or 0)

    study = group_runs(logs, options)
    checks.check_repeats(study, options)
    if options.expect is not None:
        checks.check_expected(study, options.expect)
    verdicts = {rule: judge(study, rule) for rule in rules}
    checks.check_complete(study, verdicts, options.allow_uneven)

    groups = tabulating.group_table(study, verdicts, bool(options.targets))
    overall = [*doubts.about_verdicts(study, verdicts[strictest], strictest)]
    overall += doubts.about_groups(study, options)
    for log in logs:
        for rule in rules if log.rounding and options.all_targets else ():
            doubts.warn_of_rounding(log, rule)
        for assumption in log.assumptions if options.expect is None else ():
            log.origin.warn(None, f"{assumption}. If it is right, confirm it with --expect N")
    warnings += doubts.gathered(remark for log in logs for remark in log.origin.warnings)
    notes += doubts.gathered(remark for log in logs for remark in log.origin.notes)
    settings = {plain(name) for log in logs if log.bank for name in log.bank.settings}
    runs = tabulating.run_table(study, verdicts)
    task_column = _task_column(logs, study, options)
    measures = {
        name: np.tile(
            np.concatenate([o.runs.numbers(o.runs.require(name)) for o in logs]), len(rules)
        )
        for name in options.measure
    }
    return RunTable(
        by=(*(study.by or ("group",)), "target") if options.targets else study.by,
        within=tuple(options.within) or (study.by[:-1] if options.matrix else ()),
        groups=groups.assign(timed_out=0),
        runs=runs,
        steps=tabulating.step_table(study, strictest),
        tasks=_tasks(logs, runs, task_column) if task_column else None,
        task_column=task_column,
        measures=pd.DataFrame(measures, runs.index),
        sizes=None,
        cost_unit="evaluations",
        maximize=maximize,
        targets=tuple(options.targets),
        settings=tuple(name for name in study.by if plain(name) in settings),
        files=list(dict.fromkeys(log.origin.path for log in logs if log.origin.path)),
        origins=[f"{log.origin.name}, {log.origin.unit}" for log in logs],
        notes=[*notes, *doubts.closing_notes(study)],
        warnings=warnings + overall,
    )


def _direction(logs: list[Log], options: SummaryOptions) -> bool:
    stated = {log.maximize: log.origin.name for log in logs if log.maximize is not None}
    if len(stated) > 1:
        raise ValueError(
            f"{stated[True]} is maximized and {stated[False]} is minimized, so no one target "
            "fits both: summarize them apart"
        )
    if options.maximize and False in stated:
        raise ValueError(f"{stated[False]} is a log of minimization: drop --maximize")
    return options.maximize or True in stated


def _task_column(logs: list[Log], study: Study, options: SummaryOptions) -> str | None:
    if options.tasks or study.runs.empty or logs[0].bank or logs[0].by:
        return options.tasks
    names = ("task", "task_id", "instance", "instance_id")
    by = set(map(plain, study.by))
    return next((n for n in names if n not in by and logs[0].runs.find(n) is not None), None)


def _tasks(logs: list[Log], runs: pd.DataFrame, name: str) -> pd.DataFrame:
    tasks = np.concatenate([log.runs.text(log.runs.locate(name)).to_numpy() for log in logs])
    trials = runs.assign(task=np.resize(tasks, len(runs))).groupby(["group", "task"], sort=False)
    return trials["success"].agg(successes="sum", runs="size").reset_index()
