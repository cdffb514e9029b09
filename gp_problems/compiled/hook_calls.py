"""A generation's calls of a user's crossover or mutation, in a compiled loop if it is Numba's."""

import inspect
from contextlib import suppress
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import (
    NativeValue,
    box,
    intrinsic,
    is_jitted,
    make_attribute_wrapper,
    models,
    register_model,
    unbox,
)

from gp_problems.hooks import Hook, Parent, read_only

NUMBERS, ARITIES, SIZES, LEVELS, SUBTREES = range(5)  # the rows that trees are spelled out in


class ParentType(types.Type):
    """`Parent`, as Numba's functions see it."""


PARENT, ROW = ParentType("Parent"), types.Array(types.int64, 1, "C", readonly=True)
FIELDS = tuple(Parent.__annotations__)
register_model(ParentType)(
    lambda manager, kind: models.StructModel(manager, kind, [(name, ROW) for name in FIELDS])
)
for _name in FIELDS:
    make_attribute_wrapper(ParentType, _name, _name)


@unbox(ParentType)
def _from_python(kind: Any, parent: Any, c: Any) -> Any:
    rows = []
    for name in FIELDS:
        array = c.pyapi.object_getattr_string(parent, name)
        rows.append(c.unbox(ROW, array).value)
        c.pyapi.decref(array)
    failed = cgutils.is_not_null(c.builder, c.pyapi.err_occurred())
    return NativeValue(cgutils.make_anonymous_struct(c.builder, rows), is_error=failed)


@box(ParentType)
def _to_python(kind: Any, parent: Any, c: Any) -> Any:
    rows = [c.box(ROW, row) for row in cgutils.unpack_tuple(c.builder, parent, len(FIELDS))]
    make = c.pyapi.unserialize(c.pyapi.serialize_object(Parent))
    return c.pyapi.call_function_objargs(make, rows)


@intrinsic
def _parent_at(typing: Any, trees: Any, start: Any) -> Any:
    """A view of the spelled trees that owns nothing, which spares all reference counting."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block, rows = context.make_array(trees)(context, builder, arguments[0]), []
        width = builder.extract_value(block.shape, 1)
        offsets = [builder.mul(width, width.type(row)) for row in range(len(FIELDS))]
        data = [builder.gep(block.data, [builder.add(offset, arguments[1])]) for offset in offsets]
        size, step = builder.load(data[SIZES]), block.itemsize
        for address in data:
            row = context.make_array(ROW)(context, builder)
            context.populate_array(
                row, data=address, shape=[size], strides=[step], itemsize=step, meminfo=None
            )
            rows.append(row._getvalue())
        return cgutils.make_anonymous_struct(builder, rows)

    return PARENT(trees, types.int64), generate


class Caller:
    """Makes a child for each of the parents that begin at `starts` in `trees`."""

    def __init__(self, arities: np.ndarray) -> None:
        self.arities, self.children = arities, np.empty(0, np.int64)
        self.hook: Hook | None = None

    def __call__(self, hook: Hook, trees: np.ndarray, starts: np.ndarray) -> tuple[Any, Any]:
        """Returns all children's nodes in one array, and where each begins and the last ends."""
        edges = np.zeros(len(starts) + 1, np.int64)
        arrays = (trees, starts, self.arities), (self.children, edges)
        if hook is not self.hook:  # a new run
            self.hook, self.loop = hook, None
            # Whatever is amiss, a call from Python names it just as the DEAP engine does.
            with suppress(Exception):
                if is_jitted(hook.function):
                    self.leading = hook.function, hook.rng, _in_order(hook)
                    loop = _cross_all if hook.name == "crossover" else _mutate_all
                    self.loop = loop.compile(tuple(map(numba.typeof, self.leading + arrays)))
        if not self.loop:
            children = self._call_from_python(hook, trees, starts.tolist())
            edges[1:] = np.cumsum(list(map(len, children)))
            return np.concatenate(children), edges
        try:
            self.children = self.loop(*self.leading, *arrays)
        except (Exception, SystemExit) as error:
            raise hook.stopped_by(error) from error
        return self.children, edges

    def _call_from_python(self, hook: Hook, trees: np.ndarray, starts: list[int]) -> list[Any]:
        parents = {}
        for start in set(starts):  # copies, which the function may keep
            end = start + trees.item(SIZES, start)
            parents[start] = Parent(*read_only(trees[: len(FIELDS), start:end], np.int64))
        return hook.make_children([parents[start] for start in starts], self.arities)


def _in_order(hook: Hook) -> tuple[Any, ...]:
    """The function's options and defaults, since Numba cannot pass on keywords."""
    bound = inspect.signature(hook.function.py_func).bind(None, None, None, **hook.options)
    bound.apply_defaults()
    return (*bound.args[3:], *bound.kwargs.values())


# These are compiled for the user's function, so they cannot be cached. Keep them small.
@numba.njit(no_cfunc_wrapper=True)
def _cross_all(function: Any, rng: Any, options: Any, given: Any, made: Any) -> np.ndarray:
    (trees, starts, _), (children, edges) = given, made
    for place in range(0, len(starts), 2):
        first, second = _parent_at(trees, starts[place]), _parent_at(trees, starts[place + 1])
        pair = function(first, second, rng, *options)
        if len(pair) != 2:
            raise ValueError("a crossover must return two children")
        one, other = pair
        children = _append(_append(children, edges, place, one), edges, place + 1, other)
    return children


@numba.njit(no_cfunc_wrapper=True)
def _mutate_all(function: Any, rng: Any, options: Any, given: Any, made: Any) -> np.ndarray:
    (trees, starts, arities), (children, edges) = given, made
    for place in range(len(starts)):
        child = function(_parent_at(trees, starts[place]), arities, rng, *options)
        children = _append(children, edges, place, child)
    return children


@numba.njit(no_cfunc_wrapper=True, no_cpython_wrapper=True)
def _append(children: np.ndarray, edges: np.ndarray, place: int, child: np.ndarray) -> np.ndarray:
    np.iinfo(child.dtype)  # compiles only for an array of integers
    start = edges[place]
    edges[place + 1] = start + len(child)
    if start + len(child) > len(children):
        earlier, children = children, np.empty(2 * (start + len(child)), np.int64)
        for position in range(start):
            children[position] = earlier[position]
    for position in range(len(child)):
        children[np.uint64(start + position)] = child[position]
    return children
