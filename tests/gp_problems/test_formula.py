import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gp_problems.formula import read_formula
from gp_problems.regression import Regression


@given(st.floats(-1, 1))
def test_the_default_target_is_the_quartic_of_the_archived_runs_to_the_last_bit(x):
    assert read_formula(Regression().target).value_at((x,)) == x * x * x * x + x * x * x + x * x + x


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x**2", -9),
        ("2**-x", 0.125),
        ("x**y**2", 3**16),
        ("x - y - 1", -2),
        ("x / y / 2", 0.375),
        ("x**0 + +x**0.5", 1 + math.sqrt(3)),
        ("sqrt(x*x + y*y)", 5),
        ("log(exp(x)) + sin(y)**2 + cos(y)**2", 4),
        ("1e-1 *\n X", 0.3),
    ],
)
def test_a_formula_and_its_standard_spelling_mean_what_they_do_in_python(text, value):
    formula = read_formula(text)
    assert formula.value_at((3.0, 4.0)) == pytest.approx(value)
    assert read_formula(formula.text).value_at((3.0, 4.0)) == formula.value_at((3.0, 4.0))


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("x^2", r"write a power as x\*\*2"),
        ("x^2 + x", r"write a power as x\*\*2"),
        ("2x", "not a formula"),
        ("x²", "not a formula"),
        ("", "not a formula"),
        ("x + z", "cannot use 'z'"),
        ("tan(x)", r"cannot use 'tan\(x\)'"),
        ("log(x, 2)", "cannot use"),
        ("x % 2", "cannot use"),
        ("x.real", "cannot use"),
        ("1j * x", "cannot use '1j'"),
        ("sin(y)", "has y without x"),
        ("1e999", "too large"),
        ("9**9**9**9", "must be finite"),
        ("x" + "+x" * 1000, "at most"),
        ("(" * 250 + "x" + ")" * 40, "not a formula"),
        (None, "cannot use"),
    ],
)
def test_what_is_no_formula_is_refused(target, message):
    with pytest.raises(ValueError, match=f"^target.*{message}"):
        Regression(target=target)


def test_a_formula_is_never_executed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="cannot use"):
        Regression(target="open('made', 'w')")
    assert not list(tmp_path.iterdir())


@given(st.text("xy0123.+-*/() esin", max_size=12))
def test_any_text_is_a_formula_or_is_refused_by_name(text):
    try:
        formula = read_formula(text)
    except ValueError as error:
        formula = error
    if isinstance(formula, ValueError):
        assert str(formula).startswith("target")
    else:
        assert read_formula(formula.text).text == formula.text


@pytest.mark.parametrize(
    ("target", "low", "high", "where"),
    [
        ("log(x)", -1, 1, "x = -1"),
        ("log(x)", 0, 2, "x = 0"),
        ("x**0.5", -1, 1, "x = -1"),
        ("1/x", -1, 2, "x = "),
        ("1/(x - 0.3)", -1, 1, "x = 0.3"),
        ("1/(x*x - 2)", 0, 4, "x = 1.41421"),
        ("sin(x)/cos(x)", 0, 2, "x = 1.5708"),
        ("x**4 + 1/(x - 5.1)", 0, 10, "x = 5.1"),
        ("1/(x - 100.7)", 0, 1000, "x = 100.7"),
        ("1/(x*y - 0.3)", -1, 1, "x = .*, y = "),
        ("x + log((x - 0.3)**2)", -1, 1, "x = 0.3"),
        ("100*x + (x - 0.3)**-1 / 1000", -1, 1, "x = 0.3"),
        ("exp(x)", 0, 1000, "x = "),
    ],
)
def test_a_target_that_is_not_finite_on_its_range_is_refused(target, low, high, where):
    with pytest.raises(ValueError, match=f"^target .* low {low} to high {high}, .* at {where}"):
        Regression(target=target, low=low, high=high)


@pytest.mark.parametrize(
    ("target", "low", "high"),
    [("sqrt(x)", 0, 4), ("log(x + 1)", 0, 2), ("sqrt(1 - x**2)", -1, 1), ("1/(x*x + 1e-6)", -1, 1)],
)
def test_a_target_that_is_finite_up_to_the_ends_of_its_range_is_taken(target, low, high):
    assert Regression(target=target, low=low, high=high).low == low
