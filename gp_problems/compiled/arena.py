"""Trees as immutable nodes in one array, shared between parents and children.

A tree is the index of its root. Node 0 is the empty node that stands in unused child slots, and
each terminal exists once, after it. A node always comes after its children, so one sweep over the
array can evaluate, or move, them all.
"""

import numpy as np

from gp_problems.compiled.jit import inline, kernel, unsigned

MAX_ARITY = 4
FUNCTIONS, TERMINALS = 0, 1  # the two kinds of node, and their places in `count`
NODE = np.dtype(
    [
        ("children", np.uint32, MAX_ARITY),
        ("count", np.uint32, 2),  # the nodes of each kind in this subtree
        ("depth", np.uint32),
        ("primitive", np.uint32),  # functions are numbered first, then terminals
    ]
)

FIRST_LIMIT = 1 << 18  # nodes: 8 MB, which a run with a population of 500 seldom fills
MOST_NODES = (1 << 32) // MAX_ARITY  # a node and one of its slots must fit in 32 bits


class Arena:
    """The nodes of a run, in storage that is kept from run to run.

    Kernels check no bounds, so `reserve` must make room for their worst case. Pages that are never
    written take no memory.
    """

    def __init__(self, functions: int, terminals: int) -> None:
        self.first_function_node = 1 + terminals
        self.nodes = np.zeros(self.first_function_node + FIRST_LIMIT, NODE)
        leaves = self.nodes[1 : self.first_function_node]
        leaves["count"][:, TERMINALS] = leaves["depth"] = 1
        leaves["primitive"] = range(functions, functions + terminals)
        self.clear()

    def clear(self) -> None:
        self.used, self.limit = self.first_function_node, FIRST_LIMIT

    def reserve(self, extra: int) -> None:
        if self.used + extra > MOST_NODES:
            raise MemoryError
        self.nodes = with_room(self.nodes, self.used + extra, keep=self.used)

    def is_full(self) -> bool:
        return self.used > self.limit

    def compact(self, *live: np.ndarray) -> None:
        """Drop the nodes that no root in `live` reaches, and renumber the rest, in `live` too."""
        places = np.zeros(self.used, np.uint32)
        for roots in live:
            places[roots] = 1
        self.used = _compact(self.nodes, self.first_function_node, places)
        for roots in live:
            roots[:] = places[roots]
        self.limit = max(FIRST_LIMIT, 4 * self.used)


def with_room(array: np.ndarray, rows: int, keep: int = 0) -> np.ndarray:
    """`array` if it has that many rows; otherwise a larger one with the same first `keep` rows."""
    if rows <= len(array):
        return array
    larger = np.empty((rows + rows // 2, *array.shape[1:]), array.dtype)
    larger[:keep] = array[:keep]
    return larger


@inline
def count(nodes: np.ndarray, node: int, kind: int) -> int:
    return int(np.int64(nodes[unsigned(node)].count[unsigned(kind)]))


@inline
def size(nodes: np.ndarray, node: int) -> int:
    return count(nodes, node, FUNCTIONS) + count(nodes, node, TERMINALS)


@inline
def child(nodes: np.ndarray, node: int, slot: int) -> int:
    return int(np.int64(nodes[unsigned(node)].children[unsigned(slot)]))


@inline
def measure(nodes: np.ndarray, node: int) -> None:
    """Fill in a function node's counts and depth from its children's."""
    functions, terminals, depth = 1, 0, 0
    for slot in range(MAX_ARITY):
        below = child(nodes, node, slot)
        functions += count(nodes, below, FUNCTIONS)
        terminals += count(nodes, below, TERMINALS)
        depth = max(depth, nodes[below].depth)
    nodes[node].count[FUNCTIONS] = functions
    nodes[node].count[TERMINALS] = terminals
    nodes[node].depth = depth + 1


@kernel
def write_prefix(nodes: np.ndarray, root: int, primitives: np.ndarray) -> None:
    """Spell a tree out as DEAP stores it, into an array of the tree's size."""
    primitives[0] = root
    for position in range(len(primitives)):  # a cell holds its node until its turn comes
        node = primitives[position]
        primitives[position] = nodes[node].primitive
        following = position + 1
        for below in nodes[node].children:
            if below:
                primitives[following] = below
                following += size(nodes, below)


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
