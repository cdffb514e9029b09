"""Success, fitness and size over time. Each table is indexed by the rows of `RunTable.groups`."""

from collections.abc import Iterator, Mapping
from typing import cast

import numpy as np
import pandas as pd

from success_rates.logs import RunTable
from success_rates.stats.curves import median_interval
from success_rates.stats.intervals import Floats, interval
from success_rates.summary.per_group import runs_by_group
from success_rates.summary.roles import GroupRoles

MOST_TIMES = 500  # of one curve over evaluations, where every run has times of its own
MOST_POINTS = 2_000_000  # groups × generations; beyond that, generations are thinned likewise
# Runs × times in one group. Very many runs get fewer times, to spare memory.
_MOST_VALUES = {"evaluations": 2_000_000, "generation": 50_000_000}
_RATE = ["rate", "lower", "upper"]
_AVERAGES = ["mean", "median", "median_lower", "median_upper"]

Columns = Mapping[str, np.ndarray]


def counts_in_generations(table: RunTable) -> pd.Series:
    """For each group, whether its evaluations are simply population × (generation + 1)."""
    groups, runs = table.groups, table.runs
    plain = (groups["last_generation"].notna() & groups["population"].notna()).to_numpy(copy=True)
    if plain.any():
        solved = runs[runs["success"]]
        population = groups["population"].astype(float).to_numpy()[solved["group"]]
        other = solved["success_evaluations"] != population * (solved["success_generation"] + 1)
        plain[solved["group"][other]] = False
    return pd.Series(plain)


def is_over_evaluations(table: RunTable) -> bool:
    """Whether time is best told in evaluations: they are known, and generations are no measure."""
    known = table.groups["last_evaluations"].notna()
    if not known.any() or (table.groups["last_generation"].notna() & ~known).any():
        return False
    return not counts_in_generations(table)[known].all() or table.groups["population"].nunique() > 1


def success_curves(table: RunTable, alpha: float, over_evaluations: bool) -> pd.DataFrame:
    """The share of runs solved by each time, in the groups where that is known."""
    groups, in_generations = table.groups, counts_in_generations(table) | (not over_evaluations)
    curves: dict[int, Columns] = {}
    for time, chosen in {"generation": in_generations, "evaluations": ~in_generations}.items():
        ends, column = groups[f"last_{time}"], f"success_{time}"
        for group, runs in runs_by_group(table, chosen & ends.notna(), column):
            is_short = time == "generation" and ends[group] < _most_generations(table)
            every = np.arange(ends[group] + 1) if is_short else None
            times, solved = _solved_by(runs[column], ends[group], every)
            limits = interval(solved, len(runs), alpha=alpha)._asdict()
            curves[group] = {time: times, "rate": solved / len(runs), **limits}
    return _stacked(curves, table, groups["name"], _RATE, over_evaluations)


def fitness_curves(
    table: RunTable, names: pd.Series, alpha: float, over_evaluations: bool
) -> pd.DataFrame:
    """The median and mean of each generation's logged fitness, or of the best by each time."""
    curves: dict[int, Columns] = {}
    in_generations = counts_in_generations(table) | (not over_evaluations)
    for group, steps in _by_group(table, table.steps):
        time = "generation" if in_generations[group] else "evaluations"
        if steps[time].notna().all():
            times, fitness = _fitness_over_time(table, steps, time, group)
            curves[group] = {time: times, **_averages(fitness, alpha)}
    return _stacked(curves, table, names, _AVERAGES, over_evaluations)


def size_curves(table: RunTable, names: pd.Series, alpha: float) -> pd.DataFrame:
    """Programs' mean size, until a group's first run stops: those that go on are no fair sample."""
    curves: dict[int, Columns] = {}
    for group, steps in _by_group(table, table.sizes):
        ends = steps.groupby("run")["generation"].max()
        if len(ends) == table.groups["runs"][group]:
            sizes = steps["size"][steps["generation"] <= ends.min()].to_numpy(float)
            averages = _averages(sizes.reshape(len(ends), -1), alpha)
            curves[group] = {"generation": np.arange(int(ends.min()) + 1), **averages}
    return _stacked(curves, table, names, _AVERAGES, False)


def pooled_shares(table: RunTable, roles: GroupRoles, over_evaluations: bool) -> pd.DataFrame:
    """Each algorithm's ECDF over all problems and targets.

    A problem counts only if every algorithm has times on it: otherwise one could lead by having
    skipped the hard problems.
    """
    problem = roles.joined([name for name in roles.within if name not in roles.target])
    timed = table.groups["last_evaluations" if over_evaluations else "last_generation"].notna()
    algorithms = roles.algorithm.groupby(problem).transform("nunique")
    shared = timed.groupby(problem).transform("all") & (algorithms == roles.algorithm.nunique())
    if problem[shared].nunique() < 2:
        return pd.DataFrame()
    rows = target_shares(table, roles.algorithm[shared], over_evaluations)
    return rows.assign(problems=problem[shared].nunique())


