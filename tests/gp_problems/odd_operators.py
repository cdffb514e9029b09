"""A crossover and a mutation whose children have every shape, to try the engines with."""

import zlib

import numpy as np


def digest(tree):
    """Any bit of difference in what the engines show an operator changes its children."""
    return zlib.crc32(b"".join(map(bytes, (tree.nodes, tree.arities, tree.sizes, tree.levels))))


def replaced(tree, cut, graft):
    return [*tree.nodes[:cut], *graft, *tree.nodes[cut + tree.sizes[cut] :]]


def subtree(tree, start):
    return tree.nodes[start : start + tree.sizes[start]]


def odd_crossover(first, second, rng):
    here, there = digest(second) % len(first.nodes), digest(first) % len(second.nodes)
    leaves = first.nodes.copy()
    leaves[first.arities == 0] = rng.choice(second.nodes[second.arities == 0])
    children = [
        first.nodes,
        second.nodes,
        leaves,
        first.nodes[-1:],
        subtree(first, here).astype(np.uint32),
        replaced(first, here, subtree(second, there)),
        replaced(second, there, first.nodes),
        replaced(first, len(first.nodes) - 1, subtree(first, here)),
    ]
    return [children[choice] for choice in rng.integers(len(children), size=2)]


def odd_mutation(tree, arities, rng, depths=(1, 2, 4, 16, 17, 90)):
    """Graft a full tree, or a chain down the first or the last argument, or change two nodes."""
    widest, terminals = arities.argmax(), np.flatnonzero(arities == 0)
    shape, depth = rng.integers(4), rng.choice(depths)
    if shape == 0:
        child = tree.nodes.copy()
        for point in rng.integers(len(child), size=2):
            child[point] = rng.choice(np.flatnonzero(arities == tree.arities[point]))
        return child
    graft = [rng.choice(terminals)]
    for _ in range(min(depth, 4) - 1 if shape == 1 else depth - 1):
        leaves = rng.choice(terminals, arities[widest] - 1).tolist()
        graft = [widest, *[graft * arities[widest], graft + leaves, leaves + graft][shape - 1]]
    return replaced(tree, digest(tree) % len(tree.nodes) * rng.integers(2), graft)
