"""What each plot shows. The figures are inspected, and drawn only where drawing could fail."""

import io
from itertools import product

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import success_rates as sr
from success_rates.summary.charts import make_chart

NAMES = ["$\\frac$", "_hidden", "a" * 200 + "1", "a" * 200 + "2"]


def summary_of_steps(groups, by, **options):
    """Two runs for each group, whose fitness starts at the number that `groups` gives it."""
    rows = [
        (*key, run, generation, start * (run + 1 - generation / 2))
        for key, start in groups.items()
        for run, generation in product(range(2), range(3))
    ]
    frame = pd.DataFrame(rows, columns=[*by, "run", "gen", "best"])
    return sr.summarize(frame, by=by, target=0, **options)


def texts(artists):
    return [artist.get_text() for artist in artists]


def test_the_forest_plot_draws_into_the_callers_axes_and_keeps_their_settings(of_counts):
    summary = of_counts([(NAMES[0], 1, 4), (NAMES[1], 3, 4)], ["v"])
    with matplotlib.rc_context({"font.size": 17}):
        before = dict(matplotlib.rcParams.copy())
        figure = Figure(figsize=(3, 2))
        axes = figure.subplots()
        assert summary.plot(ax=axes) is axes
        assert dict(matplotlib.rcParams.copy()) == before
        figure.savefig(io.BytesIO(), dpi=20)
    assert (axes.xaxis.label.get_size(), figure.get_figwidth()) == (17, 3)
    assert texts(axes.get_yticklabels()) == NAMES[:2]
    assert [line.get_xdata().tolist() for line in axes.lines] == [[0.25], [0.75]]
    segments = [segment[:, 0] for segment in axes.collections[0].get_segments()]
    np.testing.assert_allclose(segments, summary.rates[["lower", "upper"]])


def test_the_legend_keeps_awkward_and_long_names_apart():
    summary = summary_of_steps({(name,): 1 for name in NAMES}, ["v"])
    axes = summary.plot("success_curves", ax=Figure().subplots())
    axes.figure.savefig(io.BytesIO(), dpi=20)
    labels = texts(axes.get_legend().get_texts())
    assert labels[:2] == NAMES[:2]
    assert len(set(labels)) == 4


def test_each_problem_has_its_own_axis_and_each_algorithm_one_look():
    groups = {("p", "A"): 1, ("p", "B"): 2, ("p", "C"): 3, ("q", "C"): 1000, ("q", "A"): 2000}
    summary = summary_of_steps(groups, ["problem", "algorithm"], within="problem")
    p, q = summary.plot("fitness_curves", ax=Figure().subplots(1, 2))
    assert (p.get_title(), q.get_title()) == ("p", "q")
    assert p.get_ylim()[1] < 100 < q.get_ylim()[1]
    looks = {line.get_ydata()[0] / 1.5: line for line in [*p.lines, *q.lines]}
    looks = {start: (line.get_color(), line.get_linestyle()) for start, line in looks.items()}
    assert looks[1] == looks[2000] != looks[3] == looks[1000] != looks[2]
    forest = summary.plot(ax=Figure().subplots())
    assert [line.get_color() for line in forest.lines] == [looks[start][0] for start in (1, 2, 3)]

    assert len(summary.plot("fitness_curves", ax=Figure().subplots(), panel="q").lines) == 2
    with pytest.raises(ValueError, match="2 panels: give as many axes, or choose one of 'p' and"):
        summary.plot("fitness_curves", ax=Figure().subplots())
    with pytest.raises(ValueError, match="no ecdf plot: it needs several targets"):
        summary.plot("ecdf")


@pytest.mark.parametrize(("groups", "panels"), [(1, 1), (12, 1), (13, 2), (200, 25)])
def test_many_curves_are_spread_over_panels(groups, panels):
    summary = summary_of_steps({(f"v{group}",): 1 for group in range(groups)}, ["v"])
    chart = make_chart(summary._results, "success_curves")
    assert len(chart.titles) == panels
    assert sum(map(len, chart.panels)) == groups


def test_evaluations_and_fitness_of_a_wide_range_get_logarithmic_axes(ioh):
    axes = ioh.plot("fitness_curves", ax=Figure().subplots(), panel="Sphere")
    assert (axes.get_xlabel(), axes.get_xscale(), axes.get_yscale()) == (
        "Evaluations",
        "log",
        "log",
    )


