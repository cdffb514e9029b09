"""The DataFrames of a `RunTable`, from a study and the verdicts on its runs."""

from typing import Any

import numpy as np
import pandas as pd

from success_rates.logs.judging import Rule
from success_rates.logs.log import UNITS
from success_rates.logs.study import Study, joined_steps

Verdicts = dict[Rule, pd.DataFrame]


def group_table(study: Study, verdicts: Verdicts, name_targets: bool) -> pd.DataFrame:
    """A row for each group and rule, with a group's rules together."""
    groups, counts, tables = study.groups, study.counts, []
    declared = [[log.declared for log in logs] for logs in groups["logs"]]
    populations = [{d.population for d in of_group} for of_group in declared]
    counted = np.bincount(counts["group"], counts["successes"], len(groups)).astype(int)
    timed_out = study.per_run(np.logical_or, study.steps["timed_out"] == 1)

    def total(flags: Any) -> Any:
        return np.bincount(study.runs["group"][flags], None, len(groups))

    for rule, verdict in verdicts.items():
        keys = [(*key, f"{rule.target:.15g}") if name_targets else key for key in groups["key"]]
        columns = {
            "name": list(map(" / ".join, keys)),
            "key": keys,
            "successes": counted + total(verdict["success"]),
            "runs": groups["runs"],
            "nan_runs": total(verdict["has_nan"]),
            "timed_out": total(timed_out),
            "target": np.nan if rule.target is None else rule.target,
            "population": pd.array([min(p) if len(p) == 1 else None for p in populations], "Int64"),
            "mixed_populations": [len(found - {None}) > 1 for found in populations],
            "banks": [tuple(d.bank for d in of_group if d.bank) for of_group in declared],
        }
        for unit, plural in zip(UNITS, ("generations", "evaluations"), strict=True):
            columns[f"last_{unit}"], columns[f"budget_{plural}"] = _times(
                study, verdict, rule, unit
            )
        columns["criterion"] = [
            ", or ".join(dict.fromkeys(rule.in_words(d, last) for d in of_group))
            for of_group, last in zip(declared, columns["last_generation"], strict=True)
        ]
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)


def _times(study: Study, verdict: pd.DataFrame, rule: Rule, unit: str) -> tuple[Any, Any]:
    """How far each group's curve goes, and what its runs were allowed."""
    logs, group = study.groups["logs"], study.runs["group"].to_numpy()
    if not study.has(unit):
        return (pd.array([None] * len(logs), "Int64"),) * 2
    success, solved = verdict["success"].to_numpy(), verdict[f"success_{unit}"].to_numpy()
    has_progress = study.declared(lambda declared: declared.has_progress)
    ends = study.per_run(np.fmax, np.where(rule.in_time(study.steps), study.steps[unit], 0))
    stated = [{log.declared.budget.get(unit) for log in of_group} for of_group in logs]
    budget = np.array([min(found) if len(found) == 1 else None for found in stated], float)
    if unit == "generation":
        # What a failed run's cell holds is anyone's guess, so the curve ends at the last success.
        ends = np.where(has_progress, ends, 0)
    longest = study.per_group(np.fmax, ends)
    last = np.fmax(longest, study.per_group(np.fmax, solved))
    if rule.budget is None:
        last = np.fmax(last, budget) if unit == "generation" else last
        # The longest run shows the budget if it failed, or if several went on past a success.
        is_longest = (ends == longest[group]) & has_progress
        is_longest &= study.declared(lambda declared: not declared.bank)
        evidence = study.per_group(np.add, is_longest * np.where(success, solved < ends, 2), 0)
        budget = np.where(np.isnan(budget) & (evidence > 1), longest, budget)
    elif unit == rule.unit:
        last, budget = np.full((2, len(logs)), rule.budget)
    else:
        costs = np.array([of_group[0].declared.population for of_group in logs], float)
        last, budget = np.fmax(last, np.minimum(budget, rule.budget // costs - 1)), budget * np.nan
    is_timed = logs.map(lambda of_group: all(unit in log.clocks for log in of_group)).to_numpy()
    is_untimed = success & np.isnan(solved) & is_timed[group]
    if is_untimed.any():
        problem = f"a success has no time in {unit}, so its group has no curve over them"
        study.log_of(run := is_untimed.argmax()).origin.note(study.runs["line"][run], problem)
    last[~is_timed | np.isin(study.groups.index, group[is_untimed])] = np.nan
    if unit == "evaluations" and study.logs[0].declared.cost_unit == "seconds":
        return pd.array(last, "Float64"), pd.array(budget, "Float64")
    return pd.array(np.floor(last), "Int64"), pd.array(np.floor(budget), "Int64")


def run_table(study: Study, verdicts: Verdicts) -> pd.DataFrame:
    """All runs under the first rule, then all under the second, and so on."""
    files = pd.Categorical([log.origin.name for log in study.logs])
    runs = study.runs.assign(file=files[study.runs["origin"].to_numpy()])
    tables = [
        pd.concat([runs, verdict.drop(columns="has_nan")], axis=1).assign(
            group=runs["group"] * len(verdicts) + place
        )
        for place, verdict in enumerate(verdicts.values())
    ]
    return pd.concat(tables, ignore_index=True)


def task_table(study: Study, runs: pd.DataFrame) -> pd.DataFrame:
    trials = runs[["group", "task"]].assign(successes=runs["success"].astype(int), runs=1)
    tasks = pd.concat([trials, study.counts]).groupby(["group", "task"]).sum().reset_index()
    return tasks.astype({"task": "str", "successes": int, "runs": int})


def measure_table(study: Study, asked: tuple[str, ...], copies: int) -> pd.DataFrame:
    """A column for each measure that is asked for, or that all logs declare."""
    sheets = [log.runs for log in study.logs]
    declared = set.intersection(*(set(log.declared.measures) for log in study.logs))
    columns = {
        name: np.tile(np.concatenate([runs.numbers(runs.require(name)) for runs in sheets]), copies)
        for name in (*asked, *sorted(declared))
    }
    return pd.DataFrame(columns, pd.RangeIndex(len(study.runs) * copies))


def step_table(study: Study, kind: str, columns: list[str], rule: Rule) -> pd.DataFrame | None:
    """The "history" or "sizes" within the budget, of the groups that have them for every run."""
    steps = joined_steps(study.logs, kind)
    has = study.groups["logs"].map(lambda logs: all(getattr(o, kind) is not None for o in logs))
    kept = has.to_numpy()[study.runs["group"]][steps["run"]] & rule.in_time(steps)
    if not kept.any():
        return None
    return steps[columns] if kept.all() else steps.loc[kept, columns].reset_index(drop=True)
