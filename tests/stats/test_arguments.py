import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import success_rates as sr
from success_rates.stats.arguments import flag, whole_number

# Each public function with arguments that it accepts. Those that are ints are counts.
CALLS = [
    (sr.interval, {"successes": 12, "runs": 100, "method": "wald", "alpha": 0.25, "clip": True}),
    (sr.compare, {"k1": 12, "n1": 100, "k2": 29, "n2": 100, "alpha": 0.25}),
    (sr.compare_overall, {"k1": 12, "n1": 100, "k2": 29, "n2": 100, "alpha": 0.25}),
    (sr.compare_paired, {"only_first": 3, "only_second": 29, "pairs": 100, "alpha": 0.25}),
    (sr.compare_paired, {"only_first": 3, "only_second": 29, "pairs": 100, "anytime": True}),
    (sr.task_rate, {"successes": [1, 5], "trials": 9, "pass_at": 2, "these_tasks": True}),
    (sr.compare_tasks, {"k1": [1, 5], "n1": 9, "k2": [0, 2], "n2": 7, "alpha": 0.25, "pass_at": 2}),
    (sr.koza_effort, {"success_generations": [9], "population": 100, "last_generation": 127.0}),
    (sr.exact_coverage, {"runs": 127, "rates": 0.25, "method": "wald", "alpha": 0.25}),
    (sr.expected_width, {"runs": 127, "rates": 0.25, "alpha": 0.25, "clip": True}),
    (sr.fisher_power, {"runs": 127, "rate1": 0.25, "rate2": 0.5, "alpha": 0.25}),
    (sr.runs_for_half_width, {"half_width": 0.125, "rate": 0.25, "alpha": 0.25}),
    (sr.runs_to_detect, {"rate1": 0.25, "rate2": 0.75, "power": 0.75, "alpha": 0.25}),
    (sr.koza_effort, {"success_generations": [9, None], "population": 100, "alpha": 0.25}),
    (
        sr.expected_running_time,
        {"evaluations": [9, 5], "success": [1, 0], "alpha": 0.25, "budget": 16.0},
    ),
]
each_call = pytest.mark.parametrize(("function", "given"), CALLS)
INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]


@each_call
def test_the_type_of_a_number_does_not_change_the_result(function, given):
    expected = function(**given)
    for whole in (*INTEGERS, np.float16, np.array, lambda count: count / 50 * 50):
        convert = {int: whole, float: np.float32}
        converted = {name: convert.get(type(v), type(v))(v) for name, v in given.items()}
        np.testing.assert_equal(function(**converted), expected)


@each_call
def test_a_wrong_type_raises_a_value_error(function, given):
    for name, value in given.items():
        unfit = ["false", {}, object(), 1j, [[1], [1, 2]], np.inf, -1]
        unfit += [True, 2.5, np.nan, None] if type(value) is int else []
        for wrong in unfit:
            with pytest.raises(ValueError):  # noqa: PT011
                function(**{**given, name: wrong})


@given(st.integers(1, 10**8), st.floats(0, 1))
def test_a_rate_times_its_runs_is_a_count(runs, share):
    successes = int(share * runs)
    assert whole_number(successes / runs * runs, "k") == successes
    assert sr.interval(successes / runs * runs, runs) == sr.interval(successes, runs)
    with pytest.raises(ValueError, match="whole number"):
        whole_number(successes + 0.001, "k")


def test_large_counts_in_narrow_integers_do_not_overflow():
    counts = [50_000, 100_000, 50_500, 100_000]
    assert sr.compare(*np.int32(counts)) == sr.compare(*counts)
    assert whole_number(np.uint64(2**64 - 1), "the seed") == 2**64 - 1


def test_outcomes_are_counts_only_of_single_runs():
    assert sr.compare_overall([True, False], 1, [False, False], 1).difference == 0.5
    with pytest.raises(ValueError, match="sum the outcomes"):
        sr.interval([True, False], 2)


def test_text_is_no_flag():
    assert [flag(value, "maximize") for value in (np.True_, 0)] == [True, False]
    with pytest.raises(ValueError, match="maximize must be True or False, not 'false'"):
        flag("false", "maximize")
