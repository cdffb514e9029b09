"""From the children of a user's crossover or mutation to cuts and grafts, as scorers take them."""

import numpy as np

from gp_problems.algorithm import Algorithm
from gp_problems.compiled.arena import (
    FUNCTIONS,
    MAX_ARITY,
    TERMINALS,
    Arena,
    child,
    counts,
    size_of,
    with_room,
)
from gp_problems.compiled.hook_calls import ARITIES, LEVELS, NUMBERS, SIZES, SUBTREES, Caller
from gp_problems.compiled.initialization import Grammar, equal, plant
from gp_problems.compiled.jit import either, inline, kernel, pinned, unsigned
from gp_problems.compiled.variation import BY_HOOK, Plan
from gp_problems.hooks import Hook


class Grafter:
    """The twin of `vary_by_hook`."""

    def __init__(self, arena: Arena, plan: Plan, arities: np.ndarray, algorithm: Algorithm) -> None:
        self.arena, self.plan, self.max_depth = arena, plan, algorithm.max_depth
        self.callers = {n: Caller(arities) for n in BY_HOOK if callable(getattr(algorithm, n))}
        self._spell, self._graft_all = pinned(_spell), pinned(_graft_all)
        self.cells = np.empty(0, np.int64)

    def vary(self, hooks: dict[str, Hook], roots: np.ndarray) -> None:
        """Complete the points that are left to the hooks. Only parents have `roots`."""
        starts = np.zeros(len(roots) + 1, np.int64)
        starts[1:] = size_of(self.arena.nodes["counts"][roots]).cumsum()
        cells = (SUBTREES + 1) * (starts.item(-1) + 1)
        self.cells = with_room(self.cells, cells)
        trees = self.cells[:cells].reshape(SUBTREES + 1, -1)
        self._spell(self.arena.nodes, roots, starts, trees, self.arena.slots)
        for name, call in self.callers.items():
            self._vary(hooks[name], call, trees, starts)

    def _vary(self, hook: Hook, call: Caller, trees: np.ndarray, starts: np.ndarray) -> None:
        arena, (_, points, grammar) = self.arena, self.plan
        places = np.flatnonzero(points["kind"] == BY_HOOK[hook.name])
        if not len(places):
            return
        starts, known_nodes = starts[points["parent"][places]], grammar.known.item()
        children, edges = call(hook, trees, starts)
        arena.reserve(edges.item(-1))
        roomy = grammar._replace(stack=np.empty(MAX_ARITY + edges.item(-1), np.uint32))
        parents = trees, starts, hook.name == "crossover", self.max_depth
        done, arena.used = self._graft_all(
            parents, (children, edges, places), points, roomy, arena.nodes, arena.used
        )
        if done < len(places):
            hook.check_child(children[edges[done] : edges[done + 1]], call.arities, known_nodes)
            raise AssertionError("the kernel has refused a whole tree")


@kernel
def _spell(
    nodes: np.ndarray,
    roots: np.ndarray,
    starts: np.ndarray,
    trees: np.ndarray,
    slots: tuple[int, ...],
) -> None:
    subtrees, levels, spare = trees[SUBTREES], trees[LEVELS], trees.shape[1] - 1
    for tree in range(len(roots)):
        subtrees[starts[tree]], levels[starts[tree]] = roots[tree], 0
        for position in range(unsigned(starts[tree]), unsigned(starts[tree + 1])):
            node, level, following, arity = subtrees[position], levels[position], position + 1, 0
            for slot in range(len(slots)):  # an empty slot writes to the spare column
                below = child(nodes, node, slot)
                place = unsigned(either(below != 0, np.int64(following), spare))
                subtrees[place], levels[place] = below, level + 1
                following, arity = following + size_of(counts(nodes, below)), arity + (below != 0)
            trees[NUMBERS, position] = nodes[unsigned(node)].primitive
            trees[ARITIES, position], trees[SIZES, position] = arity, following - position


@kernel
def _graft_all(
    parents: tuple[np.ndarray, np.ndarray, bool, int],
    made: tuple[np.ndarray, np.ndarray, np.ndarray],
    points: np.ndarray,
    grammar: Grammar,
    nodes: np.ndarray,
    used: int,
) -> tuple[int, int]:
    """Returns how many children came before one that is no tree, and the nodes then in use."""
    (trees, starts, are_pairs, max_depth), (children, edges, places) = parents, made
    known_nodes = grammar.known[0]
    for i in range(len(places)):
        born, start, mate = children[edges[i] : edges[i + 1]], starts[i], starts[i ^ are_pairs]
        sizes = trees[SIZES][start:]
        parent = trees[NUMBERS][start : start + sizes[0]]
        cut, past = _differing(parent, born)
        if nodes[trees[SUBTREES, start]].depth > max_depth:  # so that the whole child is measured
            cut, past = 0, len(parent)
        while True:  # up through the subtrees that hold all differences, until the graft is whole
            if cut + sizes[cut] >= past:
                row = born[cut : max(cut, cut + sizes[cut] + len(born) - len(parent))]
                graft = _find(trees, mate, row)
                if graft or _is_tree(row, grammar, known_nodes):
                    break
            if not cut:
                return i, used
            cut -= 1
        if not graft:
            graft, used = plant(grammar, row, nodes, used)
        point, functions = points[places[i]], 0
        for position in range(cut):
            functions += unsigned(parent[position]) < grammar.functions
        is_function = parent[cut] < grammar.functions
        point.kind, point.new_tree = FUNCTIONS if is_function else TERMINALS, graft
        point.rank = functions if is_function else cut - functions
    return len(places), used


@inline
def _differing(parent: np.ndarray, born: np.ndarray) -> tuple[int, int]:
    """The start and the end of a stretch of the parent, outside which the child has its nodes."""
    shorter, same = min(len(parent), len(born)), 0
    while same < shorter - 1 and parent[np.uint64(same)] == born[np.uint64(same)]:
        same += 1
    past, growth = len(parent), len(born) - len(parent)
    least = same + 1 + len(parent) - shorter
    while past > least and parent[np.uint64(past - 1)] == born[np.uint64(past - 1 + growth)]:
        past -= 1
    return same, min(past, len(parent))


@inline
def _find(trees: np.ndarray, start: int, row: np.ndarray) -> int:
    """The subtree that `row` spells, in the tree at `start`, or 0. It needs no new scoring."""
    spelled, sizes = trees[NUMBERS][start:], trees[SIZES][start:]
    for position in range(sizes[0] - len(row) + 1 if len(row) > 1 else 0):
        if sizes[position] == len(row) and equal(spelled[position : position + len(row)], row):
            return trees[SUBTREES, start + position]
    return 0


@inline
def _is_tree(row: np.ndarray, grammar: Grammar, known_nodes: int) -> bool:
    open_slots = 1
    for node in row:
        if not (open_slots and 0 <= node < known_nodes):
            return False
        open_slots += int(np.int64(grammar.arities[min(node, grammar.primitives)])) - 1
    return open_slots == 0
