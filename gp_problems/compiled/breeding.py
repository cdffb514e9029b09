"""Selection and crossover: the twin of `deap_engine.breed`, in O(depth) for each child."""

from typing import NamedTuple

import numpy as np

from gp_problems.compiled.arena import FUNCTIONS, MAX_ARITY, TERMINALS, child, count, size
from gp_problems.compiled.jit import inline, kernel, unsigned
from gp_problems.compiled.twister import below, uniform
from gp_problems.problem import FUNCTION_POINT_RATE

# How a child came about, for scorers that start from what they know of its parents.
BIRTH = np.dtype(
    [
        ("parent", np.uint32),  # places in the previous population
        ("donor", np.uint32),
        ("cut", np.uint32),  # the subtree that left the parent,
        ("graft", np.uint32),  # and the donor's that took its place: the same node in a copy
        ("leaves_before_cut", np.uint32),
        ("leaves_before_graft", np.uint32),
    ]
)


class Rules(NamedTuple):
    tournament_size: int
    crossover_rate: float
    max_depth: int
    binary: bool  # no function has over two arguments, so the later child slots need no look


class Point(NamedTuple):
    """A crossover point. The way down to it is kept in a path array, as (node, slot) rows."""

    individual: int
    node: int
    level: int
    leaves_before: int


@kernel
def breed(
    stream: np.ndarray,
    nodes: np.ndarray,
    used: int,
    parents: np.ndarray,
    errors: np.ndarray,
    rules: Rules,
    paths: np.ndarray,
    children: np.ndarray,
    births: np.ndarray,
) -> tuple[int, int]:
    """Fill `children` and `births`. Returns the nodes then in use and the children's total size."""
    tournament_size, crossover_rate, max_depth, binary = rules
    born = 0
    while born < len(children):
        if uniform(stream) < crossover_rate:
            first = _tournament(stream, errors, tournament_size)
            second = _tournament(stream, errors, tournament_size)
            points = (
                _pick_point(stream, nodes, parents, first, paths[0], binary),
                _pick_point(stream, nodes, parents, second, paths[1], binary),
            )
            for side in range(min(2, len(children) - born)):
                cut, graft = points[side], points[1 - side]
                root = _replace(nodes, used, paths[side], cut, graft.node, max_depth, binary)
                if root:
                    used += cut.level
                else:
                    root, graft = parents[cut.individual], cut
                children[born] = root
                _record_birth(births, born, cut, graft)
                born += 1
        else:
            parent = _tournament(stream, errors, tournament_size)
            children[born] = parents[parent]
            whole = Point(parent, int(np.int64(parents[parent])), 0, 0)
            _record_birth(births, born, whole, whole)
            born += 1
    total_size = 0
    for root in children:
        total_size += size(nodes, root)
    return used, total_size


@inline
def _tournament(stream: np.ndarray, errors: np.ndarray, entrants: int) -> int:
    # Errors are never negative, so their bit patterns sort as they do. Comparing those with a mask
    # leaves no branch, which the processor could only guess at.
    ranks = errors.view(np.int32)
    best = 1 << 62
    winner = 0
    for _ in range(entrants):
        entrant = below(stream, len(errors))
        rank = ranks[unsigned(entrant)]
        better = (rank - best) >> 63  # all ones if strictly better: the earliest wins a tie
        winner ^= (winner ^ entrant) & better
        best = min(best, rank)
    return winner


@inline
def _pick_point(
    stream: np.ndarray,
    nodes: np.ndarray,
    roots: np.ndarray,
    individual: int,
    path: np.ndarray,
    binary: bool,
) -> Point:
    """Draw a node's rank among those of its kind, in prefix order, and walk down to it."""
    node = int(np.int64(roots[individual]))
    at_function = uniform(stream) < FUNCTION_POINT_RATE and count(nodes, node, FUNCTIONS) > 0
    kind = FUNCTIONS if at_function else TERMINALS
    rank = below(stream, count(nodes, node, kind))
    level = leaves_before = 0
    while rank > 0 if at_function else count(nodes, node, FUNCTIONS) > 0:
        rank -= at_function
        slot = passed = skipped = 0
        for sibling_slot in range(MAX_ARITY - 1):
            sibling = child(nodes, node, sibling_slot)
            passed += count(nodes, sibling, kind)
            beyond = (passed - rank - 1) >> 63  # all ones if the point lies beyond this sibling
            slot -= beyond
            skipped += count(nodes, sibling, kind) & beyond
            leaves_before += count(nodes, sibling, TERMINALS) & beyond
            if binary:
                break
        path[unsigned(level), 0], path[unsigned(level), 1] = node, slot
        rank -= skipped
        node = child(nodes, node, unsigned(slot))
        level += 1
    return Point(individual, node, level, leaves_before)


@inline
def _replace(
    nodes: np.ndarray,
    used: int,
    path: np.ndarray,
    cut: Point,
    graft: int,
    max_depth: int,
    binary: bool,
) -> int:
    """Copy the path with `graft` at its end. Returns the new root, or 0 if the parent stands."""
    if graft == cut.node or cut.level + nodes[graft].depth > max_depth:
        return 0
    subtree = graft
    # Every node on the path grows alike, which is quicker than `measure` summing its children.
    more_functions = count(nodes, graft, FUNCTIONS) - count(nodes, cut.node, FUNCTIONS)
    more_terminals = count(nodes, graft, TERMINALS) - count(nodes, cut.node, TERMINALS)
    for level in range(cut.level - 1, -1, -1):
        old, slot = path[unsigned(level), 0], path[unsigned(level), 1]
        nodes[unsigned(used)] = nodes[old]
        new = nodes[unsigned(used)]
        new.children[slot] = subtree
        new.count[FUNCTIONS] = count(nodes, old, FUNCTIONS) + more_functions
        new.count[TERMINALS] = count(nodes, old, TERMINALS) + more_terminals
        depth = max(nodes[new.children[0]].depth, nodes[new.children[1]].depth)
        if not binary:
            depth = max(depth, nodes[new.children[2]].depth, nodes[new.children[3]].depth)
        new.depth = depth + 1
        subtree = used
        used += 1
    return subtree if nodes[subtree].depth <= max_depth else 0


@inline
def _record_birth(births: np.ndarray, born: int, cut: Point, graft: Point) -> None:
    birth = births[born]
    birth.parent, birth.cut, birth.leaves_before_cut = cut.individual, cut.node, cut.leaves_before
    birth.donor, birth.graft = graft.individual, graft.node
    birth.leaves_before_graft = graft.leaves_before