def target_shares(table: RunTable, names: pd.Series, over_evaluations: bool) -> pd.DataFrame:
    """The ECDF: the mean success curve of the groups that share a name, as targets' groups do."""
    time = "evaluations" if over_evaluations else "generation"
    ends, column = table.groups[f"last_{time}"], f"success_{time}"
    reached = {group: runs[column] for group, runs in runs_by_group(table, ends.notna(), column)}
    frames = []
    for name, members in names.groupby(names, sort=False):
        if all(group in reached for group in members.index):
            each = [reached[group] for group in members.index]
            times, _ = _solved_by(pd.concat(each), ends[members.index].max())
            shares = [_solved_by(runs, times[-1], times)[1] / len(runs) for runs in each]
            columns = {"group": name, time: times, "share": np.mean(shares, axis=0)}
            frames.append(pd.DataFrame(columns, members.index[:1].repeat(times.size)))
    return pd.concat(frames) if frames else pd.DataFrame(columns=["group", time, "share"])


def _solved_by(
    success_times: pd.Series, end: float, times: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The successes by each of `times`, or else by those at which their number changes."""
    known = np.sort(success_times.dropna().to_numpy(float))
    if times is None:
        times = _thinned(np.unique(np.concatenate([[0], known, [end]])))
    return times, known.searchsorted(times, side="right")


def _most_generations(table: RunTable) -> int:
    return max(MOST_TIMES, MOST_POINTS // len(table.groups))


def _by_group(table: RunTable, steps: pd.DataFrame | None) -> Iterator[tuple[int, pd.DataFrame]]:
    if steps is not None:
        owners = table.runs["group"].to_numpy()[steps["run"]]
        for group, rows in steps.groupby(owners).indices.items():
            yield cast(int, group), steps.take(np.asarray(rows))


def _averages(values: Floats, alpha: float) -> Columns:
    """Of a row for each run. A mean has no interval, since one rare run could make it anything."""
    with np.errstate(invalid="ignore", over="ignore"):
        averages = (values.mean(axis=0), *median_interval(values, alpha))
    return dict(zip(_AVERAGES, averages, strict=True))


def _thinned(times: Floats, most: int = MOST_TIMES) -> np.ndarray:
    """Up to `most` of the rising times, spread to suit a linear and a logarithmic axis."""
    if times.size > most:
        evenly = np.linspace(0, times.size - 1, most // 2).round().astype(int)
        by_ratio = times.searchsorted(np.geomspace(times[1], times[-1], most // 2)[:-1])
        times = times[np.union1d(evenly, by_ratio)]
    return times.astype(np.int64) if (times == times.round()).all() else times


def _fitness_over_time(
    table: RunTable, steps: pd.DataFrame, time: str, group: int
) -> tuple[np.ndarray, Floats]:
    """Runs log at different times, so each is taken whenever any run logged, and at the end."""
    runs, times = pd.factorize(steps["run"])[0], steps[time].to_numpy()
    fitness = steps["fitness"].fillna(-np.inf if table.maximize else np.inf)
    end, most = table.groups[f"last_{time}"][group], _most_generations(table)
    logged = np.unique(times) if pd.isna(end) else np.union1d(times, [end])
    if time == "evaluations":
        by_run, most = fitness.groupby(runs), MOST_TIMES
        fitness = by_run.cummax() if table.maximize else by_run.cummin()
        logged = logged[logged >= steps[time].groupby(runs).min().max()]  # all runs have begun
    logged = _thinned(logged, int(np.clip(_MOST_VALUES[time] // (runs[-1] + 1), 20, most)))
    latest = np.full((runs[-1] + 1, logged.size), -1)
    np.maximum.at(latest, (runs, logged.searchsorted(times)), np.arange(times.size))
    np.maximum.accumulate(latest, axis=1, out=latest)
    # Before a run's first row the index is still -1, which picks the NaN.
    return logged, np.append(fitness, np.nan)[latest]


def _stacked(
    curves: Mapping[int, Columns],
    table: RunTable,
    names: pd.Series,
    values: list[str],
    over_evaluations: bool,
) -> pd.DataFrame:
    frames = []
    for group, curve in sorted(curves.items()):
        frame = pd.DataFrame({"group": names[group], **curve}, [group] * len(curve[values[0]]))
        if over_evaluations and "generation" in frame:
            frame["evaluations"] = table.groups["population"][group] * (frame["generation"] + 1)
        frames.append(frame)
    return pd.concat(frames) if frames else pd.DataFrame(columns=["group", "generation", *values])
