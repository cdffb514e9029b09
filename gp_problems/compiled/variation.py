"""Making children: the twin of `gp_problems/variation.py`, in O(depth) for each child.

Drawing a point needs only the number of nodes in a tree. So all draws of a generation come first,
then `find_points` walks down to the points, and `record_births` decides what each child is.
"""

from typing import NamedTuple

import numpy as np

from gp_problems.algorithm import FUNCTION_POINT_RATE, MUTATION_DEPTH
from gp_problems.compiled.arena import FUNCTIONS, MAX_ARITY, TERMINALS, child, count
from gp_problems.compiled.brood import NO_DONOR, Brood, as_step, depth_beside, step_of
from gp_problems.compiled.initialization import Grammar, plant, random_tree
from gp_problems.compiled.jit import either, inline, kernel, unsigned
from gp_problems.compiled.twister import below, uniform

# Where each child's parent is cut. A copy is cut at the root, and is its own partner.
POINT = np.dtype(
    [
        ("parent", np.uint32),
        ("kind", np.uint32),  # FUNCTIONS or TERMINALS
        ("rank", np.uint32),  # how many nodes of that kind come before it, in prefix order
        ("partner", np.uint32),  # the point whose subtree takes this one's place,
        ("new_tree", np.uint32),  # unless a mutation has made one
        ("node", np.uint32),  # the rest is filled in by `find_points`
        ("level", np.uint32),
        ("leaves_before", np.uint32),
    ]
)


class Mutagen(NamedTuple):
    """What a mutation needs to make a new tree."""

    grammar: Grammar
    row: np.ndarray
    nodes: np.ndarray


@inline
def reproduction(points: np.ndarray, place: int, parent: int) -> None:
    point = points[unsigned(place)]
    point.parent, point.kind, point.rank = parent, FUNCTIONS, 0
    point.partner, point.new_tree = place, 0


@inline
def crossover(
    stream: np.ndarray, births: np.ndarray, points: np.ndarray, place: int, first: int, second: int
) -> None:
    """Plan the children at `place` and after it."""
    pick_point(stream, births, points, place, first, place + 1)
    pick_point(stream, births, points, place + 1, second, place)


@inline
def mutation(
    stream: np.ndarray,
    births: np.ndarray,
    points: np.ndarray,
    place: int,
    parent: int,
    mutagen: Mutagen,
    used: int,
) -> int:
    """Plan the child at `place`, and return the number of nodes then in use."""
    grammar, row, nodes = mutagen
    pick_point(stream, births, points, place, parent, place)
    length = random_tree(stream, grammar, MUTATION_DEPTH, True, row)
    points[place].new_tree, used = plant(grammar, row[:length], nodes, used)
    return used


@inline
def pick_point(
    stream: np.ndarray,
    births: np.ndarray,
    points: np.ndarray,
    place: int,
    parent: int,
    partner: int,
) -> None:
    counts, point = births[unsigned(parent)].count, points[unsigned(place)]
    at_function = (uniform(stream) < FUNCTION_POINT_RATE) & (counts[FUNCTIONS] > 0)
    kind = either(at_function, FUNCTIONS, TERMINALS)
    point.parent, point.kind, point.rank = parent, kind, below(stream, counts[unsigned(kind)])
    point.partner, point.new_tree = partner, 0


@kernel
def find_points(
    nodes: np.ndarray, brood: Brood, points: np.ndarray, walking: np.ndarray, binary: bool
) -> None:
    """Walk down to every point, and note the way in `brood.paths`.

    Each step of a walk waits for memory, and for the step before. So all walks go down one level
    together: the processor overlaps them, and need not guess when one of them ends.
    """
    left = level = 0
    for place in range(len(points)):
        point = points[place]
        point.node, point.level, point.leaves_before = brood.roots[point.parent], 0, 0
        walking[unsigned(left)] = place
        left += _is_further_down(nodes, point.node, point.kind, point.rank)
    while left:
        walkers, left = left, 0
        for walker in range(walkers):
            place = walking[walker]
            point = points[place]
            node, kind = int(np.int64(point.node)), int(np.int64(point.kind))
            rank = int(np.int64(point.rank)) - (kind == FUNCTIONS)
            slot, rank, leaves_passed = _slot_with(nodes, node, kind, rank, binary)
            brood.paths[place, unsigned(level)] = as_step(node, slot)
            node = child(nodes, node, slot)
            point.node, point.rank, point.level = node, rank, level + 1
            point.leaves_before += leaves_passed
            walking[unsigned(left)] = place
            left += _is_further_down(nodes, node, kind, rank)
        level += 1


@inline
def _is_further_down(nodes: np.ndarray, node: int, kind: int, rank: int) -> bool:
    return (rank > 0) | ((kind == TERMINALS) & (count(nodes, node, FUNCTIONS) > 0))


@inline
def _slot_with(
    nodes: np.ndarray, node: int, kind: int, rank: int, binary: bool
) -> tuple[int, int, int]:
    """Which child holds the node of that rank, its rank there, and the leaves of earlier ones."""
    slot = passed = leaves = 0
    rank_within = rank
    for earlier_slot in range(MAX_ARITY - 1):
        earlier = child(nodes, node, earlier_slot)
        passed += count(nodes, earlier, kind)
        beyond = passed <= rank
        slot += beyond
        rank_within = either(beyond, rank - passed, rank_within)
        leaves += either(beyond, count(nodes, earlier, TERMINALS), 0)
        if binary:
            break
    return slot, rank_within, leaves


@kernel
def record_births(nodes: np.ndarray, brood: Brood, points: np.ndarray, max_depth: int) -> int:
    """Each child gets its graft, or is a copy if it would be too deep. Returns their total size."""
    total_size = 0
    for place, birth in enumerate(brood.births):
        point, partner = points[place], points[points[place].partner]
        root, is_mutant = brood.roots[point.parent], point.new_tree != 0
        graft = unsigned(either(is_mutant, point.new_tree, partner.node))
        depth = int(np.int64(point.level + nodes[graft].depth))
        if nodes[root].depth > max_depth and not is_mutant:  # as only an initial tree can be
            for level in range(point.level):
                node, slot = step_of(brood.paths, place, level)
                depth = max(depth, level + 1 + depth_beside(nodes, node, slot, False))
        is_copy = (graft == point.node) | (depth > max_depth)
        birth.parent = point.parent
        birth.donor = either(is_copy, point.parent, either(is_mutant, NO_DONOR, partner.parent))
        birth.cut, birth.graft = either(is_copy, root, point.node), either(is_copy, root, graft)
        birth.level = either(is_copy, 0, point.level)
        birth.leaves_before_cut = either(is_copy, 0, point.leaves_before)
        birth.leaves_before_graft = either(is_copy, 0, partner.leaves_before)
        for kind in range(2):
            growth = count(nodes, birth.graft, kind) - count(nodes, birth.cut, kind)
            birth.count[kind] = count(nodes, root, kind) + growth
            total_size += int(np.int64(birth.count[kind]))
    return total_size
