"""Generation 0: the twin of `deap_engine.initial_population`."""

import numpy as np

from gp_problems.compiled.arena import MAX_ARITY, measure
from gp_problems.compiled.jit import inline, kernel
from gp_problems.compiled.twister import below, uniform
from gp_problems.problem import DUPLICATE_RETRIES, MAX_INITIAL_DEPTH, MIN_INITIAL_DEPTH

LARGEST_INITIAL_TREE = sum(MAX_ARITY**level for level in range(MAX_INITIAL_DEPTH))
STACK_SIZE = MAX_ARITY * MAX_INITIAL_DEPTH


class Seeder:
    """Draws the trees as rows of primitives, where duplicates are easy to find, and plants them."""

    def __init__(self, arities: list[int], population: int) -> None:
        self.arities = np.array(arities)
        self.functions = int(np.count_nonzero(arities))
        # Room for the worst case. The pages that are never written take no memory.
        self.primitives = np.empty(population * LARGEST_INITIAL_TREE, np.uint8)
        self.starts = np.zeros(population + 1, np.int64)
        self.seen = np.empty(2 << population.bit_length(), np.int64)
        self.stack = np.empty(STACK_SIZE, np.int64)

    def draw(self, stream: np.ndarray) -> int:
        """Draw a population, and return its number of nodes."""
        self.seen.fill(-1)
        _draw_population(
            stream,
            self.arities,
            self.functions,
            self.primitives,
            self.starts,
            self.seen,
            self.stack,
        )
        return int(self.starts[-1])

    def plant(self, nodes: np.ndarray, used: int, roots: np.ndarray) -> int:
        """Add the drawn trees to the arena, fill in `roots`, and return the nodes then in use."""
        return _plant(
            self.arities,
            self.functions,
            self.primitives,
            self.starts,
            self.stack,
            nodes,
            used,
            roots,
        )


@kernel
def _draw_population(
    stream: np.ndarray,
    arities: np.ndarray,
    functions: int,
    primitives: np.ndarray,
    starts: np.ndarray,
    seen: np.ndarray,
    stack: np.ndarray,
) -> None:
    for tree in range(len(starts) - 1):
        for _ in range(1 + DUPLICATE_RETRIES):
            length = _draw_tree(stream, arities, functions, primitives[starts[tree] :], stack)
            starts[tree + 1] = starts[tree] + length
            if _add_if_new(seen, primitives, starts, tree):
                break


@inline
def _draw_tree(
    stream: np.ndarray, arities: np.ndarray, functions: int, tree: np.ndarray, depths: np.ndarray
) -> int:
    choices = len(arities) if uniform(stream) < 0.5 else functions
    depths[0] = MIN_INITIAL_DEPTH + below(stream, MAX_INITIAL_DEPTH - MIN_INITIAL_DEPTH + 1)
    open_slots, length = 1, 0
    while open_slots:
        open_slots -= 1
        depth = depths[open_slots]
        if depth == 1:
            tree[length] = functions + below(stream, len(arities) - functions)
        else:
            tree[length] = primitive = below(stream, choices)
            for slot in range(MAX_ARITY):  # a fixed count, which the processor can predict
                depths[open_slots + slot] = depth - 1
            open_slots += arities[primitive]
        length += 1
    return length


@inline
def _add_if_new(seen: np.ndarray, primitives: np.ndarray, starts: np.ndarray, tree: int) -> bool:
    """`seen` is a hash set of tree numbers, at most half full."""
    drawn = primitives[starts[tree] : starts[tree + 1]]
    scrambled = 0
    for primitive in drawn:
        scrambled = (scrambled + primitive + 1) * 0x2545F4914F6CDD1D
    slot = (scrambled >> 32) & (len(seen) - 1)
    while seen[slot] >= 0:
        earlier = seen[slot]
        if _equal(drawn, primitives[starts[earlier] : starts[earlier + 1]]):
            return False
        slot = (slot + 1) & (len(seen) - 1)
    seen[slot] = tree
    return True


@inline
def _equal(first: np.ndarray, second: np.ndarray) -> bool:
    if len(first) != len(second):
        return False
    matching = 0
    while matching < len(first) and first[matching] == second[matching]:
        matching += 1
    return matching == len(first)


@kernel
def _plant(
    arities: np.ndarray,
    functions: int,
    primitives: np.ndarray,
    starts: np.ndarray,
    subtrees: np.ndarray,
    nodes: np.ndarray,
    used: int,
    roots: np.ndarray,
) -> int:
    for tree in range(len(roots)):
        waiting = 0
        for position in range(starts[tree + 1] - 1, starts[tree] - 1, -1):
            primitive = primitives[position]
            arity = arities[primitive]
            if arity == 0:
                subtrees[waiting] = 1 + primitive - functions
            else:
                nodes[used].primitive = primitive
                for slot in range(MAX_ARITY):
                    nodes[used].children[slot] = subtrees[waiting - 1 - slot] if slot < arity else 0
                measure(nodes, used)
                waiting -= arity
                subtrees[waiting] = used
                used += 1
            waiting += 1
        roots[tree] = subtrees[0]
    return used
