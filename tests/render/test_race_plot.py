"""The plot of a race shows the intervals that decided it."""

import io

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from success_rates.render.charts.race import RaceDifferences
from success_rates.stats.race import Race


def looks_of(labels, race, panel=""):
    names = dict(enumerate(labels))
    looks = pd.DataFrame(race.decide([*labels.values()]).history())
    return looks.assign(
        panel=panel, series=looks["cell"].map(names), rival=looks["rival"].map(names)
    )


def test_each_cell_but_the_winner_has_its_intervals_up_to_its_last_look():
    run = np.arange(500)
    labels = {"$\\early$": (run < 12) | (run % 5 == 0), "best": run % 4 > 0, "never": run < 0}
    looks = looks_of(labels, Race(500, 0.05), "sphere")
    figure = Figure()
    early, never = RaceDifferences(looks.assign(margin=0.05)).fill(figure)
    figure.savefig(io.BytesIO(), dpi=20)
    assert early.get_title() == "sphere: $\\early$ minus best"
    assert never.get_title().startswith("sphere: never minus ")

    behind = looks[(looks["cell"] == 0) & (looks["rival"] == "best")]
    bars = np.array([bar for bar in early.collections[0].get_segments() if len(bar)])
    np.testing.assert_allclose(bars[:, :, 1], behind[["lower", "upper"]])
    assert bars[-1, 1, 1] < 0 < bars[-2, 1, 1]
    np.testing.assert_allclose(early.lines[1].get_xydata(), behind[["runs", "difference"]])
    assert early.get_xlim() == never.get_xlim()
