"""Trees as immutable nodes in one array, shared between parents and children.

A tree is the index of its root. Node 0 is the empty node that stands in unused child slots, and
each terminal exists once, after it. Random constants are made as function nodes are. A node always
comes after its children, so one sweep over the array can evaluate, or move, them all.
"""

import math
from typing import Any

import numpy as np

from gp_problems.compiled.jit import inline, kernel, unsigned
from gp_problems.primitives import Primitives
from gp_problems.problem import terminals_of

MAX_ARITY = 4
FUNCTIONS, TERMINALS = 0, 1  # the two kinds of node, and their places in `count`
# `count` has the nodes of each kind in this subtree. `counts` is the same eight bytes as one
# number, so that one addition sums both. Primitives are numbered with the functions first.
NODE = np.dtype(
    {
        "names": ["children", "count", "counts", "depth", "primitive"],
        "formats": [(np.uint32, MAX_ARITY), (np.uint32, 2), np.int64, np.uint32, np.uint32],
        "offsets": [0, 16, 16, 24, 28],
    }
)

CACHE_LINE = 64
FIRST_LIMIT = 16 << 20  # bytes, with the scorer's: a run with a population of 500 seldom fills it
GROWTH = 3  # after compacting, the arena is full again at this many times the size
MOST_NODES = (1 << 32) // MAX_ARITY  # a node and one of its slots must fit in 32 bits


class Arena:
    """The nodes of a run, in storage that is kept from run to run.

    Kernels check no bounds, so `reserve` must make room for their worst case. Pages that are never
    written take no memory.
    """

    def __init__(self, primitives: Primitives, scorer_bytes_per_node: int) -> None:
        functions, terminals = len(primitives.functions), len(terminals_of(primitives.deap_set))
        # Kernels are compiled for a tuple's length, which unrolls their loops over a node's slots.
        self.slots = tuple(range(max(2, *primitives.arities)))
        self.constants = np.zeros(0)  # the value of each random constant, by its `primitive`
        self.first_limit = FIRST_LIMIT // (NODE.itemsize + scorer_bytes_per_node)
        self.first_function_node = 1 + terminals
        self.nodes = np.zeros(self.first_function_node, NODE)
        leaves = self.nodes[1 : self.first_function_node]
        leaves["count"][:, TERMINALS] = leaves["depth"] = 1
        leaves["primitive"] = range(functions, functions + terminals)
        self.clear()

    def clear(self) -> None:
        self.used, self.limit = self.first_function_node, self.first_limit
        self.scored = self.first_function_node  # a scorer knows the outputs of the nodes below this

    def reserve(self, extra: int) -> None:
        if self.used + extra > MOST_NODES:
            raise MemoryError
        self.nodes = with_room(self.nodes, self.used + extra, keep=self.used)

    def numbers(self, root: int) -> list[int]:
        """A tree's primitives, in prefix order."""
        primitives = np.empty(size_of(self.nodes["counts"].item(root)), np.uint32)
        _write_prefix(self.nodes, root, primitives)
        return primitives.tolist()

    def is_full(self) -> bool:
        return self.used > self.limit

    def compact(self, *live: np.ndarray | list[int]) -> np.ndarray:
        """Drop the nodes that no root in `live` reaches. Returns where each of the rest went."""
        places = np.zeros(self.used, np.uint32)
        for roots in live:
            places[roots] = 1
        self.used = _compact(self.nodes, self.first_function_node, places)
        self.limit = max(self.first_limit, GROWTH * self.used)
        self.scored = self.first_function_node
        return places


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """NumPy aligns to 16 bytes only, so nodes and vectors would lie across two cache lines."""
    memory = np.zeros(math.prod(shape) * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, offset=-memory.ctypes.data % CACHE_LINE)


def with_room(array: np.ndarray, rows: int, keep: int = 0) -> np.ndarray:
    """`array` if it has that many rows; otherwise a larger one with the same first `keep` rows."""
    if rows <= len(array):
        return array
    larger = aligned_zeros((rows + rows // 2, *array.shape[1:]), array.dtype)
    larger[:keep] = array[:keep]
    return larger


@inline
def counts(nodes: np.ndarray, node: int) -> int:
    return nodes[unsigned(node)].counts


@inline
def of_kind(both_counts: int, kind: int) -> int:
    """One half of `counts`, on the little-endian processors that Numba supports."""
    return both_counts >> 32 * kind & 0xFFFFFFFF


@inline
def size_of(both_counts: Any) -> Any:
    return (both_counts & 0xFFFFFFFF) + (both_counts >> 32)


@inline
def count(nodes: np.ndarray, node: int, kind: int) -> int:
    return int(np.int64(nodes[unsigned(node)].count[unsigned(kind)]))


@inline
def child(nodes: np.ndarray, node: int, slot: int) -> int:
    return int(np.int64(nodes[unsigned(node)].children[unsigned(slot)]))


@kernel
def _write_prefix(nodes: np.ndarray, root: int, primitives: np.ndarray) -> None:
    primitives[0] = root
    for position in range(len(primitives)):  # a cell holds its node until its turn comes
        node, following = primitives[position], position + 1
        primitives[position] = nodes[node].primitive
        for slot in range(MAX_ARITY):
            below = child(nodes, node, slot)
            if below != 0:
                primitives[following] = below
                following += size_of(counts(nodes, below))


@kernel
def _compact(nodes: np.ndarray, first_movable: int, places: np.ndarray) -> int:
    """`places` marks the roots to keep, and ends with the new place of each node that is kept."""
    for node in range(len(places) - 1, first_movable - 1, -1):
        if places[node]:
            for slot in range(MAX_ARITY):
                places[child(nodes, node, slot)] = 1
    for node in range(first_movable):
        places[node] = node
    used = first_movable
    for node in range(first_movable, len(places)):
        if places[node]:
            nodes[used] = nodes[node]
            for slot in range(MAX_ARITY):
                nodes[used].children[slot] = places[child(nodes, used, slot)]
            places[node] = used
            used += 1
    return used
