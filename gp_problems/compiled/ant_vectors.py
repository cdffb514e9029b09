"""Arithmetic on WIDTH unsigned 32-bit numbers at once, for use in kernels.

Operators work element by element and wrap around, an integer on the right stands for WIDTH copies
of itself, and a comparison gives ones and zeros. LLVM turns this into whatever vector instructions
the processor has. It can do the same for a plain loop, but a small edit often stops it.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 32
Vector = Any

_WORD = ir.IntType(32)
_WORDS = ir.VectorType(_WORD, WIDTH)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WORDS))


def aligned_zeros(length: int) -> np.ndarray:
    """An array that starts where a line of the processor's cache does, as vectors like best."""
    array = np.zeros(length + WIDTH, np.uint32)
    return array[-array.ctypes.data // array.itemsize % WIDTH :][:length]


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _VECTOR:
        return value
    word = context.cast(builder, value, kind, types.uint32)
    first = builder.insert_element(_WORDS(None), word, _WORD(0))
    return builder.shuffle_vector(first, first, _WORDS(None))


def _define(operation: Any, instruction: str) -> None:
    """Give vectors an operator. `instruction` is an LLVM instruction or a comparison's sign."""

    def result_type(left: Any, right: Any) -> Any:
        return _VECTOR if left == _VECTOR else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments[0], _as_vector(context, builder, arguments[1], signature.args[1])
        if instruction[0].isalpha():
            return getattr(builder, instruction)(left, right)
        return builder.zext(builder.icmp_unsigned(instruction, left, right), _WORDS)

    type_callable(operation)(lambda context: result_type)
    lower_builtin(operation, _VectorType, types.Any)(generate)


for _operation, _instruction in {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.and_: "and_",
    operator.lshift: "shl",
    operator.rshift: "lshr",
    operator.lt: "<",
    operator.eq: "==",
    operator.ne: "!=",
}.items():
    _define(_operation, _instruction)


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    array = context.make_array(kind)(context, builder, array)
    if numba.config.BOUNDSCHECK:
        for index in (start, builder.add(start, start.type(WIDTH - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [start]), _WORDS.as_pointer())


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """`array[start : start + WIDTH]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature.args[0], *arguments)
        return builder.load(address, align=4, typ=_WORDS)

    return _VECTOR(types.uint32[::1], types.int64), generate


@intrinsic
def store(typing: Any, array: Any, start: Any, vector: Any) -> Any:
    """`array[start : start + WIDTH] = vector`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature.args[0], *arguments[:2])
        builder.store(arguments[2], address, align=4)

    return types.void(types.uint32[::1], types.int64, _VECTOR), generate


@intrinsic
def indices(typing: Any) -> Any:
    """0, 1, 2 and so on."""
    return _VECTOR(), lambda *_: _WORDS(list(range(WIDTH)))


@intrinsic
def where(typing: Any, condition: Any, when_true: Any, when_false: Any) -> Any:
    """As `np.where`. Either choice may be an integer."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        test, *choices = (
            _as_vector(context, builder, *typed)
            for typed in zip(arguments, signature.args, strict=True)
        )
        return builder.select(builder.icmp_unsigned("!=", test, _WORDS(None)), *choices)

    return _VECTOR(_VECTOR, when_true, when_false), generate


@intrinsic
def bits(typing: Any, vector: Any) -> Any:
    """An integer whose bit n says whether element n is not 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = builder.icmp_unsigned("!=", arguments[0], _WORDS(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(_VECTOR), generate


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the elements."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name, kind = f"llvm.vector.reduce.add.v{WIDTH}i32", ir.FunctionType(_WORD, [_WORDS])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return types.uint32(_VECTOR), generate
