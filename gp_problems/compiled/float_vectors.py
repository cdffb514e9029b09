"""Vectors of 20 floats, for regression's points."""

import operator
from typing import Any, TypeAlias

import numba
from llvmlite import ir

from gp_problems.compiled.vectors import VectorType, call_llvm

Floats: TypeAlias = Any
_FLOATS = VectorType(numba.float64, ir.DoubleType(), widths=(8, 8, 4))
VECTOR_SIZE = sum(_FLOATS.widths)  # the paper's number of points
_FRACTION_BITS, _EXPONENT_BIAS = 52, 1023


def _llvm_function(name: str) -> Any:
    return _FLOATS.function(lambda builder, *parts: call_llvm(builder, name, parts[0].type, *parts))


def _exponent(builder: Any, value: Any) -> Any:
    words = ir.VectorType(ir.IntType(64), value.type.count)
    biased = builder.lshr(builder.bitcast(value, words), words(_FRACTION_BITS))
    return builder.fsub(builder.uitofp(biased, value.type), value.type(float(_EXPONENT_BIAS)))


def _power_of_two(builder: Any, exponent: Any) -> Any:
    words = ir.VectorType(ir.IntType(64), exponent.type.count)
    # Adding 2**52 moves a whole number into the lowest bits.
    biased = builder.fadd(exponent, exponent.type(2.0**_FRACTION_BITS + _EXPONENT_BIAS))
    bits = builder.shl(builder.bitcast(biased, words), words(_FRACTION_BITS))
    return builder.bitcast(bits, exponent.type)


def _total(builder: Any, *parts: Any) -> Any:
    sum_ = ir.DoubleType()(-0.0)
    for part in parts:
        sum_ = call_llvm(builder, "vector.reduce.fadd", sum_.type, sum_, part, fastmath=["reassoc"])
    return sum_


_FLOATS.define(operator.add, ir.IRBuilder.fadd)
_FLOATS.define(operator.sub, ir.IRBuilder.fsub)
_FLOATS.define(operator.mul, ir.IRBuilder.fmul)
_FLOATS.define(operator.truediv, ir.IRBuilder.fdiv)

load, store = _FLOATS.memory_access()
total = _FLOATS.reduction(numba.float64, _total)  # the sum of the lanes, in any order
filled = _FLOATS.function(lambda builder, value: value)
magnitude = _llvm_function("fabs")
square_root = _llvm_function("sqrt")
nearest_whole = _llvm_function("rint")
multiply_add = _llvm_function("fmuladd")  # a * b + c, rounded once or twice
exponent_of = _FLOATS.function(_exponent)  # ⌊log₂⌋ of a positive, normal float
power_of_two = _FLOATS.function(_power_of_two)  # for a whole exponent from -1022 to 1023
# `if_below(a, b, x, y)` is x where a < b, and y elsewhere, also where a or b is NaN.
if_below = _FLOATS.function(
    lambda builder, a, b, x, y: builder.select(builder.fcmp_ordered("<", a, b), x, y)
)
