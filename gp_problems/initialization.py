"""Random trees, in DEAP. `compiled/initialization.py` is the twin."""

from random import Random
from typing import TypeAlias

from deap import base, creator, gp

from gp_problems.algorithm import DUPLICATE_RETRIES, Algorithm
from gp_problems.primitives import RANDOM_CONSTANT, Node, Primitives

# `creator` is global: names of our own leave a user's FitnessMin and Individual alone.
creator.create("ProgramError", base.Fitness, weights=(-1.0,))
creator.create("ProgramTree", gp.PrimitiveTree, fitness=creator.ProgramError)

Tree: TypeAlias = gp.PrimitiveTree


def initial_population(primitives: Primitives, algorithm: Algorithm, random: Random) -> list[Tree]:
    """Ramped half-and-half, drawing a tree again if it is too large or equals an earlier one."""
    population, seen = [], set()
    for _ in range(algorithm.population):
        tries = 0
        while tries <= DUPLICATE_RETRIES:
            grow = random.random() < 0.5
            nodes = random_tree(primitives, random.randint(*algorithm.initial_depth), grow, random)
            if len(nodes) <= algorithm.most_nodes:
                tries, numbers = tries + 1, tuple(map(primitives.number, nodes))
                if RANDOM_CONSTANT in nodes or numbers not in seen:
                    break
        seen.add(numbers)
        population.append(creator.ProgramTree(primitives.with_constants(nodes)))
    return population


def random_tree(primitives: Primitives, depth: int, grow: bool, random: Random) -> list[Node]:
    """A tree of at most `depth` levels, in prefix order."""
    if depth == 1:
        return [random.choice(primitives.terminals)]
    nodes = [random.choice(primitives.listed if grow else primitives.functions)]
    for _ in range(nodes[0].arity):
        nodes += random_tree(primitives, depth - 1, grow, random)
    return nodes
