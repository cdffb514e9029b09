"""Errors, scaling and printed formulas, against NumPy, SciPy and SymPy."""

import random
from dataclasses import replace

import numpy as np
import pytest
import sympy
from deap import gp
from scipy import stats

from examples.selection import tournament
from gp_problems import costs
from gp_problems.cases import CaseTable
from gp_problems.catalogue import configure, evolver, make_engine, megabytes
from gp_problems.history import History

ALL_FUNCTIONS = "add,sub,mul,div,sin,cos,exp,log,sqrt,square"
TODAY = {"random_constants": [-1, 1], "error": "nmse", "linear_scaling": True}


def table(seed, rows=40, names=("x", "gamma")):
    """Some inputs are 0, so that division and `log` need their protection."""
    inputs = np.random.default_rng(seed).uniform(-3, 3, (2, rows)).round(1)
    inputs[:, :3] = [[0, 0, 1], [0, 1, 0]]
    answers = 7 + 3 * inputs[0] * np.sin(inputs[1])
    return CaseTable(np.column_stack([*inputs, answers]), names, "cases", range(rows))


def error_of(expression, cases, **settings):
    problem, _ = configure("regression", {"cases": cases, "functions": ALL_FUNCTIONS, **settings})
    return problem.error_function(random.Random())(gp.compile(expression, problem.primitive_set()))


def sympy_outputs(text, cases):
    function = sympy.lambdify(list(map(sympy.Symbol, cases.inputs)), sympy.sympify(text))
    with np.errstate(all="ignore"):
        return function(*cases.values.T[:-1])


def test_nmse_is_one_minus_r_squared_and_scaling_is_the_least_squares_line():
    cases = table(1)
    x, gamma, answers = cases.values.T
    line = stats.linregress(x * gamma, answers)
    found = [
        error_of("mul(x, gamma)", cases, error=error, linear_scaling=scaling)
        for error, scaling in [("nmse", False), ("nmse", True), ("absolute", True)]
    ]
    expected = [
        np.mean((x * gamma - answers) ** 2) / answers.var(),
        1 - line.rvalue**2,
        abs(line.intercept + line.slope * x * gamma - answers).sum(),
    ]
    assert found == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("constant", ["0.1", "sub(x, x)", "sub(add(x, 0.1), x)"])
def test_constant_outputs_are_scaled_to_the_mean_answer(constant):
    assert error_of(constant, table(1), error="nmse", linear_scaling=True) == 1


def test_sqrt_and_square_are_used_only_when_named():
    def used(**settings):
        history = evolver("regression", {"generations": 0, "population": 1, **settings}, "deap")
        return {node.name for seed in range(40) for node in history(seed).best_program}

    assert used(functions=ALL_FUNCTIONS) - used() == {"sqrt", "square"}


@pytest.mark.parametrize(
    ("program", "formula"),
    [
        ("sub(x, sub(mul(x, -2.5), square(add(x, x))))", "x - (x*(-2.5) - (x + x)**2)"),
        ("div(sqrt(x), mul(exp(x), 2.0))", "sqrt(Abs(x))/(exp(x)*2.0)"),
        ("add(div(x, sub(x, x)), log(sub(x, x)))", "1 + 0"),
        ("div(cos(x), gamma)", "Lambda((a, b), (a/b)**sign(Abs(b)))(cos(x), Symbol('gamma'))"),
        ("log(x)", "Lambda(a, log(Abs(a)**sign(Abs(a))))(x)"),
    ],
)
def test_a_formula_spells_out_a_protection_only_where_it_acts(program, formula):
    cases = table(1)
    problem, _ = configure("regression", {"cases": cases, "functions": ALL_FUNCTIONS})
    tree = gp.PrimitiveTree.from_string(program, problem.primitive_set())
    assert problem.finished(History(None, [], [], tree), 0).best_text == formula
    expected = list(map(gp.compile(tree, problem.primitive_set()), *cases.values.T[:-1].tolist()))
    assert np.allclose(sympy_outputs(formula, cases), expected, rtol=1e-12)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("today", [{}, TODAY], ids=["paper", "today"])
def test_sympy_finds_the_recorded_errors_from_the_formula(today, seed):
    tables = {"cases": table(seed), "test_cases": table(100 + seed, rows=25)}
    small = {"population": 100, "generations": 8, "max_size": 30, "functions": ALL_FUNCTIONS}
    history = evolver("regression", {**tables, **small, **today}, "compiled")(seed)
    recorded = min(history.best_errors), history.test_error
    for cases, error in zip(tables.values(), recorded, strict=True):
        answers = cases.values[:, -1]
        misses = sympy_outputs(history.best_text, cases) - answers
        found = np.mean(misses**2) / answers.var() if today else abs(misses).sum()
        assert found == pytest.approx(error, rel=1e-6, abs=1e-12)


@pytest.mark.parametrize(("test_shift", "generalizes"), [(0, True), (1, False)])
def test_test_cases_get_the_line_of_the_training_cases(test_shift, generalizes):
    x = np.linspace(1, 2, 300)
    test_cases = CaseTable(np.column_stack([x, 5 * x + 3 + test_shift]), None, "test", range(300))
    settings = {**TODAY, "target": "5*x + 3", "tolerance": 1e-20, "test_cases": test_cases}
    history = evolver("regression", settings, "compiled")(1)
    assert (history.success_generation, history.generalizes) == (0, generalizes)


@pytest.mark.parametrize("today", [{}, TODAY], ids=["paper", "today"])
def test_a_run_is_the_same_when_outputs_keep_being_forgotten(today, monkeypatch):
    configured = configure("regression", {"population": 60, "generations": 15, **today})
    monkeypatch.setattr(costs, "OUTPUT_ROWS_EACH", 0)
    assert make_engine(*configured, "compiled")(3) == make_engine(*configured, "deap")(3)


def test_the_engines_agree_on_the_most_rows_and_expect_them_to_fit_in_2_gb():
    settings = {**TODAY, "cases": table(1, rows=10_000), "population": 8, "generations": 2}
    compiled, deap = (evolver("regression", settings, name)(1) for name in ("compiled", "deap"))
    assert compiled == deap
    assert megabytes("regression", settings | {"population": 1000, "generations": 50}) < 2000


@pytest.mark.parametrize("linear_scaling", [False, True])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1, 1e9), (1e-140, 0), (1e12, 0)])
def test_estimating_nmse_changes_no_individuals_error(linear_scaling, unit, offset):
    def errors_seen(reads_case_errors):
        def selection(population, count, rng):
            if reads_case_errors:  # from the next generation on, nothing is estimated
                assert len(population.case_errors)
            seen.append(population.errors.tolist())
            return tournament(population, count, rng)

        seen, cases = [], table(1, rows=51)
        cases = replace(cases, values=cases.values * unit + offset)
        settings = {**TODAY, "cases": cases, "functions": ALL_FUNCTIONS, "selection": selection}
        evolver("regression", settings | {"linear_scaling": linear_scaling}, "compiled")(1)
        return seen

    assert errors_seen(False) == errors_seen(True)
