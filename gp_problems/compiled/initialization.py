"""Random trees: the twin of `gp_problems/initialization.py`.

A tree is drawn as a row of primitives in prefix order, where duplicates are easy to find, and then
planted in the arena.
"""

from typing import NamedTuple, Self

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from gp_problems.algorithm import DUPLICATE_RETRIES, MUTATION_DEPTH, Algorithm
from gp_problems.compiled.arena import MAX_ARITY, Arena, counts
from gp_problems.compiled.jit import either, inline, kernel, unsigned
from gp_problems.compiled.twister import below, next_word, spare_bits, uniform
from gp_problems.primitives import Primitives

MAX_PRIMITIVES = 127  # so that a draw, which can be twice as large, fits in a byte
# Keeps every count and index within the 32 bits that it is stored in.
MAX_POPULATION_NODES = 500_000_000


def largest_tree(arity: int, depth: int) -> int:
    return sum(arity**level for level in range(depth))


class Grammar(NamedTuple):
    """`Primitives` for kernels, with the space that making a tree needs."""

    arities: np.ndarray  # of every byte, as draws are looked up before they are rejected
    functions: int
    primitives: int
    random_constant: int  # its number, or one that no node has
    known: np.ndarray
    stack: np.ndarray
    row: np.ndarray  # holds any random tree

    @classmethod
    def of(cls, primitives: Primitives, algorithm: Algorithm) -> Self:
        count, depth = len(primitives.listed), max(algorithm.initial_depth[1], MUTATION_DEPTH)
        return cls(
            np.pad(primitives.arities, (0, 256 - count)).astype(np.uint8),
            len(primitives.functions),
            count,
            count - bool(primitives.constant_range),
            primitives.known,
            stack=np.zeros(MAX_ARITY * (1 + depth), np.uint32),
            row=np.empty(largest_tree(int(primitives.arities.max()), depth), np.uint8),
        )


class InitialPopulation:
    def __init__(self, grammar: Grammar, algorithm: Algorithm) -> None:
        size, largest = algorithm.population, len(grammar.row)
        self.grammar, self.limits = grammar, (*algorithm.initial_depth, algorithm.most_nodes)
        self.rows = np.empty(min(size * largest, MAX_POPULATION_NODES + largest), np.uint8)
        self.starts = np.zeros(size + 1, np.int64)
        self.seen = np.empty(2 << size.bit_length(), np.int32)

    def draw(self, stream: np.ndarray) -> int:
        """Returns the trees' total size. It stops short if that passes `MAX_POPULATION_NODES`."""
        self.seen.fill(-1)
        return _draw_all(stream, self.grammar, self.limits, self.rows, self.starts, self.seen)

    def plant(self, arena: Arena, roots: np.ndarray) -> None:
        arena.reserve(self.starts.item(-1))
        arena.used = _plant_all(
            self.grammar, self.rows, self.starts, arena.nodes, arena.used, roots
        )


@kernel
def _draw_all(
    stream: np.ndarray,
    grammar: Grammar,
    limits: tuple[int, int, int],
    rows: np.ndarray,
    starts: np.ndarray,
    seen: np.ndarray,
) -> int:
    least_depth, greatest_depth, most_nodes = limits
    for tree in range(len(starts) - 1):
        if starts[tree] > MAX_POPULATION_NODES:
            return starts[tree]
        tries = 0
        while tries <= DUPLICATE_RETRIES:
            grow = uniform(stream) < 0.5
            depth = least_depth + below(stream, greatest_depth - least_depth + 1)
            length = random_tree(stream, grammar, depth, grow, rows[starts[tree] :])
            starts[tree + 1] = starts[tree] + length
            if length <= most_nodes:
                tries += 1
                if _add_if_new(seen, rows, starts, tree, grammar.random_constant):
                    break
    return starts[-1]


@inline
def random_tree(
    stream: np.ndarray, grammar: Grammar, depth: int, grow: bool, row: np.ndarray
) -> int:
    """Write a tree into `row`, and return its size.

    Each turn of the loop takes one word, whether or not Python would reject it, and so has no
    branch. Each hexadecimal digit counts the open slots of one level, with the lowest level last.
    """
    functions, primitives = grammar.functions, grammar.primitives
    choices = primitives if grow else functions
    open_slots, length = 1 << 4 * (depth - 1), 0
    while open_slots:
        word, digit = next_word(stream), trailing_zeros(open_slots) & -4
        terminal = functions + (word >> spare_bits(primitives - functions))
        choice = word >> spare_bits(choices)
        arity, at_limit = np.int64(grammar.arities[unsigned(choice)]), open_slots & 15 != 0
        accepted = either(at_limit, terminal < primitives, choice < choices)
        row[unsigned(length)] = either(at_limit, terminal, choice)
        length += accepted
        above_limit = either(choice < choices, arity - 16, 0) << digit >> 4
        open_slots += either(at_limit, -np.int64(terminal < primitives), above_limit)
    return length


@inline
def _add_if_new(
    seen: np.ndarray, rows: np.ndarray, starts: np.ndarray, tree: int, random_constant: int
) -> bool:
    """`seen` is a hash set of tree numbers, at most half full."""
    drawn = rows[starts[tree] : starts[tree + 1]]
    scrambled = 0
    for primitive in drawn:
        if primitive == random_constant:
            return True
        scrambled = scrambled * 33 + primitive + 1
    slot = (scrambled * 0x2545F4914F6CDD1D >> 32) & (len(seen) - 1)
    while seen[slot] >= 0:
        earlier = seen[slot]
        if equal(drawn, rows[starts[earlier] : starts[earlier + 1]]):
            return False
        slot = (slot + 1) & (len(seen) - 1)
    seen[slot] = tree
    return True


@inline
def equal(first: np.ndarray, second: np.ndarray) -> bool:
    if len(first) != len(second):
        return False
    matching = 0
    while matching < len(first) and first[unsigned(matching)] == second[unsigned(matching)]:
        matching += 1
    return matching == len(first)


@kernel
def _plant_all(
    grammar: Grammar,
    rows: np.ndarray,
    starts: np.ndarray,
    nodes: np.ndarray,
    used: int,
    roots: np.ndarray,
) -> int:
    for tree in range(len(roots)):
        roots[tree], used = plant(grammar, rows[starts[tree] : starts[tree + 1]], nodes, used)
    return used


@inline
def plant(grammar: Grammar, row: np.ndarray, nodes: np.ndarray, used: int) -> tuple[int, int]:
    """Add a tree to the arena, last node first. Returns its root and the nodes then in use."""
    subtrees, top = grammar.stack, MAX_ARITY - 1  # unused slots read below the stack's bottom
    for position in range(len(row) - 1, -1, -1):
        primitive = int(np.int64(row[unsigned(position)]))
        arity = int(np.int64(grammar.arities[unsigned(min(primitive, grammar.primitives))]))
        subtree = 1 + primitive - grammar.functions
        if (arity != 0) | (primitive >= grammar.random_constant):
            if primitive == grammar.random_constant:
                primitive = grammar.known[0]
                grammar.known[0] += 1
            subtree, node, total, depth = used, nodes[unsigned(used)], 1 if arity else 1 << 32, 0
            for slot in range(MAX_ARITY):
                below = unsigned(either(slot < arity, subtrees[unsigned(top - slot)], 0))
                node.children[slot] = below
                total, depth = total + counts(nodes, below), max(depth, nodes[below].depth)
            node.counts, node.depth, node.primitive = total, depth + 1, primitive
            used += 1
        top += 1 - arity
        subtrees[unsigned(top)] = subtree
    return int(np.int64(subtrees[top])), used
