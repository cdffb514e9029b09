"""Vectors of 32 unsigned 32-bit numbers. They wrap around, and comparing gives ones and zeros.

A loop over vectors may read and write up to WIDTH numbers past its end.
"""

import operator
from typing import Any

import numba
from llvmlite import ir

from gp_problems.compiled.vectors import Generate, VectorType, call_llvm

WIDTH = 32
Vector = Any
_WORDS = VectorType(numba.uint32, ir.IntType(32), widths=(WIDTH,))


def _comparison(sign: str) -> Generate:
    return lambda builder, a, b: builder.zext(builder.icmp_unsigned(sign, a, b), a.type)


def _is_set(builder: Any, words: Any) -> Any:
    return builder.icmp_unsigned("!=", words, words.type(None))


def _bits(builder: Any, words: Any) -> Any:
    return builder.zext(builder.bitcast(_is_set(builder, words), ir.IntType(WIDTH)), ir.IntType(64))


def _total(builder: Any, words: Any) -> Any:
    return call_llvm(builder, "vector.reduce.add", words.type.element, words)


_WORDS.define(operator.add, ir.IRBuilder.add)
_WORDS.define(operator.sub, ir.IRBuilder.sub)
_WORDS.define(operator.mul, ir.IRBuilder.mul)
_WORDS.define(operator.and_, ir.IRBuilder.and_)
_WORDS.define(operator.lshift, ir.IRBuilder.shl)
_WORDS.define(operator.rshift, ir.IRBuilder.lshr)
_WORDS.define(operator.lt, _comparison("<"))
_WORDS.define(operator.eq, _comparison("=="))
_WORDS.define(operator.ne, _comparison("!="))

load, store = _WORDS.memory_access()
total = _WORDS.reduction(numba.uint32, _total)
bits = _WORDS.reduction(numba.int64, _bits)  # bit n says whether lane n is not 0
indices = _WORDS.function(lambda builder: _WORDS.parts[0](list(range(WIDTH))))  # 0, 1, 2...
# As `np.where`.
where = _WORDS.function(lambda builder, test, a, b: builder.select(_is_set(builder, test), a, b))
