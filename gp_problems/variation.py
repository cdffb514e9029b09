"""Making children, in DEAP. `compiled/variation.py` is the twin."""

from random import Random

import numpy as np
from deap import creator, gp

from gp_problems.algorithm import FUNCTION_POINT_RATE, MUTATION_DEPTH, Algorithm
from gp_problems.hooks import Hook, Parent, read_only
from gp_problems.initialization import Tree, random_tree
from gp_problems.primitives import Node, Primitives


def crossover(first: Tree, second: Tree, algorithm: Algorithm, random: Random) -> list[Tree]:
    """Swap two subtrees. A child that is too deep or too large gives way to its own parent."""
    first_cut, second_cut = pick_point(first, random), pick_point(second, random)
    return [
        _within_limits(_grafted(first, first_cut, second[second_cut]), first, algorithm),
        _within_limits(_grafted(second, second_cut, first[first_cut]), second, algorithm),
    ]


def mutation(parent: Tree, primitives: Primitives, algorithm: Algorithm, random: Random) -> Tree:
    """Replace a subtree by a newly grown one. If that passes a limit, the parent stands."""
    cut = pick_point(parent, random)
    graft = primitives.with_constants(random_tree(primitives, MUTATION_DEPTH, True, random))
    reach = _levels(parent)[cut.start] + gp.PrimitiveTree(graft).height + 1
    child = _grafted(parent, cut, graft)
    return child if reach <= algorithm.max_depth and len(child) <= algorithm.most_nodes else parent


def vary_by_hook(
    hook: Hook, parents: list[Tree], primitives: Primitives, algorithm: Algorithm
) -> list[Tree]:
    """A child for each parent, by a user's mutation, or by a user's crossover of each pair."""
    seen = [as_parent(tree, primitives) for tree in parents]
    known_nodes, children = primitives.known.item(), []
    for parent, child in zip(parents, hook.make_children(seen, primitives.arities), strict=True):
        hook.check_child(child, primitives.arities, known_nodes)
        nodes = primitives.with_constants(list(map(primitives.node, child.tolist())))
        children.append(_within_limits(creator.ProgramTree(nodes), parent, algorithm))
    return children


def as_parent(tree: Tree, primitives: Primitives) -> Parent:
    sizes = [1] * len(tree)
    for position in reversed(range(len(tree))):
        for _ in range(tree[position].arity):
            sizes[position] += sizes[position + sizes[position]]
    numbers, arities = list(map(primitives.number, tree)), [node.arity for node in tree]
    return Parent(*read_only([numbers, arities, sizes, _levels(tree)], np.int64))


def pick_point(tree: Tree, random: Random) -> slice:
    """Mostly a function node, the root included; otherwise a terminal."""
    at_function = random.random() < FUNCTION_POINT_RATE and len(tree) > 1
    candidates = [index for index, node in enumerate(tree) if (node.arity > 0) == at_function]
    return tree.searchSubtree(random.choice(candidates))


def _within_limits(child: Tree, parent: Tree, algorithm: Algorithm) -> Tree:
    fits = len(child) <= algorithm.most_nodes and child.height + 1 <= algorithm.max_depth
    return child if fits else parent


def _grafted(parent: Tree, cut: slice, graft: list[Node]) -> Tree:
    tree = creator.ProgramTree(parent)
    tree[cut] = graft
    return tree


def _levels(tree: Tree) -> list[int]:
    """For each node, the number of nodes above it."""
    levels, open_slots = [], [0]
    for node in tree:
        levels.append(open_slots.pop())
        open_slots += [levels[-1] + 1] * node.arity
    return levels
