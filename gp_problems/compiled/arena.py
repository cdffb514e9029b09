"""Trees as immutable nodes in one array, shared between parents and children.

A tree is the index of its root. Node 0 is the empty node that stands in unused child slots, and
each terminal exists once, after it. A node always comes after its children, so one sweep over the
array can evaluate, or move, them all.
"""

import numpy as np

from gp_problems.compiled.jit import inline, kernel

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

# 16 MB: runs with a population of 500 never need compacting, and a smaller arena is no faster.
SMALLEST_CAPACITY = 1 << 19


class Arena:
    """The nodes of a run, in storage that is kept from run to run."""

    def __init__(self, functions: int, terminals: int) -> None:
        self.first_function_node = 1 + terminals
        self.nodes = np.zeros(self.first_function_node + SMALLEST_CAPACITY, NODE)
        leaves = self.nodes[1 : self.first_function_node]
        leaves["count"][:, TERMINALS] = leaves["depth"] = 1
        leaves["primitive"] = range(functions, functions + terminals)
        self.clear()

    def clear(self) -> None:
        self.used = self.first_function_node

    def has_room(self, extra: int) -> bool:
        return self.used + extra <= len(self.nodes)

    def make_room(self, extra: int, roots: np.ndarray) -> None:
        """Drop the nodes that `roots` do not reach, renumber the rest, and grow if still tight."""
        places = np.zeros(self.used, np.uint32)
        self.used = _compact(self.nodes, self.first_function_node, roots, places)
        self.nodes = with_room(self.nodes, 2 * (self.used + extra), keep=self.used)


def with_room(array: np.ndarray, rows: int, keep: int = 0) -> np.ndarray:
    """`array` if it has that many rows; otherwise a larger one with the same first `keep` rows."""
    if rows <= len(array):
        return array
    larger = np.empty((rows + rows // 2, *array.shape[1:]), array.dtype)
    larger[:keep] = array[:keep]
    return larger


@inline
def count(nodes: np.ndarray, node: int, kind: int) -> int:
    return int(np.int64(nodes[node].count[kind]))


@inline
def size(nodes: np.ndarray, node: int) -> int:
    return count(nodes, node, FUNCTIONS) + count(nodes, node, TERMINALS)


@inline
def child(nodes: np.ndarray, node: int, slot: int) -> int:
    return int(np.int64(nodes[node].children[slot]))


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
def _compact(nodes: np.ndarray, first_movable: int, roots: np.ndarray, places: np.ndarray) -> int:
    for root in roots:
        places[root] = 1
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
    for index in range(len(roots)):
        roots[index] = places[roots[index]]
    return used
