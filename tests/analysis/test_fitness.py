import numpy as np
import pyarrow as pa
import pytest
from statsmodels.stats.weightstats import ttest_ind

from analysis.fitness import compare_means, error_histories
from success_rates.banks.format import Bank


def test_a_run_that_stopped_early_carries_its_last_value_forward():
    records = pa.table({"best_by_generation": [[9, 4, 6], [7, 0], [5]]})
    bank = Bank(records, {"settings": {"generations": 3}})
    assert error_histories(bank, runs=2).tolist() == [[9, 4, 6, 6], [7, 0, 0, 0]]


def test_a_bank_without_history_is_named():
    with pytest.raises(ValueError, match="olson-a was evolved without history"):
        error_histories(Bank(pa.table({"success": [True]}), {"experiment": "olson-a"}))


def test_means_are_compared_by_welchs_test_and_ties_count_half():
    first, second = np.array([0.0, 2, 4]), np.array([2.0, 5, 9, 12])
    result = compare_means(first, second)
    assert result.difference == -5
    assert result.p_value == pytest.approx(ttest_ind(first, second, usevar="unequal")[1])
    assert result.standardised == pytest.approx(-5 / np.sqrt((4 + 58 / 3) / 2))
    assert result.first_wins == 10.5 / 12


@pytest.mark.parametrize(("first", "second"), [([1], [2, 3]), ([1, 1], [2, 2])])
def test_without_spread_there_is_no_test(first, second):
    assert np.isnan(compare_means(np.array(first), np.array(second)).p_value)
