import numpy as np
import pytest

from success_rates.experiments.outcome import record_of
from success_rates.experiments.record import Record


def test_an_outcome_may_be_just_the_label():
    assert record_of(np.float64(1) < 2) == Record(True)


def test_values_as_deap_and_numpy_give_them():
    outcome = {
        "success": np.True_,
        "success_generation": np.int32(1),
        "best_fitness": (0.0,),
        "mean_size": np.array([3.5]),
        "best_by_generation": [(2.0,), np.array([0.0])],
        "evaluations": np.int64(60),
        "program": np.str_("add(x, x)"),
        "test_error": (0.25,),
        "restarted": np.False_,
        "absent": None,
    }
    further = {"evaluations": 60, "program": "add(x, x)", "test_error": 0.25, "restarted": False}
    record = record_of(outcome)
    assert record == Record(True, 1, 0.0, 3.5, [2.0, 0.0], further)
    assert {type(value) for value in record.further.values()} == {int, float, str, bool}


@pytest.mark.parametrize("form", [list, iter, np.array, lambda pairs: dict(pairs).items()])
def test_a_trace_keeps_its_changes_and_its_end(form):
    trace = form([(1, np.inf), (2, np.inf), (3, 4), (4, 4), (5, 1), (6, 1), (7, 1)])
    kept = record_of({"success": True, "trace": trace}).further["trace"]
    assert kept == [[1, np.inf], [3, 4], [5, 1], [7, 1]]


@pytest.mark.parametrize("best", [np.minimum, np.maximum])
@pytest.mark.parametrize("values", [[5, 0, 3], [0, 5, 5, 3], [np.inf, 2, np.inf]])
def test_a_trace_that_turns_back_is_refused_and_its_running_best_is_taken(values, best):
    with pytest.raises(ValueError, match=rf"not the best so far.*np\.{best.__name__}\.accumulate"):
        record_of({"success": True, "trace": enumerate(values, 1)})
    mended = record_of({"success": True, "trace": enumerate(best.accumulate(values), 1)})
    assert mended.further["trace"][-1] == [len(values), best.reduce(values)]


@pytest.mark.parametrize(
    ("outcome", "cause"),
    [
        (None, "success must be True or False, not None"),
        (0.25, "success must be True or False, not 0.25"),
        ({"solved": True}, r"no key 'success', only \['solved'\]"),
        ({"success": False, "success_generation": 3}, "success_generation is 3"),
        ({"success": True, "success_generation": -1}, "success_generation must be a whole"),
        ({"success": True, "success_generation": 1.5}, "success_generation must be a whole"),
        ({"success": True, "best_fitness": (1.0, 2.0)}, r"best_fitness must be one number, not \("),
        ({"success": True, "best_by_generation": 3}, "best_by_generation must be a list"),
        ({"success": True, "best_by_generation": "12"}, "best_by_generation must be a list"),
        ({"success": True, "best_by_generation": {0: 5.5}}, "best_by_generation must be a list"),
        ({"success": True, "best_by_generation": {5.5, 3}}, "best_by_generation must be a list"),
        ({"success": True, "evaluations": float("nan")}, "evaluations must be a number from 0"),
        ({"success": True, "best": [0, 1, 1]}, "best must be one number .* or text"),
        ({"success": True, "hash": 2**63}, r"hash must be .*up to 2\^53"),
        *[
            ({"success": True, "trace": trace}, "trace must be one or more pairs")
            for trace in ([], [3, 2], [(2, 1), (1, 0)], [(1, np.nan)], [(1, 2, 3)], {1: 2.0})
        ],
        ({"success": True, "run": 1}, "key 'run' cannot name a column"),
        ({"success": True, 3: 1}, "key 3 cannot name a column"),
    ],
)
def test_a_wrong_value_is_named_by_its_key(outcome, cause):
    with pytest.raises(ValueError, match=cause):
        record_of(outcome)
