"""The rows of a graft, made from the part of its tree that can run."""

from typing import Any, NamedTuple, Self

import numpy as np

from gp_problems.compiled.ant_machines import ACTION_BITS, MOVE
from gp_problems.compiled.arena import MAX_ARITY, TERMINALS, child, count
from gp_problems.compiled.jit import either, inline, unsigned

# What may lie ahead when a subtree is entered, as a set of bits.
NO_FOOD, FOOD = 1, 2
ANYTHING = NO_FOOD | FOOD

# A joint is a point between two subtrees. Like a row, it holds the two links that lead on from it.
BEFORE_GRAFT, AFTER_GRAFT = 0, 1

SUBTREE = np.dtype(
    [
        ("node", np.uint32),
        ("ahead", np.uint32),
        ("position", np.uint32),  # of its last leaf
        ("joint_before", np.uint32),
        ("joint_after", np.uint32),
    ]
)
Subtree = Any  # one element of an array of SUBTREE


class Wiring(NamedTuple):
    sensor: int  # the number of the primitive `if_food_ahead`, or -1
    stack: np.ndarray  # the subtrees that are still to be wired
    joints: np.ndarray

    @classmethod
    def of(cls, function_names: list[str], depth: int) -> Self:
        sensor = function_names.index("if_food_ahead") if "if_food_ahead" in function_names else -1
        size = MAX_ARITY * (depth + 1)
        return cls(sensor, np.empty(size, SUBTREE), np.zeros((size, 2), np.uint32))


@inline
def wire(
    wiring: Wiring,
    nodes: np.ndarray,
    graft: tuple[int, int, int],
    row: int,
    links: np.ndarray,
    positions: np.ndarray,
) -> int:
    """Write rows from `row` on, and fill in BEFORE_GRAFT. Returns the next free row.

    `graft` is the node, what may lie ahead, and the position. Leaves are visited from the last to
    the first, so the joint after a leaf is complete when its row is copied from there.
    """
    sensor, stack, joints = wiring
    _put(stack[0], graft[0], graft[1], graft[2], BEFORE_GRAFT, AFTER_GRAFT)
    waiting = 1
    while waiting:
        waiting -= 1
        top = stack[unsigned(waiting)]
        node, ahead, position = top.node, top.ahead, top.position
        before, after = top.joint_before, top.joint_after
        if node <= MOVE:  # a leaf
            links[unsigned(2 * row)] = joints[after, 0]
            links[unsigned(2 * row + 1)] = joints[after, 1]
            positions[unsigned(row)] = position
            link = (row << ACTION_BITS) + node
            joints[before, 0] = either(ahead != FOOD, link, joints[before, 0])
            joints[before, 1] = either(ahead != NO_FOOD, link, joints[before, 1])
            row += 1
        elif nodes[node].primitive == sensor:
            on_food, otherwise = child(nodes, node, 0), child(nodes, node, 1)
            skipped = count(nodes, otherwise, TERMINALS)
            _put(stack[unsigned(waiting)], on_food, FOOD, position + skipped, before, after)
            waiting += ahead != NO_FOOD
            _put(stack[unsigned(waiting)], otherwise, NO_FOOD, position, before, after)
            waiting += ahead != FOOD
        else:
            # No two nodes on a path have the same depth, so no ancestor uses these joints.
            joint, later = MAX_ARITY * nodes[node].depth, count(nodes, node, TERMINALS)
            for slot in range(MAX_ARITY):
                part = child(nodes, node, slot)
                later -= count(nodes, part, TERMINALS)
                _put(
                    stack[unsigned(waiting)],
                    part,
                    ANYTHING if slot else ahead,
                    position + later,
                    joint + slot - 1 if slot else before,
                    either(later > 0, joint + slot, after),
                )
                waiting += part != 0
    return row


@inline
def _put(subtree: Subtree, node: int, ahead: int, position: int, before: int, after: int) -> None:
    subtree.node, subtree.ahead, subtree.position = node, ahead, position
    subtree.joint_before, subtree.joint_after = before, after
