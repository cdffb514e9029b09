"""Tables that compare nothing: the runs, Koza's effort and the expected running time.

Each is indexed by the rows of `RunTable.groups`.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from success_rates.logs import RunTable
from success_rates.stats.effort import koza_effort
from success_rates.stats.running_time import expected_running_time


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
    times = pd.DataFrame(rows.values(), list(rows), ["ert", "lower", "upper"])
    whose = groups.assign(group=names).loc[times.index]
    return pd.concat([whose[["group", "target"]], times, whose[["successes", "runs"]]], axis=1)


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
