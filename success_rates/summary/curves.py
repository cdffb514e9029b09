"""The tables of success and fitness over time, each indexed by the rows of `RunTable.groups`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from success_rates.logs import RunTable
from success_rates.stats.curves import fitness_curve, success_curve
from success_rates.stats.intervals import Floats, interval
from success_rates.summary.tables import TooLargeError, check_points, runs_by_group

MOST_FITNESS_VALUES = 50_000_000  # runs × generations in one group
MOST_TIMES = 500  # of one curve over evaluations, where every run has times of its own
_EASY_FITNESS_VALUES = 2_000_000  # a group of very many runs gets fewer times, to spare memory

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
    groups, stepped = table.groups, _stepped_by_generation(table, over_evaluations)
    check_points((groups["last_generation"][stepped] + 1).sum())
    curves: dict[int, Columns] = {}
    for group, runs in runs_by_group(table, stepped, "success_generation"):
        curve = success_curve(runs["success_generation"], groups["last_generation"][group], alpha)
        curves[group] = dict(zip(("generation", "rate", "lower", "upper"), curve, strict=True))
    free = groups["last_evaluations"].notna() & ~stepped & over_evaluations
    for group, runs in runs_by_group(table, free, "success_evaluations"):
        times, solved = _solved_by(runs["success_evaluations"], groups["last_evaluations"][group])
        limits = interval(solved, len(runs), "wilson", alpha)._asdict()
        curves[group] = {"evaluations": times, "rate": solved / len(runs), **limits}
    return _stacked(curves, table, groups["name"], ["rate", "lower", "upper"], over_evaluations)


def fitness_curves(
    table: RunTable, names: pd.Series, alpha: float, over_evaluations: bool
) -> pd.DataFrame:
    """The mean over runs of each generation's logged fitness, or of the best by each evaluation."""
    curves: dict[int, Columns] = {}
    if table.steps is not None:
        in_generations = counts_in_generations(table) | (not over_evaluations)
        owners = table.runs["group"].to_numpy()[table.steps["run"]]
        rows = table.steps.groupby(owners).indices
        for group in table.groups.index.intersection(list(rows)):
            steps = table.steps.take(np.asarray(rows[group]))
            time = "generation" if in_generations[group] else "evaluations"
            if steps[time].notna().all():
                curves[group] = _mean_fitness(steps, time, table.maximize, alpha)
    check_points(sum(curve["mean"].size for curve in curves.values()))
    return _stacked(curves, table, names, ["mean", "lower", "upper"], over_evaluations)


def target_shares(table: RunTable, names: pd.Series, over_evaluations: bool) -> pd.DataFrame:
    """The ECDF: of all a group's runs and targets, the share that has been reached by each time.

    `names` is the same for groups that differ only in their target.
    """
    time = "evaluations" if over_evaluations else "generation"
    ends = table.groups[f"last_{time}"]
    reached = dict(runs_by_group(table, ends.notna(), f"success_{time}"))
    frames = []
    for name, members in names.groupby(names, sort=False):
        if all(group in reached for group in members.index):
            runs = pd.concat(reached[group][f"success_{time}"] for group in members.index)
            times, solved = _solved_by(runs, ends[members.index].max())
            columns = {"group": name, time: times, "share": solved / len(runs)}
            frames.append(pd.DataFrame(columns, members.index[:1].repeat(times.size)))
    return pd.concat(frames) if frames else pd.DataFrame(columns=["group", time, "share"])


def _stepped_by_generation(table: RunTable, over_evaluations: bool) -> pd.Series:
    if over_evaluations:
        return counts_in_generations(table)
    return table.groups["last_generation"].notna()


def _solved_by(success_times: pd.Series, end: float) -> tuple[np.ndarray, np.ndarray]:
    """The times from 0 to `end` at which the number of successes changes, and that number."""
    known = np.sort(success_times.dropna().to_numpy(float))
    times = _thinned(np.unique(np.concatenate([[0], known, [end]])))
    return times, known.searchsorted(times, side="right")


def _thinned(times: Floats, most: int = MOST_TIMES) -> np.ndarray:
    """Up to `most` of the rising times, spread to suit a linear and a logarithmic axis."""
    if times.size > most:
        evenly = np.linspace(0, times.size - 1, most // 2).round().astype(int)
        by_ratio = times.searchsorted(np.geomspace(times[1], times[-1], most // 2)[:-1])
        times = times[np.union1d(evenly, by_ratio)]
    return times.astype(np.int64) if (times == times.round()).all() else times


def _mean_fitness(steps: pd.DataFrame, time: str, maximize: bool, alpha: float) -> Columns:
    """Runs log at different times, so each is taken at every time that any run logged."""
    runs, times, fitness = pd.factorize(steps["run"])[0], steps[time].to_numpy(), steps["fitness"]
    logged = np.unique(times)
    if time == "evaluations":
        by_run = fitness.fillna(-np.inf if maximize else np.inf).groupby(runs)
        fitness = by_run.cummax() if maximize else by_run.cummin()
        all_started = steps[time].groupby(runs).min().max()
        most = np.clip(_EASY_FITNESS_VALUES // (runs[-1] + 1), 20, MOST_TIMES)
        logged = _thinned(logged[logged >= all_started], int(most))
    else:
        logged = logged.astype(np.int64)
    if (runs[-1] + 1) * logged.size > MOST_FITNESS_VALUES:
        raise TooLargeError(f"a group has over {MOST_FITNESS_VALUES:,} runs × times")
    latest = np.full((runs[-1] + 1, logged.size), -1)
    np.maximum.at(latest, (runs, logged.searchsorted(times)), np.arange(times.size))
    np.maximum.accumulate(latest, axis=1, out=latest)
    # Before a run's first row the index is still -1, which picks the NaN.
    _, mean, lower, upper = fitness_curve(np.append(fitness, np.nan)[latest], alpha)
    return {time: logged, "mean": mean, "lower": lower, "upper": upper}


def _stacked(
    curves: Mapping[int, Columns],
    table: RunTable,
    names: pd.Series,
    values: list[str],
    over_evaluations: bool,
) -> pd.DataFrame:
    frames = []
    for group, curve in sorted(curves.items()):
        frame = pd.DataFrame({"group": names[group], **curve}, [group] * len(curve["lower"]))
        if over_evaluations and "generation" in frame:
            frame["evaluations"] = table.groups["population"][group] * (frame["generation"] + 1)
        frames.append(frame)
    if not frames:
        return pd.DataFrame(columns=["group", "generation", *values])
    return pd.concat(frames)
