"""A generation as recipes: each child is its parent with one subtree replaced.

Most children never become parents, and need only an error and a size. So a child's own nodes are
made when it is selected, and not before.
"""

from typing import NamedTuple

import numpy as np

from gp_problems.compiled.arena import MAX_ARITY, child, counts, size_of
from gp_problems.compiled.jit import inline, kernel, unsigned

BIRTH = np.dtype(
    [
        ("parent", np.uint32),  # its place in the previous generation
        ("cut", np.uint32),  # the subtree that leaves the parent,
        ("graft", np.uint32),  # and the one that takes its place: in a copy, both are the root
        ("level", np.uint32),  # the number of nodes above the cut
        ("leaves_before_cut", np.uint32),
        ("counts", np.int64),  # the child's, as in a node
    ],
    align=True,
)


class Brood(NamedTuple):
    births: np.ndarray
    paths: np.ndarray  # (levels, children): the steps from each parent's root down to the cut
    roots: np.ndarray  # of the trees built last: generation 0, or the parents

    def sizes(self) -> np.ndarray:
        return size_of(self.births["counts"])


@inline
def as_step(node: int, slot: int) -> int:
    """A step of a path is a node and the slot by which the path leaves it, in one number."""
    return node * MAX_ARITY + slot


@inline
def step_of(paths: np.ndarray, individual: int, level: int) -> tuple[int, int]:
    """The node and the slot."""
    step = int(np.int64(paths[unsigned(level), unsigned(individual)]))
    return step // MAX_ARITY, step % MAX_ARITY


def start_from_roots(nodes: np.ndarray, brood: Brood) -> None:
    """Describe generation 0 as copies of its trees."""
    births = brood.births
    births["cut"] = births["graft"] = brood.roots
    births["level"], births["counts"] = 0, nodes["counts"][brood.roots]


@kernel
def renumber(brood: Brood, places: np.ndarray) -> None:
    """Follow the nodes to their new places, after the arena has been compacted."""
    for individual in range(len(brood.births)):
        birth = brood.births[individual]
        birth.cut, birth.graft = places[birth.cut], places[birth.graft]
        for level in range(birth.level):
            node, slot = step_of(brood.paths, individual, level)
            brood.paths[level, individual] = as_step(places[node], slot)


@kernel
def build(
    nodes: np.ndarray, used: int, brood: Brood, individuals: np.ndarray, slots: tuple[int, ...]
) -> int:
    """Copy the paths of these children, each with its graft at the end, and fill in their roots.

    All else is shared with the parents. Returns the number of nodes then in use.
    """
    for individual in individuals:
        birth = brood.births[individual]
        subtree, depth = int(np.int64(birth.graft)), int(np.int64(nodes[birth.graft].depth))
        growth = counts(nodes, birth.graft) - counts(nodes, birth.cut)
        for level in range(birth.level - 1, -1, -1):
            node, slot = step_of(brood.paths, individual, level)
            depth = 1 + max(depth, depth_beside(nodes, node, slot, slots))
            nodes[unsigned(used)] = nodes[node]
            new = nodes[unsigned(used)]
            new.children[slot], new.counts, new.depth = subtree, counts(nodes, node) + growth, depth
            subtree = used
            used += 1
        brood.roots[individual] = subtree
    return used


@inline
def depth_beside(nodes: np.ndarray, node: int, slot: int, slots: tuple[int, ...]) -> int:
    """The depth of a node's deepest child but the one in `slot`."""
    depth = 0
    for other in range(len(slots) - 1):
        depth = max(depth, nodes[child(nodes, node, other + (other >= slot))].depth)
    return depth
