"""The tables that `summarize` writes, each as a DataFrame with the columns of its CSV file."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd

from success_rates.logs.batch import Histories
from success_rates.logs.study import Group, Study
from success_rates.stats.comparison import compare, holm, is_significant
from success_rates.stats.curves import Curve, fitness_curve, success_curve
from success_rates.stats.effort import koza_effort
from success_rates.stats.intervals import interval

MOST_COMPARISONS = 20_000
MOST_CURVE_POINTS = 2_000_000  # groups × generations
MOST_FITNESS_VALUES = 50_000_000  # runs × generations in one group


class TooLargeError(ValueError):
    """One table is past its limit. The study is sound, and the other tables can still be made."""


def rates(study: Study, method: str = "wilson", alpha: float = 0.05) -> pd.DataFrame:
    """A row for each group: its name and key, k, n, the rate and its interval."""
    groups = study.groups
    successes, runs = np.array([(group.successes, group.runs) for group in groups]).T
    lower, upper = interval(successes, runs, method, alpha)
    numbers = {
        "successes": successes,
        "runs": runs,
        "rate": successes / runs,
        "lower": lower,
        "upper": upper,
        "nan_runs": [group.nan_runs for group in groups],
        "interval": method,
        "confidence": round(1 - alpha, 12),
        "criterion": [group.criterion for group in groups],
    }
    taken = {*numbers, "group"} if len(study.by) > 1 else set(numbers)
    keys = {
        f"by_{name}" if name in taken else name: [group.key[place] for group in groups]
        for place, name in enumerate(study.by)
    }
    return pd.DataFrame({"group": [group.name for group in groups], **keys, **numbers})


def comparisons(
    study: Study, alpha: float = 0.05, *, baseline: str | None = None, within: str | None = None
) -> pd.DataFrame:
    """A row for each pair of groups, or for each group against `baseline`: first minus second.

    `within` is one of `study.by`. Only groups that agree in it are compared, and `baseline` then
    leaves it out. Holm's correction is over all rows; the intervals are not corrected.
    """
    pairs = _pairs(study, baseline, within)
    table = pd.DataFrame(
        [
            (a.name, b.name, *compare(a.successes, a.runs, b.successes, b.runs, alpha))
            for a, b in pairs
        ],
        columns=["first", "second", "difference", "lower", "upper", "p_value"],
    )
    table["p_holm"] = holm(table["p_value"])
    table["significant"] = [is_significant(p, alpha) for p in table["p_holm"]]
    return table


def success_curves(study: Study, alpha: float = 0.05) -> pd.DataFrame:
    """The share of runs solved by each generation, in the groups whose generations are known."""
    timed = [(g, g.success_generations) for g in study.groups if g.success_generations is not None]
    _check_points(sum(group.last_generation + 1 for group, _ in timed))
    curves = {g.name: success_curve(first, g.last_generation, alpha) for g, first in timed}
    return _stacked(curves, "rate")


def fitness_curves(study: Study, alpha: float = 0.05) -> pd.DataFrame:
    """The mean over runs of each generation's logged fitness, in the groups that have it."""
    logged = {g.name: g.histories for g in study.groups if g.histories is not None}
    _check_points(sum(np.unique(histories.generations).size for histories in logged.values()))
    return _stacked({name: _mean_fitness(runs, alpha) for name, runs in logged.items()}, "mean")


def efforts(study: Study, alpha: float = 0.05, *, population: int | None = None) -> pd.DataFrame:
    """Koza's effort, in the groups whose generations and population size are known.

    `population` is for the groups that do not record their own, as banks do.
    """
    rows = []
    for group in study.groups:
        size = group.population or population
        if group.success_generations is not None and size is not None:
            _check_points(group.last_generation)
            effort = koza_effort(group.success_generations, size, alpha)
            rows.append((group.name, group.successes, group.runs, size, *effort))
    counts = ["group", "successes", "runs", "population"]
    table = pd.DataFrame(rows, columns=[*counts, "effort", "lower", "upper", "generation"])
    return table.astype({"generation": "Int64"})


def _pairs(study: Study, baseline: str | None, within: str | None) -> list[tuple[Group, Group]]:
    by = [name.casefold() for name in study.by]
    if within is not None and (within.casefold() not in by or len(by) < 2):
        raise ValueError(f"--within {within} needs --by {within} and at least one more --by")
    place = None if within is None else by.index(within.casefold())
    strata: defaultdict[str, dict[str, Group]] = defaultdict(dict)
    for group in study.groups:
        key = list(group.key)
        stratum = "" if place is None else key.pop(place)
        strata[stratum][" / ".join(key)] = group
    if baseline is None:
        pairs = sum(len(groups) * (len(groups) - 1) // 2 for groups in strata.values())
        if pairs > MOST_COMPARISONS:
            raise TooLargeError(
                f"{pairs:,} pairs are over the limit of {MOST_COMPARISONS:,}; "
                "choose among them with --baseline or --within"
            )
        return [pair for groups in strata.values() for pair in combinations(groups.values(), 2)]
    for stratum, groups in strata.items():
        if baseline not in groups:
            where = f" within {stratum!r}" if stratum else ""
            names = ", ".join(map(repr, list(groups)[:30])) + (", ..." if len(groups) > 30 else "")
            raise ValueError(f"there is no baseline {baseline!r}{where}: the groups are {names}")
    return [
        (group, groups[baseline])
        for groups in strata.values()
        for name, group in groups.items()
        if name != baseline
    ]


def _mean_fitness(histories: Histories, alpha: float) -> Curve:
    """Logs may skip generations, so each run is taken at every generation that any run logged."""
    lengths, generations, fitness = histories
    logged, columns = np.unique(generations, return_inverse=True)
    if lengths.size * logged.size > MOST_FITNESS_VALUES:
        raise TooLargeError(f"a group has over {MOST_FITNESS_VALUES:,} runs × generations")
    latest = np.full((lengths.size, logged.size), -1)
    latest[np.repeat(np.arange(lengths.size), lengths), columns] = np.arange(fitness.size)
    np.maximum.accumulate(latest, axis=1, out=latest)
    # Before a run's first row the index is still -1, which picks the NaN.
    return fitness_curve(np.append(fitness, np.nan)[latest], alpha)._replace(generation=logged)


def _stacked(curves: dict[str, Curve], estimate: str) -> pd.DataFrame:
    columns = ["group", "generation", estimate, "lower", "upper"]
    frames = [
        pd.DataFrame(dict(zip(columns, (name, *curve), strict=True)))
        for name, curve in curves.items()
    ]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=columns)


def _check_points(points: int) -> None:
    if points > MOST_CURVE_POINTS:
        raise TooLargeError(f"the groups span over {MOST_CURVE_POINTS:,} generations in all")