def test_without_axes_pyplot_makes_a_figure(two_variants):
    from matplotlib import pyplot

    figure = two_variants().plot("success_curves").figure
    assert figure is pyplot.gcf()
    assert texts(figure.legends[0].get_texts()) == ["A", "B"]
    pyplot.close(figure)


@pytest.mark.parametrize(("levels", "scale"), [([500, 50, 5000], "log"), ([7, 2, 4], "linear")])
def test_the_map_of_one_setting(of_counts, levels, scale):
    rows = [(level, k, 10) for level, k in zip(levels, [5, 1, 9], strict=True)]
    summary = of_counts(rows, ["size"])
    axes = summary.plot("map", ax=Figure().subplots())
    assert (axes.get_xlabel(), axes.get_xscale()) == ("size", scale)
    expected = summary.rates.astype({"size": int}).sort_values("size")
    np.testing.assert_allclose(axes.lines[0].get_xydata(), expected[["size", "rate"]])
    bars = [bar[:, 1] for bar in axes.collections[0].get_segments()]
    np.testing.assert_allclose(bars, expected[["lower", "upper"]])


def test_the_map_of_three_settings_is_a_heat_map_for_each_level_of_the_last(of_counts):
    rows = [(a, b, c, a + b + c, 1000) for a, b, c in product([2, 1], [100, 20, 30], [0, 500])]
    panels = of_counts(rows[1:], ["a", "b", "c"]).plot("map", ax=Figure().subplots(2))
    assert [axes.get_title() for axes in panels] == ["c = 0", "c = 500"]
    assert texts(panels[0].get_xticklabels()) == ["20", "30", "100"]
    assert texts(panels[0].get_yticklabels()) == ["1", "2"]
    rates = panels[0].collections[0].get_array().filled(np.nan)
    np.testing.assert_allclose(1000 * rates, [[21, 31, 101], [22, 32, np.nan]])


def test_each_grid_is_mapped_over_its_own_settings(of_counts):
    rows = [("g", a, b, 1, 9) for a, b in product([1, 2], [3, 4])]
    rows += [("h", "–", 3, 1, 9), ("h", "–", 5, 2, 9), ("plain", "–", "–", 1, 9)]
    heat_map, line = of_counts(rows, ["grid", "a", "b"]).plot("map", ax=Figure().subplots(2))
    assert (heat_map.get_title(), heat_map.get_xlabel(), heat_map.get_ylabel()) == ("g", "a", "b")
    assert (line.get_xlabel(), line.lines[0].get_xdata().tolist()) == ("b", [3, 5])


@pytest.mark.parametrize("level", [4000, "–"])
def test_groups_of_one_level_each_share_a_map(of_counts, level):
    summary = of_counts([("ant", 500, 1, 10), ("parity", level, 2, 10)], ["problem", "population"])
    axes = summary.plot("map", ax=Figure().subplots())
    assert [line.get_ydata().tolist() for line in axes.lines] == [[0.1], [0.2]][
        : 1 + (level != "–")
    ]


def summary_of_histories(histories, **options):
    """`histories` has, for each algorithm, the fitness of each run in each generation."""
    rows = [
        (algorithm, run, generation, best)
        for algorithm, runs in histories.items()
        for run, history in enumerate(runs)
        for generation, best in enumerate(history)
    ]
    frame = pd.DataFrame(rows, columns=["algorithm", "run", "gen", "best"])
    return sr.summarize(frame, by="algorithm", **(options or {"target": 0}))


def drawn(summary, kind):
    chart = make_chart(summary._results, kind)
    return chart, chart.fill(Figure())


def band_of(axes):
    return axes.collections[0].get_paths()[0].vertices[:, 1]


@pytest.mark.parametrize("kind", ["ecdf", "success_curves"])
def test_a_share_over_generations_takes_only_values_that_it_had(kind):
    summary = summary_of_histories({"A": [[9, 9, 9, 4, 0], [9, 9, 9, 9, 9]]}, targets=[5, 0])
    for axes in drawn(summary, kind)[1]:
        moves = np.diff(axes.lines[0].get_path().vertices, axis=0)
        assert moves[:, 1].any()
        assert not moves.all(axis=1).any()


