import math
import random

import pytest
from deap import gp

from gp_problems import ant, fit, regression
from gp_problems.catalogue import configure

# The solution in chapter 7 of Koza's Genetic Programming (1992).
KOZAS_ANT = (
    "if_food_ahead(move, progn3(left, progn2(if_food_ahead(move, right), "
    "progn2(right, progn2(left, right))), progn2(if_food_ahead(move, left), move)))"
)


def error_of(name, expression, **settings):
    problem, _ = configure(name, settings)
    return problem.error_function(random.Random(0))(gp.compile(expression, problem.primitive_set()))


def test_kozas_ant_eats_the_whole_trail_in_600_steps_but_not_in_400():
    assert len(ant.FOOD) == 89
    assert error_of("ant", KOZAS_ANT) == 0
    assert error_of("ant", KOZAS_ANT, steps=400) > 0


@pytest.mark.parametrize(("steps", "eaten"), [(1, 0), (2, 1), (3, 2), (4, 3), (600, 3)])
def test_the_last_step_eats_nothing(steps, eaten):
    assert error_of("ant", "progn3(move, move, move)", steps=steps) == 89 - eaten


def test_a_right_turn_faces_increasing_rows():
    down_column_3 = "progn3(progn3(move, move, move), {}, progn2(move, move))"
    assert error_of("ant", down_column_3.format("right"), steps=7) == 89 - 5
    assert error_of("ant", down_column_3.format("left"), steps=7) == 89 - 4


def test_the_multiplexer():
    assert error_of("multiplexer", "if_(a1, if_(a0, d3, d2), if_(a0, d1, d0))") == 0
    assert error_of("multiplexer", "d0") == 24


def test_parity_is_even():
    def xor(a, b):
        return f"and_(or_({a}, {b}), nand({a}, {b}))"

    odd = xor(xor(xor("d0", "d1"), xor("d2", "d3")), "d4")
    assert error_of("parity", odd) == 32
    assert error_of("parity", f"nor({odd}, {odd})") == 0


def test_the_quartic_in_horners_form_has_no_error():
    assert error_of("regression", "add(x, mul(x, add(x, mul(x, add(x, mul(x, x))))))") == 0


def test_regression_primitives_are_protected_or_follow_ieee_754():
    assert regression.div(3.0, -0.0) == 1
    assert regression.log(0.0) == 0
    assert regression.log(-math.e) == 1
    assert regression.exp(1000.0) == math.inf
    assert math.isnan(regression.sin(math.inf))
    assert math.isnan(regression.cos(-math.inf))


@pytest.mark.parametrize(
    ("output", "error"), [(math.nan, 1e15), (-math.inf, 1e15), (1e-15, 0), (2e-15, 2e-15)]
)
def test_a_points_error_is_bounded_at_both_ends(output, error):
    assert fit.summed_error([output], [0.0], fit.UNSCALED, 0.0, [0.0]) == error


def test_the_other_multiplexers():
    assert error_of("multiplexer", "if_(a0, d1, d0)", address_bits=1) == 0
    low, high = (
        "if_(a1, if_(a0, d3, d2), if_(a0, d1, d0))",
        "if_(a1, if_(a0, d7, d6), if_(a0, d5, d4))",
    )
    assert error_of("multiplexer", f"if_(a2, {high}, {low})", address_bits=3) == 0
    assert error_of("multiplexer", "d0", address_bits=3) == 2048 * 7 / 16


def test_parity_of_other_sizes():
    assert error_of("parity", "or_(and_(d0, d1), nor(d0, d1))", bits=2) == 0
    assert error_of("parity", "d9", bits=10) == 512


def test_a_target_in_two_variables_on_its_own_range():
    settings = {"target": "sqrt(x) * y", "low": 2, "high": 5}
    cases = configure("regression", {**settings, "points": 300})[0].draw_cases(
        random.Random(1).random
    )
    for values in zip(*(point for point, _ in cases), strict=True):
        assert 2 <= min(values) < 2.1 < 4.9 < max(values) < 5
    root = "exp(div(log(x), div(add(x, x), x)))"
    assert error_of("regression", f"mul({root}, y)", **settings) < 1e-12
    assert error_of("regression", f"mul({root}, x)", **settings) > 1
