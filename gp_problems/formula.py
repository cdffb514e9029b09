"""A regression target as a user types it. The text is parsed, and never executed."""

import ast
import math
import operator
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

Point = tuple[float, ...]
Term = Callable[[Point], float]

MAX_LENGTH = 300  # characters other than spaces
VARIABLES = ("x", "y")
FUNCTIONS = {name: getattr(math, name) for name in ("sin", "cos", "exp", "log", "sqrt")}
ALLOWED = f"x, y, numbers, pi, + - * / **, and {', '.join(FUNCTIONS)}"


SIGNS: dict[type, Callable[[float], float]] = {ast.UAdd: operator.pos, ast.USub: operator.neg}
OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


@dataclass(frozen=True)
class Formula:
    text: str  # with standard spacing and brackets
    variables: tuple[str, ...]
    term: Term
    poles: tuple[Term, ...]

    def value_at(self, point: Point) -> float:
        return value_at(self.term, point)


def value_at(term: Term, point: Point) -> float:
    """NaN where the term has no value."""
    try:
        return term(point)
    except (ArithmeticError, ValueError):
        return math.nan


@lru_cache
def read_formula(text: str) -> Formula:
    text = " ".join(text.lower().split())
    if (length := len(text.replace(" ", ""))) > MAX_LENGTH:
        raise ValueError(f"target must have at most {MAX_LENGTH} characters, not {length:,}")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, MemoryError):  # the last is Python's for too deep a nesting
        raise ValueError(
            f"target {text!r} is not a formula such as x**5 - 2*x**3 + x: it may use {ALLOWED}"
        ) from None
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    try:
        term, standard = _term(tree), ast.unparse(tree).replace(" ** ", "**").replace(" * ", "*")
    except RecursionError:
        raise ValueError("target is nested too deeply") from None
    if "y" in names and "x" not in names:
        raise ValueError(f"target {text!r} has y without x: call a single variable x")
    variables = VARIABLES if "y" in names else VARIABLES[:1]
    return Formula(standard, variables, term, tuple(map(_term, _poles(tree))))


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(int() | float() as number):
            if number <= sys.float_info.max:
                return lambda point: float(number)
            raise ValueError("target has a number that is too large")
        case ast.Name(name) if name in VARIABLES:
            return operator.itemgetter(VARIABLES.index(name))
        case ast.Name("pi"):
            return lambda point: math.pi
        case ast.UnaryOp(sign, operand) if type(sign) in SIGNS:
            return _applied(SIGNS[type(sign)], _term(operand))
        case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
            return _applied(FUNCTIONS[name], _term(argument))
        case ast.BinOp(base, ast.Pow(), ast.Constant(int() as times)) if times in range(1, 17):
            # A product, from left to right, is the same on every machine, which `pow` is not.
            return _applied(lambda factor: math.prod([factor] * times), _term(base))
        case ast.BinOp(left, symbol, right) if type(symbol) in OPERATORS:
            combine, first, second = OPERATORS[type(symbol)], _term(left), _term(right)
            return lambda point: combine(first(point), second(point))
        case ast.BinOp(op=ast.BitXor()):
            raise ValueError("target cannot use ^: write a power as x**2")
    raise ValueError(f"target cannot use {ast.unparse(node)!r}: it may use {ALLOWED}")


def _applied(function: Callable[[float], float], argument: Term) -> Term:
    return lambda point: function(argument(point))


def _poles(tree: ast.expr) -> Iterator[ast.expr]:
    """The parts of a formula that make it infinite where they are 0."""
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(_, ast.Div(), part) | ast.Call(ast.Name("log"), [part]):
                yield part
            case ast.BinOp(part, ast.Pow(), exponent) if not isinstance(exponent, ast.Constant):
                yield part


@lru_cache
def worst_points(text: str, low: float, high: float) -> list[Point]:
    """Where in its range a formula is most likely to have no finite value."""
    formula = read_formula(text)
    suspects = [formula.term, *(_applied(lambda part: 1 / part, pole) for pole in formula.poles)]
    return [_peak(term, [(low, high)] * len(formula.variables)) for term in suspects]


def _peak(term: Term, box: list[tuple[float, float]]) -> Point:
    """A point at which a term has no value or, failing that, seems to be largest.

    One grid would step over a pole, so finer and finer ones close in, down to neighbouring floats.
    """

    def height(point: Point) -> float:
        value = value_at(term, point)
        return math.inf if math.isnan(value) else abs(value)

    (low, high), intervals = box[0], 1024 if len(box) == 1 else 64
    for _ in range(30):
        axes = [np.linspace(start, stop, intervals + 1).tolist() for start, stop in box]
        peak = max(product(*axes), key=height)
        if height(peak) == math.inf:
            break
        step = max(stop - start for start, stop in box) / intervals
        box, intervals = [(max(low, at - step), min(high, at + step)) for at in peak], 8
    return peak
