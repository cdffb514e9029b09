"""The tables of each group by itself: its runs, rate, Koza's effort and expected running time.

Each is indexed by the rows of `RunTable.groups`.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from success_rates.logs import RunTable
from success_rates.stats.effort import koza_effort
from success_rates.stats.intervals import interval
from success_rates.stats.paired import compare_paired_many
from success_rates.stats.running_time import expected_running_time
from success_rates.stats.tasks import task_rate

ANYTIME, OVER_TASKS = "anytime", "bounded-mean"  # in place of a method


def rates(table: RunTable, method: str, alpha: float) -> pd.DataFrame:
    """Each group's name and key, k, n, the rate and its interval."""
    groups = table.groups
    successes, runs = (groups[name].to_numpy("int64") for name in ("successes", "runs"))
    if method == OVER_TASKS:
        lower = upper = np.full(len(groups), np.nan)  # filled in below
    elif method == ANYTIME:  # a rate is the lead of successes over failures, on another scale
        lead = compare_paired_many(successes, runs - successes, runs, alpha, anytime=True)[1:3]
        lower, upper = (1 + np.array(lead)) / 2
    else:
        lower, upper = interval(successes, runs, method, alpha)
    numbers = {
        "successes": successes,
        "runs": runs,
        "rate": successes / runs,
        "lower": lower,
        "upper": upper,
        "nan_runs": groups["nan_runs"],
        "interval": method,
        "confidence": round(1 - alpha, 12),
        "criterion": groups["criterion"],
    }
    if table.tasks is not None:
        numbers |= {**over_tasks(table.tasks, alpha)}
    if groups["timed_out"].any():
        numbers["timed_out"] = groups["timed_out"]
    taken = {*numbers, "group"} if len(table.by) > 1 else set(numbers)
    keys = {
        f"by_{name}" if name in taken else name: [key[place] for key in groups["key"]]
        for place, name in enumerate(table.by)
    }
    return pd.DataFrame({"group": groups["name"], **keys, **numbers})


def over_tasks(tasks: pd.DataFrame, alpha: float, trials: int = 1) -> pd.DataFrame:
    """The chance that one of so many `trials` solves a task: on tasks like these, and on these."""
    rows = {}
    for group, counts in tasks.groupby("group"):
        like_these, these = (
            task_rate(counts["successes"], counts["runs"], alpha, pass_at=trials, these_tasks=very)
            for very in (False, True)
        )
        rows[group] = (*like_these, len(counts), these.lower, these.upper)
    columns = ["rate", "lower", "upper", "tasks", "these_lower", "these_upper"]
    return pd.DataFrame(rows.values(), list(rows), columns)


def efforts(table: RunTable, alpha: float, population: int | None) -> pd.DataFrame:
    """Koza's effort, in the groups whose generations and population size are known.

    `population` is for the groups that do not record their own, as banks do.
    """
    groups = table.groups
    sizes = groups["population"].fillna(population or 0).mask(groups["mixed_populations"], 0)
    known = groups["last_generation"].notna() & (sizes > 0)
    rows = {}
    for group, runs in runs_by_group(table, known, "success_generation"):
        size, last = int(sizes[group]), int(groups["last_generation"][group])
        effort = koza_effort(runs["success_generation"], size, alpha, last_generation=last)
        by_then = int((runs["success_generation"] <= (effort.generation or 0)).sum())
        counts = groups.loc[group, ["name", "successes", "runs"]]
        rows[group] = (*counts, size, *effort, by_then)
    columns = ["group", "successes", "runs", "population", "effort", "lower", "upper"]
    columns += ["generation", "successes_by_generation"]
    frame = pd.DataFrame(rows.values(), list(rows), columns)
    return frame.astype({"generation": "Int64"})


def running_times(table: RunTable, names: pd.Series, alpha: float) -> pd.DataFrame:
    """The expected running time, in the groups where every run's evaluations are known."""
    groups, runs = table.groups, table.runs
    known = runs.groupby("group")["evaluations"].count().reindex(groups.index)
    budgets = groups["budget_evaluations"].astype(float).fillna(0)
    rows = {
        group: expected_running_time(
            spent["evaluations"], spent["success"], alpha, budget=budgets[group] or None
        )
        for group, spent in runs_by_group(table, known == groups["runs"], "evaluations", "success")
    }
    return of_times(
        pd.DataFrame(rows.values(), list(rows), ["ert", "lower", "upper"]), table, names
    )


def of_times(times: pd.DataFrame, table: RunTable, names: pd.Series) -> pd.DataFrame:
    """Estimates of time, between the columns that say whose they are and what they rest on."""
    groups = table.groups.assign(group=names).loc[times.index]
    return pd.concat([groups[["group", "target"]], times, groups[["successes", "runs"]]], axis=1)


def counted_runs(table: RunTable) -> pd.DataFrame:
    """A run's time is its evaluations if any are known, and else the generation of its success."""
    runs = table.runs.sort_values("group", kind="stable").set_index("group")
    time = runs["evaluations" if runs["evaluations"].notna().any() else "success_generation"]
    return pd.DataFrame(
        {
            "group": table.groups["name"].array.take(runs.index),
            "run": runs["name"],
            "success": runs["success"],
            "time": time.convert_dtypes(),
            **{name: runs[name] for name in ("best_fitness", "file", "line")},
        }
    )


def runs_by_group(
    table: RunTable, chosen: pd.Series, *columns: str
) -> Iterator[tuple[int, pd.DataFrame]]:
    """Some columns of the runs of each group that `chosen` is true for."""
    if chosen.any():
        rows, values = table.runs.groupby("group").indices, table.runs[list(columns)]
        for group in np.flatnonzero(chosen).tolist():
            yield group, values.take(np.asarray(rows.get(group, []), int))
