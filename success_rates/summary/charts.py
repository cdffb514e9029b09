"""Which charts a summary has, and which group goes into which panel of each."""

from collections.abc import Callable

import pandas as pd

from success_rates.render.charts.chart import MOST_OVERLAID, Chart, Look, looks_of
from success_rates.render.charts.curves import (
    FitnessCurves,
    PooledShares,
    SizeCurves,
    SuccessCurves,
    TargetShares,
)
from success_rates.render.charts.forest import Forest, Medians
from success_rates.render.charts.maps import MapPanel, SettingsMap
from success_rates.render.charts.race import RaceDifferences
from success_rates.summary.exhibits import rows_of
from success_rates.summary.results import Results
from success_rates.summary.roles import GroupRoles
from success_rates.wording import MISSING

# Each kind of chart, and what it needs.
KINDS = {
    "race": "all the banks of a race",
    "forest": "a group",
    "map": "groups by a column of numbers, or by a setting of banks",
    "success_curves": "the generation or the evaluations of each success",
    "fitness_curves": "the fitness of each run over time",
    "ecdf": "several targets, and the time at which each was reached",
    "pooled_ecdf": "two problems in `within` on which every algorithm has times of success",
    "measures": "a measure of the runs",
    "size_curves": "banks that kept their programs",
}
MOST_GROUPS = 200
MOST_PANELS = 48


class TooLargeError(ValueError):
    """One plot is past its limit. The runs are sound, and the others can still be drawn."""


def make_chart(results: Results, kind: str) -> Chart | None:
    """The chart of this kind, or None if the runs lack what it takes."""
    roles, alpha = results.roles, results.alpha
    looks = _looks(roles, roles.series_columns)
    if kind == "map":
        return _settings_map(results.rates, roles)
    if kind == "race":
        return _race(results) if results.races else None
    drawings: dict[str, tuple[str, Callable[[pd.DataFrame], Chart]]] = {
        "forest": ("summary", lambda rows: Forest(rows, looks)),
        "success_curves": (kind, lambda rows: SuccessCurves(rows, looks, alpha)),
        "fitness_curves": (kind, lambda rows: FitnessCurves(rows, looks, alpha)),
        "ecdf": (kind, lambda rows: TargetShares(rows, looks)),
        "pooled_ecdf": (kind, lambda rows: PooledShares(rows, looks, bool(roles.target))),
        "measures": ("medians", lambda rows: Medians(rows, looks, alpha)),
        "size_curves": (kind, lambda rows: SizeCurves(rows, looks, alpha)),
    }
    source, draw = drawings[kind]
    rows = rows_of(results, source)
    if kind == "measures" and len(rows):
        rows = rows[rows["measure"].isin(results.table.measures.columns)]
    if rows.empty:
        return None
    if rows.index.nunique() > MOST_GROUPS:
        raise TooLargeError(f"a plot holds at most {MOST_GROUPS} groups")
    left_out = roles.series_columns + ([] if kind in ("forest", "success_curves") else roles.target)
    panels = [name for name in roles.varying if name not in left_out]
    panels = [] if kind == "pooled_ecdf" else panels
    order = roles.order(panels, roles.series_columns)
    labels = {"panel": roles.captions(panels), "series": roles.captions(roles.series_columns)}
    rows = rows.loc[order[order.isin(rows.index)]]
    return draw(rows.assign(**{name: text[rows.index].to_numpy() for name, text in labels.items()}))


def _race(results: Results) -> RaceDifferences:
    looks = pd.concat([race.looks for race in results.races])
    if looks.index.nunique() > MOST_PANELS:
        raise TooLargeError(f"it would have over {MOST_PANELS} panels")
    label, rules = results.roles.label, [race.rule for race in results.races]
    looks = looks.assign(panel=results.roles.problem_label, series=label)
    margin = rules[0].margin if len({rule.margin for rule in rules}) == 1 else None
    return RaceDifferences(looks.assign(rival=looks["rival"].map(label)), margin)


def _looks(roles: GroupRoles, columns: list[str]) -> dict[str, Look]:
    return looks_of(roles.captions(columns)[roles.order([], columns)])


def _settings_map(rates: pd.DataFrame, roles: GroupRoles) -> SettingsMap | None:
    """Each part of the groups is mapped over the settings that vary in it: grids may differ."""
    settings = [name for name in roles.varying if name in roles.settings]
    others = [name for name in roles.varying if name not in settings]
    series = [name for name in others if name in roles.series_columns] or [
        name for name in others if name not in (*roles.within, *roles.target)
    ][-1:]
    looks = _looks(roles, series)
    if len(looks) > MOST_OVERLAID:
        series, looks = [], {}
    cells = rates[["rate", "lower", "upper", "interval", "confidence"]]
    cells = cells.assign(series=roles.captions(series))
    line_titles = roles.captions([name for name in others if name not in series])

    def panel(title: str, axes: list[str], groups: pd.Index) -> MapPanel:
        levels = {
            axis: pd.Categorical(roles.keys[name][groups], roles.levels(name), ordered=True)
            for axis, name in zip("xy", axes, strict=False)
        }
        used = {axis: values.remove_unused_categories() for axis, values in levels.items()}
        return MapPanel(title, axes, cells.loc[groups].assign(**used))

    heat_maps: list[MapPanel] = []
    lines: dict[tuple[str, str], list[int]] = {}
    keys = roles.keys.loc[roles.order(others, settings), settings]
    for _, part in keys.groupby(roles.joined(others), sort=False):
        sizes = part.mask(part == MISSING).nunique().sort_values(ascending=False, kind="stable")
        axes = sizes.index[sizes > 1].tolist()
        part = part[(part[axes] != MISSING).all(axis=1)]
        if len(axes) == 1:
            lines.setdefault((line_titles[part.index[0]], axes[0]), []).extend(part.index)
        elif axes:
            titles = roles.captions([*others, *axes[2:]])[part.index]
            for title, groups in titles.groupby(titles, sort=False):
                heat_maps.append(panel(str(title), axes[:2], groups.index))
        if len(heat_maps) + len(lines) > MOST_PANELS:
            raise TooLargeError(f"it would have over {MOST_PANELS} panels")
    if settings and not heat_maps and not lines:  # each part has one level: they share an axis
        known = keys.index[keys[settings[0]] != MISSING]
        lines["", settings[0]] = known.tolist()
    panels = [panel(title, [name], pd.Index(groups)) for (title, name), groups in lines.items()]
    return SettingsMap(heat_maps + panels, looks) if heat_maps or panels else None
