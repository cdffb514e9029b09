"""A type of number for kernels that holds 20 floats, and computes on them in vector registers.

Arithmetic works lane by lane, and a plain number stands for itself in every lane. LLVM makes do
with whatever registers the processor has.
"""

import operator
from collections.abc import Callable
from itertools import accumulate
from typing import Any, TypeAlias

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTHS = (8, 8, 4)  # LLVM is slow with a vector whose width is not a power of two
VECTOR_SIZE = sum(WIDTHS)  # the paper's number of points
Floats: TypeAlias = Any

_VECTORS = ir.LiteralStructType([ir.VectorType(ir.DoubleType(), width) for width in WIDTHS])
_FRACTION_BITS, _EXPONENT_BIAS = 52, 1023
_LANE_NUMBER = ir.IntType(32)


class _FloatsType(numba.types.Type):
    pass


_FLOATS = _FloatsType("Floats")


@register_model(_FloatsType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTORS)


def _lane_by_lane(generate: Callable[..., Any]) -> Any:
    """A function for kernels, from one that takes LLVM's builder and vectors of one width."""

    def vector(context: Any, builder: Any, part: int, value: Any, kind: Any) -> Any:
        if kind == _FLOATS:
            return builder.extract_value(value, part)
        number = context.cast(builder, value, kind, numba.float64)
        first = builder.insert_element(_VECTORS.elements[part](None), number, _LANE_NUMBER(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_LANE_NUMBER, WIDTHS[part])(None))

    @intrinsic
    def function(typing: Any, *kinds: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = list(zip(cgutils.unpack_tuple(builder, arguments[0]), kinds, strict=True))
            results = [
                generate(builder, *(vector(context, builder, part, *each) for each in operands))
                for part in range(len(WIDTHS))
            ]
            return cgutils.make_anonymous_struct(builder, results)

        return _FLOATS(numba.types.StarArgTuple.from_types(kinds)), lower

    return function


def _call(builder: Any, name: str, result: Any, *values: Any, fastmath: Any = ()) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    name = f"llvm.{name}.v{values[-1].type.count}f64"
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, values, fastmath=fastmath)


def _llvm_function(name: str) -> Any:
    return _lane_by_lane(lambda builder, *values: _call(builder, name, values[0].type, *values))


def _overload(operation: Callable[..., Any], generate: Callable[..., Any]) -> None:
    function = _lane_by_lane(generate)
    overload(operation, jit_options={"forceinline": True})(
        lambda a, b: (lambda a, b: function(a, b)) if _FLOATS in (a, b) else None
    )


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


_overload(operator.add, ir.IRBuilder.fadd)
_overload(operator.sub, ir.IRBuilder.fsub)
_overload(operator.mul, ir.IRBuilder.fmul)
_overload(operator.truediv, ir.IRBuilder.fdiv)

filled = _lane_by_lane(lambda builder, value: value)
magnitude = _llvm_function("fabs")
nearest_whole = _llvm_function("rint")
multiply_add = _llvm_function("fmuladd")  # a * b + c, rounded once or twice
exponent_of = _lane_by_lane(_exponent)  # ⌊log₂⌋ of a positive, normal float
power_of_two = _lane_by_lane(_power_of_two)  # for a whole exponent from -1022 to 1023
# `if_below(a, b, x, y)` is x where a < b, and y elsewhere, also where a or b is NaN.
if_below = _lane_by_lane(
    lambda builder, a, b, x, y: builder.select(builder.fcmp_ordered("<", a, b), x, y)
)


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, in any order."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = ir.DoubleType()(-0.0)
        for part in cgutils.unpack_tuple(builder, arguments[0]):
            result = _call(
                builder, "vector.reduce.fadd", result.type, result, part, fastmath=["reassoc"]
            )
        return result

    return numba.float64(_FLOATS), lower


def _addresses(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> list[Any]:
    """Of each part of `array[start : start + VECTOR_SIZE]`, a contiguous array of floats."""
    view = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        last = builder.add(start, start.type(VECTOR_SIZE - 1))
        cgutils.do_boundscheck(context, builder, last, view.nitems)
    offsets = [builder.add(start, start.type(lane)) for lane in accumulate(WIDTHS[:-1], initial=0)]
    return [
        builder.bitcast(builder.gep(view.data, [offset]), vector.as_pointer())
        for offset, vector in zip(offsets, _VECTORS.elements, strict=True)
    ]


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addresses = _addresses(context, builder, array, *arguments)
        return cgutils.make_anonymous_struct(builder, [builder.load(a, align=8) for a in addresses])

    return _FLOATS(array, numba.int64), lower


@intrinsic
def store(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for part, address in enumerate(_addresses(context, builder, array, *arguments[:2])):
            builder.store(builder.extract_value(arguments[2], part), address, align=8)

    return numba.void(array, numba.int64, _FLOATS), lower
