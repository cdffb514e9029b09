"""The intervals hold, and the tests keep their level, in the designs of `benchmarks.coverage`."""

from benchmarks.coverage import Row, after_stopping, simulated


def test_no_simulated_design_errs_too_often():
    assert [row for row in simulated(samples=200) if row.is_poor] == []
    assert Row("Overall", "A method that fails", coverage=0.85, samples=120).is_poor


def test_comparisons_hold_after_stopping_at_a_width():
    row = after_stopping(0.1)
    assert row.coverage > 0.95
    assert 0.02 < row.false_positives < 0.04
