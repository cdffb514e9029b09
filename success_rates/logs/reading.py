"""From files, banks or a DataFrame to the table of runs: parse, join, check, judge and count."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from success_rates.banks.format import Bank
from success_rates.logs import checks, tabulating
from success_rates.logs.formats.parsing import parse_frame, parse_sources
from success_rates.logs.judging import Rule, judge
from success_rates.logs.log import UNITS, Log
from success_rates.logs.options import SummaryOptions
from success_rates.logs.run_table import RunTable
from success_rates.logs.study import Study, join
from success_rates.tables.sheet import plain
from success_rates.tables.text import quoted
from success_rates.wording import count, some

Source = str | Path | Bank


def read_runs(
    source: pd.DataFrame | Source | Iterable[Source], options: SummaryOptions
) -> RunTable:
    """Read and judge the runs. Whatever would lose or misjudge one raises a ValueError."""
    if isinstance(source, pd.DataFrame):
        logs = parse_frame(source, options)
    else:
        logs = parse_sources([source] if isinstance(source, Source) else list(source), options)
    rules = _rules(logs, options)
    strictest = (max if rules[0].maximize else min)(rules, key=lambda rule: rule.target or 0)
    study = join(logs, options)
    checks.check_repeats(study, options)
    checks.check_groups(study, options)
    checks.check_direction(study, strictest)
    verdicts = {rule: judge(study, rule) for rule in rules}
    success = verdicts[strictest]["success"].to_numpy()
    checks.check_complete(study, strictest, success, options.allow_uneven)
    _warn_of_nan(study, verdicts[strictest]["has_nan"].to_numpy())
    for rule in rules if options.all_targets else ():
        _warn_of_lost_digits(study, rule, verdicts[rule]["best_fitness"].to_numpy())

    groups = tabulating.group_table(study, verdicts, bool(options.targets))
    runs = tabulating.run_table(study, verdicts)
    settings = {plain(name) for log in logs for name in log.declared.settings}
    return RunTable(
        by=(*(study.by or ("group",)), "target") if options.targets else study.by,
        within=tuple(options.within) or (study.by[:-1] if options.matrix else ()),
        groups=groups,
        runs=runs,
        steps=tabulating.step_table(study, "history", ["run", *UNITS, "fitness"], strictest),
        tasks=tabulating.task_table(study, runs) if study.task_column else None,
        task_column=study.task_column,
        measures=tabulating.measure_table(study, tuple(options.measure), len(rules)),
        sizes=tabulating.step_table(study, "sizes", ["run", "generation", "size"], strictest),
        cost_unit=logs[0].declared.cost_unit,
        maximize=strictest.maximize,
        targets=tuple(options.targets),
        settings=tuple(name for name in study.by if plain(name) in settings),
        files=list(dict.fromkeys(log.origin.path for log in logs if log.origin.path)),
        origins=[f"{log.origin.name}, {log.origin.unit}" for log in logs],
        notes=[*_gathered(n for log in logs for n in log.origin.notes), *_what_was_read(study)],
        warnings=_gathered(warning for log in logs for warning in log.origin.warnings),
    )


def _rules(logs: list[Log], options: SummaryOptions) -> list[Rule]:
    """A rule for each target, in the direction and the unit of time that all logs agree on."""

    def agreed(what: str, fact: Callable[[Log], Any]) -> Any:
        found = {fact(log): log.origin.name for log in logs if fact(log) is not None}
        if len(found) > 1:
            first, second, *_ = found.values()
            raise ValueError(f"{first} and {second} differ in {what}: summarize them apart")
        return next(iter(found), None)

    for log in logs:
        name = log.origin.name
        if log.has_counts and (options.budget is not None or options.paired or options.measure):
            raise ValueError(f"{name} has only counts; --budget, --paired and --measure need runs")
        if options.evaluations and not ("evaluations" in log.steps or log.declared.bank):
            raise ValueError(f"{name} has no evaluations: drop --evaluations")
        if options.budget is not None and not log.clocks:
            advice = "name their column with --evaluations or --generation"
            raise ValueError(f"{name} has no times, so --budget cannot apply: {advice}")
        if options.maximize and log.declared.maximize is False:
            raise ValueError(f"{name} is a log of minimization: drop --maximize")
    agreed("what their time counts", lambda log: log.declared.cost_unit)
    maximize = agreed("which way is better", lambda log: log.declared.maximize) or options.maximize
    unit = None
    if options.budget is not None:
        unit = agreed("the unit of --budget", lambda log: log.clocks[-1])
    return [
        Rule(target, maximize, options.budget, unit) for target in options.all_targets or [None]
    ]


def _warn_of_nan(study: Study, has_nan: Any) -> None:
    for group, runs in study.runs[has_nan].groupby("group"):
        steps = study.steps[study.steps["run"] == runs.index[0]]
        study.log_of(runs.index[0]).origin.warn(
            steps["line"][np.isnan(steps["fitness"])].iloc[0],
            f"the fitness is NaN or missing; {quoted(study.groups['name'][group])} has "
            f"{count(len(runs), 'such run')}, counted as failed",
        )


def _warn_of_lost_digits(study: Study, rule: Rule, best: Any) -> None:
    """Warn where the digits that a log dropped could put a run's best on either side."""
    digits = study.declared(lambda declared: declared.digits or 0)
    for run in digits.nonzero()[0]:
        if not 0 < abs(best[run]) < np.inf:
            continue
        last_digit = 10.0 ** (np.floor(np.log10(abs(best[run]))) - digits[run] + 1)
        if rule.is_met_by(best[run] + np.array([-0.5, 0.5]) * last_digit).sum() == 1:
            values = study.steps["fitness"][study.steps["run"] == run].dropna()
            if last_digit > 1 or (values % 1).any():  # counts lose no digits
                problem = f"the log keeps {digits[run]} digits, and the lost ones decide"
                study.log_of(run).origin.warn(None, f"{problem} whether {best[run]:g} succeeds")


def _gathered(remarks: Iterable[tuple[str, str]]) -> list[str]:
    """Each remark once, with the first place that it is about."""
    places = defaultdict(list)
    for place, text in dict.fromkeys(remarks):
        places[text].append(place)
    return [
        f"{first}{f' (and {len(more):,} more)' if more else ''}: {text}"
        for text, (first, *more) in places.items()
    ]


def _what_was_read(study: Study) -> Iterator[str]:
    for form in dict.fromkeys(log.declared.form for log in study.logs):
        logs = [log for log in study.logs if log.declared.form == form]
        names = {log.origin.name for log in logs}
        source = count(len(names), "file") if logs[0].origin.path else some(sorted(names), 3)
        yield f"read {count(sum(log.size for log in logs), 'run')} from {source}, as {form}"
    sizes = study.groups.set_index("name")["runs"]
    if sizes.nunique() > 1:
        # Rare sizes come first, since a group that lost a run has one.
        sizes = sizes.sort_values(key=lambda runs: runs.map(runs.value_counts()), kind="stable")
        listed = [f"{size:,} in {quoted(str(name))}" for name, size in sizes.items()]
        yield f"the runs are {some(listed, 30)}"
    elif len(sizes) > 1:
        yield f"each of the {len(sizes):,} groups has {count(sizes.iloc[0], 'run')}"
