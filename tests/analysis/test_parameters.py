from itertools import product

import numpy as np
import pyarrow as pa
import pytest

from analysis.parameters import cell_rates, effects, neighbours, with_large_bank, wrong_or_tied
from analysis.replication import PAPER_SETTINGS
from success_rates.banks.format import Bank
from success_rates.stats.comparison import compare

GRID = list(product([62, 125, 250, 500, 1000, 2000, 4000], [2, 4, 7]))
PAPERS = GRID.index((500, 7))


def banks_of(successes, runs=1000, **changes):
    for (population, size), k in zip(GRID, successes, strict=True):
        settings = {"population": population, "tournament_size": size, **changes}
        settings["generations"] = 25_500 // population - 1
        labels = pa.table({"success": np.arange(runs) < k})
        yield Bank(labels, {"settings": PAPER_SETTINGS["ant"] | settings})


def test_the_chances_of_a_wrong_order_and_of_a_tie_are_those_of_a_simulation():
    low, high = np.random.default_rng(1).binomial(50, [[0.1], [0.15]], (2, 100_000))
    simulated = [np.mean(low > high), np.mean(low == high)]
    assert wrong_or_tied(0.15, 0.1) == wrong_or_tied(0.1, 0.15)
    assert wrong_or_tied(0.1, 0.15) == pytest.approx(simulated, abs=0.004)


def test_neighbours_differ_by_one_step_of_one_setting():
    cells = cell_rates("ant", [*banks_of([0] * 21), *banks_of([0] * 21, crossover_rate=0.5)])
    pairs = neighbours(cells)
    assert len(pairs) == 2 * (6 * 3 + 7 * 2)
    assert cells["is_papers_setting"].sum() == 1
    for first, second in pairs:
        steps = [second[name] / first[name] for name in ("population", "tournament_size")]
        assert min(steps) == 1
        assert 1 < max(steps) < 2.1


def test_the_gain_of_the_best_has_an_interval_for_twenty_comparisons():
    successes = np.full(21, 200)
    successes[[0, 1, 2, PAPERS]] = 400, 380, 250, 201
    found = effects(cell_rates("ant", banks_of(successes)))
    expected = compare(400, 1000, 201, 1000, alpha=0.05 / 20)[1:3]
    assert (found["gain_lower"], found["gain_upper"]) == pytest.approx(expected)
    assert found["best_setting"] == "population 62, tournament 2"
    assert (found["population_range"], found["tournament_size_range"]) == pytest.approx(
        (0.05, 0.001)
    )
    # 250 against 201 would be significant by itself.
    assert [found[key] for key in ("baseline_rank", "better", "worse", "contenders")] == [
        4,
        2,
        0,
        2,
    ]


def test_cells_that_stopped_at_a_width_are_compared_more_strictly():
    banks = [bank.noting(stopping={"half_width": 0.03}) for bank in banks_of([400] + [200] * 20)]
    expected = compare(400, 1000, 200, 1000, alpha=0.05 / 20 * 2 / 3).lower
    assert effects(cell_rates("ant", banks))["gain_lower"] == pytest.approx(expected)


def test_wrong_rankings_are_averaged_over_the_neighbours_that_differ():
    successes = np.full(21, 200)
    successes[[0, -1]] = 210, 400  # two corners, with two neighbours each
    found = effects(cell_rates("ant", banks_of(successes)))
    (close, _), (far, _) = wrong_or_tied(0.2, 0.21), wrong_or_tied(0.2, 0.4)
    assert (found["pairs"], found["wrong"]) == (4, pytest.approx((close + far) / 2))
    assert (found["clear_pairs"], found["clear_wrong"]) == (2, pytest.approx(far))


@pytest.mark.parametrize(
    ("by_population", "trend"),
    [
        ([100, 150, 200, 250, 300, 350, 400], "rises"),
        ([400, 390, 300, 250, 200, 150, 100], "falls"),
        ([100, 200, 300, 400, 450, 440, 100], "peaks near 1,000"),
        ([100, 200, 300, 400, 450, 440, 430], "rises up to 1,000"),
        ([380, 400, 390, 250, 200, 150, 100], "falls after 250"),
        ([200, 210, 190, 220, 200, 215, 195], "shows no trend"),
    ],
)
def test_a_trend_takes_a_clear_difference(by_population, trend):
    found = effects(cell_rates("ant", banks_of(np.repeat(by_population, 3))))
    assert (found["population_trend"], found["tournament_size_trend"]) == (trend, "shows no trend")


def test_gains_are_measured_from_the_largest_bank_that_has_the_papers_setting():
    cells = cell_rates("ant", banks_of([200] * 21))

    def against(runs, **changes):
        large = list(banks_of([runs // 10] * 21, runs, **changes))[PAPERS]
        found = effects(with_large_bank(cells, [large]))
        return found["cells"], found["baseline_runs"], found["better"], round(found["gain"], 9)

    assert against(50_000) == (21, 50_000, 20, 0.1)
    assert against(50_000, steps=400) == against(100) == (21, 1000, 0, 0)
