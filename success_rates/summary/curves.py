"""Success, fitness and size over time. Each table is indexed by the rows of `RunTable.groups`."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd

from success_rates.stats.arguments import Floats
from success_rates.stats.curves import median_interval
from success_rates.stats.intervals import interval
from success_rates.summary.design import Design
from success_rates.summary.per_group import runs_by_group

MOST_TIMES = 500  # of one curve over evaluations, where every run has times of its own
MOST_POINTS = 2_000_000  # groups × generations; beyond that, generations are thinned likewise
# Runs × times in one group. Very many runs get fewer times, to spare memory.
_MOST_VALUES = {"evaluations": 2_000_000, "generation": 50_000_000}

Columns = Mapping[str, np.ndarray]


class Curves:
    """The attributes are named like their files.

    `time` is "evaluations" if they are known and generations are no fair measure, or "generation".
    """

    def __init__(self, design: Design) -> None:
        self._design, self._table = design, design.table
        groups, runs = design.table.groups, design.table.runs
        # In a plain group, the evaluations are simply population × (generation + 1).
        plain = groups["last_generation"].notna() & groups["population"].notna()
        if plain.any():
            solved = runs[runs["success"]]
            population = groups["population"].astype(float).to_numpy()[solved["group"]]
            other = solved["success_evaluations"] != population * (solved["success_generation"] + 1)
            plain &= ~groups.index.isin(solved["group"][other])
        known = groups["last_evaluations"].notna()
        can = known.any() and not (groups["last_generation"].notna() & ~known).any()
        must = not plain[known].all() or groups["population"].nunique() > 1
        self.time = "evaluations" if can and must else "generation"
        self._in_generations = plain | (self.time == "generation")
        self._most_generations = max(MOST_TIMES, MOST_POINTS // len(groups))

    @cached_property
    def success_curves(self) -> pd.DataFrame:
        """The share of runs solved by each time, in the groups where that is known."""
        table, curves = self._table, {}
        for time in ("generation", "evaluations"):
            ends, column = table.groups[f"last_{time}"], f"success_{time}"
            chosen = (self._in_generations == (time == "generation")) & ends.notna()
            for group, runs in runs_by_group(table, chosen, column):
                is_short = time == "generation" and ends[group] < self._most_generations
                every = np.arange(ends[group] + 1) if is_short else None
                times, solved = _solved_by(runs[column], ends[group], every)
                limits = interval(solved, len(runs), alpha=self._design.alpha)._asdict()
                curves[group] = {time: times, "rate": solved / len(runs), **limits}
        return self._stacked(curves, table.groups["name"])

    @cached_property
    def fitness_curves(self) -> pd.DataFrame:
        """The median and mean of each generation's logged fitness, or of the best by each time."""
        curves = {}
        for group, steps in self._by_group(self._table.steps):
            time = "generation" if self._in_generations[group] else "evaluations"
            if steps[time].notna().all():
                times, fitness = self._fitness_over_time(steps, time, group)
                curves[group] = {time: times, **self._averages(fitness)}
        return self._stacked(curves, self._design.roles.name)

    @cached_property
    def size_curves(self) -> pd.DataFrame:
        """Programs' mean size, until a group's first run stops: the rest are no fair sample."""
        curves = {}
        for group, steps in self._by_group(self._table.sizes):
            ends = steps.groupby("run")["generation"].max()
            if len(ends) == self._table.groups["runs"][group]:
                sizes = steps["size"][steps["generation"] <= ends.min()].to_numpy(float)
                averages = self._averages(sizes.reshape(len(ends), -1))
                curves[group] = {"generation": np.arange(int(ends.min()) + 1), **averages}
        rows = self._stacked(curves, self._design.roles.name)
        return rows.drop(columns=self._table.cost_unit, errors="ignore")

    @cached_property
    def ecdf(self) -> pd.DataFrame:
        return self._shares(self._design.roles.name) if self._table.targets else pd.DataFrame()

    @cached_property
    def pooled_ecdf(self) -> pd.DataFrame:
        """Over the problems on which all have times: otherwise one could skip the hard ones."""
        roles, timed = self._design.roles, self._table.groups[f"last_{self.time}"].notna()
        problem = roles.problem_label
        is_full = roles.algorithm.groupby(problem).transform("nunique") == roles.algorithm.nunique()
        shared = timed.groupby(problem).transform("all") & is_full
        if (problems := problem[shared].nunique()) < 2:
            return pd.DataFrame()
        return self._shares(roles.algorithm[shared]).assign(problems=problems)

    def _shares(self, names: pd.Series) -> pd.DataFrame:
        """An ECDF: the mean success curve of the groups that share a name."""
        ends, column = self._table.groups[f"last_{self.time}"], f"success_{self.time}"
        reached, curves = dict(runs_by_group(self._table, ends.notna(), column)), {}
        for _, members in names.groupby(names, sort=False):
            if all(group in reached for group in members.index):
                each = [reached[group][column] for group in members.index]
                times = _solved_by(pd.concat(each), ends[members.index].max())[0]
                shares = [_solved_by(runs, times[-1], times)[1] / len(runs) for runs in each]
                curves[members.index[0]] = {self.time: times, "share": np.mean(shares, axis=0)}
        return self._stacked(curves, names)

    def _by_group(self, steps: pd.DataFrame | None) -> Iterator[tuple[int, pd.DataFrame]]:
        if steps is not None:
            owners = self._table.runs["group"].to_numpy()[steps["run"]]
            for group, rows in steps.groupby(owners).indices.items():
                yield cast(int, group), steps.take(np.asarray(rows))

    def _averages(self, values: Floats) -> Columns:
        """Of a row for each run. A mean has no interval: one rare run could make it anything."""
        with np.errstate(invalid="ignore", over="ignore"):
            averages = (values.mean(axis=0), *median_interval(values, self._design.alpha))
        return dict(zip(("mean", "median", "median_lower", "median_upper"), averages, strict=True))

    def _fitness_over_time(
        self, steps: pd.DataFrame, time: str, group: int
    ) -> tuple[np.ndarray, Floats]:
        """Runs log at different times, so each is taken whenever any run logged, and at the end."""
        table, runs, times = self._table, pd.factorize(steps["run"])[0], steps[time].to_numpy()
        fitness = steps["fitness"].fillna(-np.inf if table.maximize else np.inf)
        end, most = table.groups[f"last_{time}"][group], self._most_generations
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

    def _stacked(self, curves: Mapping[int, Columns], names: pd.Series) -> pd.DataFrame:
        frames = []
        for group, curve in sorted(curves.items()):
            frame = pd.DataFrame({"group": names[group], **curve})
            if self.time == "evaluations" and "generation" in frame:
                population = self._table.groups["population"][group]
                frame["evaluations"] = population * (frame["generation"] + 1)
            frames.append(frame.set_axis([group] * len(frame)))
        rows, unit = pd.concat(frames or [pd.DataFrame()]), self._table.cost_unit
        return self._design.with_valid_limits(rows.rename(columns={"evaluations": unit}))


def _solved_by(
    success_times: pd.Series, end: float, times: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The successes by each of `times`, or else by those at which their number changes."""
    known = np.sort(success_times.dropna().to_numpy(float))
    if times is None:
        times = _thinned(np.unique(np.concatenate([[0], known, [end]])))
    return times, known.searchsorted(times, side="right")


def _thinned(times: Floats, most: int = MOST_TIMES) -> np.ndarray:
    """Up to `most` of the rising times, spread to suit a linear and a logarithmic axis."""
    if times.size > most:
        evenly = np.linspace(0, times.size - 1, most // 2).round().astype(int)
        by_ratio = times.searchsorted(np.geomspace(times[1], times[-1], most // 2)[:-1])
        times = times[np.union1d(evenly, by_ratio)]
    return times.astype(np.int64) if (times == times.round()).all() else times
