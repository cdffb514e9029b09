"""Making children: the twin of `gp_problems/variation.py`, in O(depth) for each child.

Drawing a point needs only the number of nodes in a tree. So all draws of a generation come first,
then `find_points` walks down to the points, and `record_births` decides what each child is.
"""

from typing import NamedTuple

import numpy as np

from gp_problems.algorithm import FUNCTION_POINT_RATE, MUTATION_DEPTH
from gp_problems.compiled.arena import FUNCTIONS, TERMINALS, child, count, counts, of_kind, size_of
from gp_problems.compiled.brood import Brood, as_step, depth_beside, step_of
from gp_problems.compiled.initialization import Grammar, plant, random_tree
from gp_problems.compiled.jit import either, inline, unsigned
from gp_problems.compiled.twister import below, uniform

# The kinds of point whose child a user's function is yet to make.
BY_HOOK = {"crossover": 2, "mutation": 3}

# Where each child's parent is cut. A copy is cut at the root, and is its own partner.
POINT = np.dtype(
    [
        ("parent", np.uint32),
        ("kind", np.uint16),  # FUNCTIONS, TERMINALS or one of BY_HOOK
        ("level", np.uint16),
        ("rank", np.uint32),  # how many nodes of that kind come before it, in prefix order
        ("partner", np.uint32),  # the point whose subtree takes this one's place,
        ("new_tree", np.uint32),  # unless a mutation or a user's function has made one
        ("node", np.uint32),
        ("before", np.int64),  # the counts of all nodes before it
    ]
)


class Plan(NamedTuple):
    births: np.ndarray  # the parents'
    points: np.ndarray  # one more: the last crossover may have a place for only one child
    grammar: Grammar


@inline
def reproduction(points: np.ndarray, place: int, parent: int, kind: int) -> None:
    point = points[unsigned(place)]
    point.parent, point.kind, point.rank = parent, kind, 0
    point.partner, point.new_tree = place, 0


@inline
def crossover(stream: np.ndarray, plan: Plan, place: int, first: int, second: int) -> None:
    """Plan the children at `place` and after it."""
    pick_point(stream, plan, place, first, place + 1)
    pick_point(stream, plan, place + 1, second, place)


@inline
def mutation(
    stream: np.ndarray, plan: Plan, place: int, parent: int, nodes: np.ndarray, used: int
) -> int:
    """Plan the child at `place`, and return the number of nodes then in use."""
    pick_point(stream, plan, place, parent, place)
    grammar = plan.grammar
    length = random_tree(stream, grammar, MUTATION_DEPTH, True, grammar.row)
    plan.points[place].new_tree, used = plant(grammar, grammar.row[:length], nodes, used)
    return used


@inline
def pick_point(stream: np.ndarray, plan: Plan, place: int, parent: int, partner: int) -> None:
    in_parent, point = plan.births[unsigned(parent)].counts, plan.points[unsigned(place)]
    at_function = (uniform(stream) < FUNCTION_POINT_RATE) & (of_kind(in_parent, FUNCTIONS) > 0)
    kind = either(at_function, FUNCTIONS, TERMINALS)
    point.parent, point.kind, point.rank = parent, kind, below(stream, of_kind(in_parent, kind))
    point.partner, point.new_tree = partner, 0


@inline
def find_points(
    nodes: np.ndarray, brood: Brood, points: np.ndarray, lists: np.ndarray, slots: tuple[int, ...]
) -> None:
    """Fill in each point's `node`, `level` and `before`, and note the way down in `brood.paths`."""
    to_functions, to_terminals = lists[: len(points)], lists[len(points) :]
    functions = terminals = 0
    for place in range(len(points)):
        point = points[place]
        root, kind, rank = brood.roots[point.parent], point.kind, point.rank
        point.node, point.level, point.before = root, 0, 0
        to_functions[unsigned(functions)] = to_terminals[unsigned(terminals)] = place
        functions += (kind == FUNCTIONS) & (rank > 0)
        terminals += (kind == TERMINALS) & (count(nodes, root, FUNCTIONS) > 0)
    _walk_down(nodes, brood.paths, points, to_functions[:functions], FUNCTIONS, slots)
    _walk_down(nodes, brood.paths, points, to_terminals[:terminals], TERMINALS, slots)


@inline
def _walk_down(
    nodes: np.ndarray,
    paths: np.ndarray,
    points: np.ndarray,
    walking: np.ndarray,
    kind: int,
    slots: tuple[int, ...],
) -> None:
    """Take all walks down together, a level at a time.

    Each step waits for memory and for the step before it. This way the processor overlaps many
    walks, and need not guess when one of them ends.
    """
    left, level = len(walking), 0
    while left:
        steps, walkers, left = paths[unsigned(level)], left, 0
        level += 1
        for walker in range(walkers):
            place = walking[walker]
            point = points[place]
            node, rank = point.node, point.rank
            slot, before = 0, point.before + 1  # the node itself is one function
            passed = before
            for earlier in range(len(slots) - 1):
                passed += counts(nodes, child(nodes, node, earlier))
                is_beyond = unsigned(of_kind(passed, kind)) <= rank
                slot, before = slot + is_beyond, either(is_beyond, passed, before)
            below = child(nodes, node, slot)
            steps[place], point.node = as_step(node, slot), below
            point.level, point.before = level, before
            walking[unsigned(left)] = place
            if kind == FUNCTIONS:
                left += unsigned(of_kind(before, FUNCTIONS)) < rank
            else:
                left += count(nodes, below, FUNCTIONS) > 0


@inline
def record_births(
    nodes: np.ndarray,
    brood: Brood,
    points: np.ndarray,
    limits: tuple[int, int],
    slots: tuple[int, ...],
) -> int:
    """Each child gets its graft, or is a copy if it passes a limit. Returns their total size."""
    (max_depth, most_nodes), total_size = limits, 0
    for place in range(len(brood.births)):
        birth, point, partner = brood.births[place], points[place], points[points[place].partner]
        parent, level, is_mutant = point.parent, point.level, point.new_tree != 0
        root, graft = brood.roots[parent], either(is_mutant, point.new_tree, partner.node)
        depth = int(np.int64(level + nodes[unsigned(graft)].depth))
        if nodes[root].depth > max_depth and not is_mutant:  # as only an initial tree can be
            for above in range(level):
                node, slot = step_of(brood.paths, place, above)
                depth = max(depth, above + 1 + depth_beside(nodes, node, slot, slots))
        total = counts(nodes, root) + counts(nodes, graft) - counts(nodes, point.node)
        is_copy = (graft == point.node) | (depth > max_depth) | (size_of(total) > most_nodes)
        cut, graft = either(is_copy, root, point.node), either(is_copy, root, graft)
        total = either(is_copy, counts(nodes, root), total)
        birth.parent, birth.cut, birth.graft, birth.counts = parent, cut, graft, total
        birth.level = either(is_copy, 0, level)
        birth.leaves_before_cut = either(is_copy, 0, of_kind(point.before, TERMINALS))
        total_size += size_of(total)
    return total_size
