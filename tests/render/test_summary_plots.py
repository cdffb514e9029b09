import io

import pandas as pd
import pytest

from success_rates.render import plots

NAMES = ["$\\frac$", "_hidden", "a" * 200 + "1", "a" * 200 + "2"]


def curves(names):
    rows = [(name, g, 0.1 * g, 0.0, 0.5) for name in names for g in range(3)]
    return pd.DataFrame(rows, columns=["group", "generation", "rate", "lower", "upper"])


def test_the_forest_plot_draws_each_groups_numbers():
    rates = pd.DataFrame({"group": NAMES[:2], "successes": [1, 3], "rate": [0.25, 0.75]})
    rates = rates.assign(runs=4, lower=[0.1, 0.3], upper=[0.7, 0.9])
    with plots.literal_text():
        figure = plots.forest_plot(rates.assign(confidence=0.95, interval="wilson"))
        figure.savefig(io.BytesIO(), dpi=20)
    axes = figure.axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == NAMES[:2]
    assert axes.lines[0].get_xdata().tolist() == [0.25, 0.75]
    segments = axes.collections[0].get_segments()
    assert [segment[:, 0].tolist() for segment in segments] == [[0.1, 0.7], [0.3, 0.9]]


def test_the_legend_keeps_awkward_and_long_names_apart():
    with plots.literal_text():
        figure = plots.success_plot(curves(NAMES), 0.05)
        figure.savefig(io.BytesIO(), dpi=20)
    labels = [text.get_text() for text in figure.legends[0].get_texts()]
    assert labels[:2] == NAMES[:2]
    assert len(set(labels)) == 4


@pytest.mark.parametrize(("groups", "panels"), [(1, 1), (6, 1), (7, 7)])
def test_many_groups_get_a_panel_each(groups, panels):
    with plots.literal_text():
        figure = plots.success_plot(curves(map(str, range(groups))), 0.05)
    assert len(figure.axes) == panels
    assert sum(len(axes.lines) for axes in figure.axes) == groups
