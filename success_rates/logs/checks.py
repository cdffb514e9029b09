"""What shows only when runs are seen together: too many or too few, repeated, or incomplete."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from success_rates.banks.changes import check_one_version
from success_rates.logs.files import CHOOSE
from success_rates.logs.judging import Rule, judge
from success_rates.logs.log import ALLOW, Declared, differences
from success_rates.logs.options import SummaryOptions
from success_rates.logs.study import Study
from success_rates.tables.sheet import numbered, plain
from success_rates.tables.text import quoted
from success_rates.wording import count, listing, some

TELLING_VALUES = 6  # a history with fewer different values may come twice by chance
_LATE_START = (
    "Its log may lack its beginning",
    "add --rows runs if each row is a run, or --allow-uneven if the log is meant to start there",
)
_GAPS = ("It may have succeeded in one that is missing", f"repeat it, {ALLOW}")
_BEFORE_BUDGET = ("It might still have succeeded", f"lower --budget, {ALLOW}")


def check_groups(study: Study, options: SummaryOptions) -> None:
    groups = study.groups
    for name, logs in zip(groups["name"], groups["logs"], strict=True):
        if len(forms := {log.declared.form: log.origin.name for log in logs}) > 1:
            raise ValueError(
                f"{quoted(name)} mixes {listing(f'{f} ({file})' for f, file in forms.items())}, so "
                f"a run may count twice: say which it is with --rows, or {CHOOSE}"
            )
    # Each task of a group may have its own settings.
    pooled = study.runs[["group", "task", "origin"]]
    if any(log.declared.definition for log in study.logs):
        for _, origins in pooled.groupby(["group", "task"], dropna=False)["origin"]:
            first, *others = (study.logs[origin] for origin in origins.unique())
            for other in others:
                if keys := differences([first.declared.definition, other.declared.definition]):
                    column = keys[0].removeprefix("setting ")
                    raise ValueError(
                        f"{first.origin.name} and {other.origin.name} would be one group, but "
                        f"differ in {listing(keys)}: add --by {column}, or --tasks {column}"
                    )
            banks = [log.declared.bank for log in (first, *others) if log.declared.bank]
            check_one_version(banks)
    if len(groups) == len(study.runs) > 1 and not (options.by or study.logs[0].declared.by):
        raise ValueError(
            "every group has a single run. If each run has a folder, add --folder-per-run; a "
            "wildcard that numbers the runs is called {run}; if the groups are right, give --by"
        )
    if options.expect is not None and len(wrong := groups[groups["runs"] != options.expect]):
        found = [
            f"{quoted(name)} has {runs:,}" for name, runs in wrong[["name", "runs"]].to_numpy()
        ]
        raise ValueError(
            f"--expect asks for {count(options.expect, 'run')} in each group, but {some(found)}. "
            f"They were read as {wrong['logs'].iloc[0][0].declared.form}"
        )


def check_repeats(study: Study, options: SummaryOptions) -> None:
    runs, origins = study.runs, study.runs["origin"].to_numpy()
    is_named = np.array([bool(log.ids) for log in study.logs])[origins]
    is_named &= "row" not in map(plain, options.run_id)
    if pair := _first_repeat(study, pa.chunked_array(pa.array(runs["name"])), is_named):
        advice = (
            "If one row is a copy, delete it. "
            "If the rows are different runs, name what tells them apart with --by or --run-id "
            "(--run-id row if nothing does, --rows runs if all have one name); if they are "
            "different measures, choose one with --where COL=VALUE; if they are steps of one run, "
            "give their time to --generation or --evaluations, or add --rows steps"
        )
        earlier = f"{study.log_of(pair[0]).origin.unit} {runs['line'][pair[0]]}"
        if origins[pair[0]] != origins[pair[1]]:
            earlier = study.at(pair[0])
            advice = "If each file numbers its own runs, give --run-id both `file` and that column"
        problem = f"run {quoted(runs['name'][pair[0]])} is repeated from {earlier}"
        raise ValueError(f"{study.at(pair[1])}: {problem}. {advice}")
    if options.paired and (pair := _first_repeat(study, runs["pair"].cat.codes.to_numpy())):
        raise ValueError(
            f"{study.at(pair[1])}: {quoted(runs['pair'][pair[0]])} is repeated from "
            f"{study.at(pair[0])}, and --paired {options.paired} needs each value once in each "
            "group; for banks, use --paired run"
        )
    # A run has its folder to itself, or else its file's name up to the ending.
    paths = [log.origin.path for log in study.logs]
    homes = [p and (p.parent if options.folder_per_run else _without_ending(p)) for p in paths]
    is_alone = [
        bool(log.origin.path) and (options.folder_per_run or log.size == 1) for log in study.logs
    ]
    is_alone = np.array(is_alone)[origins] & study.declared(lambda declared: not declared.by)
    if pair := _first_repeat(study, pd.factorize(np.array(homes, str))[0][origins], is_alone):
        place = "folder" if options.folder_per_run else "name"
        raise ValueError(f"{listing(map(study.at, pair))} are two runs with one {place}: {CHOOSE}")
    if study.has("fitness") and len(study.steps) >= len(runs) + TELLING_VALUES:
        _check_copies(study, bool(options.run_id))


def _without_ending(path: Any) -> Any:
    return path.with_name(path.name.removesuffix(".gz")).with_suffix("")


def _check_copies(study: Study, are_told_apart: bool) -> None:
    """Refuse runs of one group with the same history, unless chance could have made them so."""
    fitness, run = study.steps["fitness"].to_numpy(), study.steps["run"].to_numpy()
    digests = pd.util.hash_array(fitness)
    for unit in filter(study.has, ("generation", "evaluations")):
        digests *= pd.util.hash_array(study.steps[unit].to_numpy(float)) | np.uint64(1)
    runs = study.runs[["group", "task"]].assign(digest=study.per_run(np.add, digests))
    is_long = np.bincount(run) >= TELLING_VALUES
    runs = runs[is_long & study.declared(lambda declared: declared.bank is None)]
    for key, twins in runs[runs.duplicated(keep=False)].groupby(list(runs), dropna=False):
        values = np.unique(fitness[study.starts[twins.index[0]] :][: (run == twins.index[0]).sum()])
        is_other = (study.runs["group"] == key[0]).to_numpy() & ~study.runs.index.isin(twins.index)
        # Whole numbers, which other runs have too, agree by chance in a large enough group.
        is_unlikely = values.size >= TELLING_VALUES + np.log2(is_other.sum() + 1)
        is_unheard_of = np.setdiff1d(values, fitness[is_other[run]]).size >= TELLING_VALUES
        if is_unheard_of or (is_unlikely and not are_told_apart):
            advice = "" if is_unheard_of else ", or give --run-id if they are different runs"
            raise ValueError(
                f"{listing(map(study.at, twins.index[:2]))} start runs with the same history, so "
                f"one is a copy or they shared a seed: leave one out{advice}"
            )


def _first_repeat(study: Study, values: Any, among: Any = True) -> tuple[int, int] | None:
    """The first two runs of one group and task that have the same value."""
    if not np.any(among):
        return None
    tasks = [study.runs["task"].cat.codes.to_numpy()] if study.task_column else []
    codes = pd.Series(numbered([study.runs["group"].to_numpy(), *tasks, values], len(study.runs)))
    codes = codes if np.all(among) else codes[among]
    if (np.diff(codes) > 0).all() or codes.is_unique:  # the first is far quicker
        return None
    later = codes.index[codes.duplicated()][0]
    return int(codes.index[codes == codes[later]][0]), int(later)


def check_direction(study: Study, rule: Rule) -> None:
    """Refuse runs that mostly start beyond the target, and from there only get worse."""
    if rule.target is None or len(study.steps) == len(study.runs):
        return
    fitness = study.steps["fitness"].to_numpy()
    first, last = fitness[study.starts], fitness[np.append(study.starts[1:], 0) - 1]
    best = study.per_run(np.fmax if rule.maximize else np.fmin, fitness)
    is_backward = (rule.is_met_by(first) & (best == first))[(last != first) & ~np.isnan(last)]
    if is_backward.sum() * 2 > is_backward.size:
        advice = f"check the target, and whether to {'drop' if rule.maximize else 'add'} --maximize"
        raise ValueError(f"most runs meet the target at their start and then get worse: {advice}")


def check_complete(study: Study, rule: Rule, success: Any, is_allowed: bool) -> None:
    """Refuse runs that failed by the strictest rule, where their logs cannot be sure of that."""
    steps, group = study.steps, study.runs["group"].to_numpy()

    def report(runs: Any, fault: str, *values: Any, why: Callable[[Declared], Any]) -> None:
        """Tell of each group's first such run, with its `values` put into `fault`."""
        for _, members in pd.Series(runs.nonzero()[0]).groupby(group[runs]):
            log = study.log_of(run := members.iloc[0])
            cause, remedy = why(log.declared)
            others = f" ({len(members):,} such runs in its group)" if len(members) > 1 else ""
            problem = f"the run that ends here {fault.format(*(v[run] for v in values))}{others}"
            line = study.per_run(np.fmax, steps["line"])[run]
            log.origin.incomplete(line, f"{problem}. {cause}", remedy, is_allowed)

    is_checked = study.declared(lambda declared: bool(declared.has_progress and declared.early_end))
    if is_checked.any():
        first, last, spent = (
            np.where(is_checked, study.per_run(end, steps[unit]), np.nan)
            for end, unit in (
                (np.fmin, "generation"),
                (np.fmax, "generation"),
                (np.fmax, "evaluations"),
            )
        )
        earliest = study.per_group(np.fmin, first)[group]
        fault = "starts at generation {:.0f}, where others start at {:.0f}"
        report(first > earliest, fault, first, earliest, why=lambda _: _LATE_START)
        failed = ~success & (rule.budget is None)
        for unit, ends in (
            ("generation", last),
            ("evaluation", np.where(np.isnan(last), spent, np.nan)),
        ):
            latest = study.per_group(np.fmax, ends)[group]
            fault = f"stops at {unit} {{:,.0f}} without success, where others reach {{:,.0f}}"
            report(failed & (ends < latest), fault, ends, latest, why=lambda d: d.early_end)
        # A gap can hide a success only where a run can lose its best, as a whole log then shows.
        logged, span = np.bincount(steps["run"]), last - first + 1
        if (has_gaps := ~success & (logged < span)).any():
            gain = steps["fitness"].groupby(steps["run"]).diff() * (1 if rule.maximize else -1)
            loses = study.per_run(np.logical_or, (gain < 0) & steps.duplicated("run", keep="last"))
            has_gaps &= study.per_group(np.fmax, loses & (logged == span))[group] > 0
            fault = "has {:.0f} generations logged, of {:.0f}"
            report(has_gaps, fault, logged, span, why=lambda _: _GAPS)
    if rule.budget is not None:
        # A run that has met the target, however late, had a good reason to stop.
        solved = judge(study, rule._replace(budget=None))["success"].to_numpy()
        end = study.per_run(np.fmax, steps[rule.unit])
        if (untimed := solved & np.isnan(end)).any():
            problem = "this run's success has no time, so --budget cannot judge it"
            raise ValueError(f"{study.at(untimed.argmax())}: {problem}")
        # A failed run without a time lasted at least as long as any other took.
        end = np.where(np.isnan(end), study.per_group(np.fmax, end, 0)[group], end)
        is_whole = study.logs[0].declared.cost_unit == "evaluations"
        budget = rule.budget // 1 if is_whole else rule.budget
        is_short = ~solved & (np.fmax(end, study.per_run(np.fmax, steps["known_until"])) < budget)
        unit = str(rule.unit).removesuffix("s")
        fault = (
            f"stops at {unit} {{:,.15g}} without success, before the budget of {rule.budget:,.15g}"
        )
        report(is_short, fault, end, why=lambda _: _BEFORE_BUDGET)
    if study.has("is_doubtful"):
        is_doubtful = study.per_run(np.logical_or, steps["is_doubtful"] == 1)
        report(is_doubtful & ~success, "shows no success", why=lambda declared: declared.doubt)