@pytest.mark.parametrize(("last", "scale"), [(1e-9, "log"), (0, "symlog")])
def test_a_logarithmic_axis_has_the_median_and_all_of_its_band(last, scale):
    runs = [[100, 10.0**-run, last * (run + 1)] for run in range(8)] + [[100, 90, 80]]
    summary = summary_of_histories({"A": runs})
    chart, [axes] = drawn(summary, "fitness_curves")
    np.testing.assert_allclose(summary.fitness_curves["mean"], np.mean(runs, axis=0))
    np.testing.assert_allclose(axes.lines[0].get_ydata()[:3], np.median(runs, axis=0))
    assert set(band_of(axes)) == set(np.sort(runs, axis=0)[[1, -2]].flat)
    assert axes.get_ylim()[0] < band_of(axes).min()
    assert (axes.get_yscale(), axes.get_ylabel()) == (scale, "Median fitness")
    assert "95% distribution-free" in chart.note


def test_negative_fitness_stays_on_a_linear_axis():
    summary = summary_of_histories({"A": [[1e4, 1e-3, -5], [2e4, 1e-4, -7]]}, target=-9)
    _, [axes] = drawn(summary, "fitness_curves")
    assert (axes.get_yscale(), axes.lines[0].get_ydata()[2]) == ("linear", -6)


def test_fitness_is_carried_to_the_end_of_the_axis_and_of_the_budget():
    histories = {"quick": [[5, 0], [4, 2, 0]], "slow": [range(9, 2, -1), range(10, 3, -1)]}
    _, [axes] = drawn(summary_of_histories(histories), "fitness_curves")
    quick, slow = axes.lines
    assert quick.get_xydata()[-1].tolist() == [6, 0]
    assert (quick.get_markevery(), quick.get_marker(), slow.get_marker()) == ([2], "o", "")
    rows = summary_of_histories(histories, target=0, budget=6).fitness_curves
    assert rows.groupby("group")["generation"].max().tolist() == [6, 6]


@pytest.mark.parametrize(
    ("curves", "runs", "kind", "banded"),
    [
        (8, 2, "success_curves", True),
        (9, 2, "success_curves", False),
        (14, 2, "success_curves", True),
        (9, 6, "fitness_curves", False),
        (2, 6, "fitness_curves", True),
        (2, 5, "fitness_curves", False),
    ],
)
def test_a_band_is_promised_only_where_it_is_drawn(curves, runs, kind, banded):
    history = [[100 + run, 1e-6 * (1 + run)] for run in range(runs)]
    summary = summary_of_histories({f"v{curve}": history for curve in range(curves)})
    chart, panels = drawn(summary, kind)
    bands = [band for axes in panels for band in axes.collections if band.get_paths()]
    assert len(bands) == curves * banded
    assert ("The bands are" in chart.note) == banded


@pytest.mark.parametrize("kind", ["success_curves", "fitness_curves"])
def test_curves_spread_over_panels_share_their_scales(kind):
    histories = {f"v{n}": [range(n + 1, -1, -1), range(n + 2, -1, -1)] for n in range(14)}
    _, panels = drawn(summary_of_histories(histories), kind)
    assert len({(axes.get_xlim(), axes.get_ylim()) for axes in panels}) == 1


def test_the_pooled_ecdf_weighs_problems_alike_and_only_those_that_all_have():
    runs = [("p", "A", 10, True), *[("q", "A", 20, solved) for solved in (True, *[False] * 3)]]
    runs += [("p", "B", 50, False), ("q", "B", 30, True), ("only A's", "A", 1, True)]
    frame = pd.DataFrame(runs, columns=["problem", "algorithm", "spent", "success"])
    options = {"by": ["problem", "algorithm"], "within": "problem", "evaluations": "spent"}
    summary = sr.summarize(frame, **options)
    _, [axes] = drawn(summary, "pooled_ecdf")
    assert [line.get_xydata().tolist() for line in axes.lines] == [
        [[0, 0], [10, 0.5], [20, 0.625]],
        [[0, 0], [30, 0.5], [50, 0.5]],
    ]
    assert set(summary.pooled_ecdf["problems"]) == {2}
    with pytest.raises(ValueError, match="no pooled_ecdf plot: it needs two problems"):
        sr.summarize(frame[frame["problem"] != "q"], **options).plot("pooled_ecdf")


def test_the_pooled_ecdf_is_the_mean_of_the_problems_ecdfs(ioh):
    for algorithm, time, share in ioh.pooled_ecdf[["group", "evaluations", "share"]].to_numpy()[
        ::7
    ]:
        own = ioh.ecdf[ioh.ecdf["group"].str.startswith(algorithm)]
        shares = own[own["evaluations"] <= time].groupby("group")["share"].last()
        assert (len(shares), share) == (2, pytest.approx(shares.mean()))
