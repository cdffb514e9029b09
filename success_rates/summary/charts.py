"""Which charts a summary has, and which group goes into which panel of each."""

import pandas as pd

from success_rates.render.charts.chart import MOST_OVERLAID, Chart, Look, rate_limit
from success_rates.render.charts.curves import Curves
from success_rates.render.charts.forest import Forest
from success_rates.render.charts.maps import MapPanel, SettingsMap
from success_rates.render.charts.race import RaceDifferences
from success_rates.render.phrases import amount, confidence, fractions, method_name
from success_rates.summary.exhibits import rows_of
from success_rates.summary.results import Results, stacked
from success_rates.summary.roles import GroupRoles
from success_rates.wording import MISSING

# Each kind of chart: its title, and what it needs.
KINDS = {
    "race": ("How the race went", "all the banks of a race"),
    "forest": ("Success rates and their intervals", "a group"),
    "map": ("Success rate by setting", "groups by a column of numbers, or by a setting of banks"),
    "success_curves": ("Runs solved over time", "the time of each success"),
    "fitness_curves": ("Median fitness over time", "the fitness of each run over time"),
    "ecdf": ("Targets reached over time", "several targets, and the time of reaching each"),
    "pooled_ecdf": ("All problems together, over time", "two problems on which all have times"),
    "measures": ("The median of each measure", "a measure of the runs"),
    "size_curves": ("Program size over the generations", "banks that kept their programs"),
}
_NOTES = {
    "race": "A point is a moment at which the race compared the two. One is beaten as soon as its "
    "interval lies below 0. A grey stripe is the margin within which both count as level.",
    "fitness_curves": "A run that stopped carries its last value forward.",
    "ecdf": "The empirical distribution (ECDF) of the time to a target, over all runs and targets.",
    "pooled_ecdf": "Each of the {problems} problems that all have times for weighs the same. A "
    "failed run stays unsolved up to its algorithm's largest budget.",
    "size_curves": "A curve ends where the first of its runs stops, since those that go on are no "
    "fair sample. With stop_at_success: false, none stops early.",
}
_MEDIANS = {"fitness_curves": "Median fitness", "size_curves": "Mean size in the median run"}
MOST_GROUPS, MOST_PANELS = 200, 48


class TooLargeError(ValueError):
    """One plot is past its limit. The runs are sound, and the others can still be drawn."""


def make_chart(results: Results, kind: str) -> Chart | None:
    """The chart of this kind, or None if the runs lack what it takes."""
    chart = {"race": _race, "map": _settings_map}.get(kind, lambda _: _by_group(results, kind))(
        results
    )
    if chart and kind in ("race", "map") and len(chart.titles) > MOST_PANELS:
        raise TooLargeError(f"it would have over {MOST_PANELS} panels")
    return chart


def _by_group(results: Results, kind: str) -> Chart | None:
    roles, level = results.roles, confidence(results.alpha)
    if kind == "measures":
        rows = stacked(one.estimates for one in results.rankings if one.kind == "measure")
    else:
        rows = rows_of(results, "summary" if kind == "forest" else kind)
    if rows.empty:
        return None
    if rows.index.nunique() > MOST_GROUPS:
        raise TooLargeError(f"a plot holds at most {MOST_GROUPS} groups")
    series, has_targets = roles.series_columns, kind in ("forest", "success_curves")
    panels = [
        n for n in roles.varying if n not in series and (has_targets or n not in roles.target)
    ]
    panels = [] if kind == "pooled_ecdf" else panels
    order, looks = roles.order(panels, series), _looks(roles, series)
    rows = rows.loc[order[order.isin(rows.index)]]
    rows = rows.assign(panel=roles.captions(panels), series=roles.captions(series))
    if kind == "forest":
        method = "interval for tasks like these" if "these_lower" in rows else "interval"
        label = f"Success rate, with {level} {method_name(results.success.method)} {method}"
        rows = rows.assign(estimate=rows["rate"], measure="", remark=fractions(rows))
        return Forest(rows, looks, label, rate_limit(rows["upper"].max()))
    if kind == "measures":
        label = f"Median, with {level} interval" if rows["lower"].notna().any() else "Median"
        rows = rows.assign(estimate=rows["median"], remark=rows["median"].map(amount))
        return Forest(rows, looks, label)
    names = {"median_lower": "lower", "median_upper": "upper"}
    rows = rows.rename(columns=names | dict.fromkeys(("rate", "share", "median"), "estimate"))
    reached = "targets reached" if roles.target and not has_targets else "runs solved"
    label, is_share = _MEDIANS.get(kind, f"Share of {reached}"), kind not in _MEDIANS
    chart = Curves(rows.reset_index(drop=True), looks, label, is_share, kind == "fitness_curves")
    chart.note = _NOTES.get(kind, "").format_map(rows.iloc[0])
    if chart.has_bands:
        method = "modified Wilson" if is_share else "distribution-free"
        chart.note += f" The bands are pointwise {level} {method} intervals."
    return chart


def _race(results: Results) -> Chart | None:
    looks = stacked(race.looks.assign(margin=race.rule.margin or 0) for race in results.races)
    if looks.empty:
        return None
    label, problem = results.roles.label, results.roles.problem_label
    chart = RaceDifferences(
        looks.assign(panel=problem, series=label, rival=looks["rival"].map(label))
    )
    chart.note = _NOTES["race"]
    return chart


def _looks(roles: GroupRoles, columns: list[str]) -> dict[str, Look]:
    names = roles.captions(columns)[roles.order([], columns)].unique()
    return {name: Look.number(place) for place, name in enumerate(names)}


def _settings_map(results: Results) -> Chart | None:
    """Each part of the groups is mapped over the settings that vary in it: grids may differ."""
    roles = results.roles
    settings = [name for name in roles.varying if name in roles.settings]
    others = [name for name in roles.varying if name not in settings]
    if not settings:
        return None
    compared = [name for name in others if name in roles.compared]
    series = [name for name in compared if name in roles.series_columns] or compared[-1:]
    series = series if len(_looks(roles, series)) <= MOST_OVERLAID else []
    cells = results.success.estimates.assign(series=roles.captions(series))
    keys = roles.keys.loc[roles.order(others, settings), settings]
    parts: dict[tuple[str, tuple[str, ...]], list[int]] = {}  # the groups, by title and axes
    for _, part in keys.groupby(roles.joined(others), sort=False):
        sizes = part.mask(part == MISSING).nunique().sort_values(ascending=False, kind="stable")
        axes = sizes.index[sizes > 1].tolist()
        titles = roles.captions(
            [n for n in [*others, *axes[2:]] if len(axes) > 1 or n not in series]
        )
        for group in part.index[(part[axes] != MISSING).all(axis=1)] if axes else ():
            parts.setdefault((titles[group], tuple(axes[:2])), []).append(group)
        if len(parts) > MOST_PANELS:
            break
    # If each part has one level, they share an axis.
    parts = parts or {("", (settings[0],)): keys.index[keys[settings[0]] != MISSING].tolist()}
    panels: list[MapPanel] = []
    for (title, names), groups in parts.items():
        levels = {
            axis: pd.Categorical(keys[name][groups], roles.levels(name)).remove_unused_categories()
            for axis, name in zip("xy", names, strict=False)
        }
        panels.append((title, names, cells.loc[groups].assign(**levels)))
    chart, method = SettingsMap(panels, _looks(roles, series)), method_name(results.success.method)
    chart.note = f"Each rate has its own {confidence(results.alpha)} {method} interval."
    return chart
