"""The definition of a run, in DEAP. docs/protocol.md gives it in words.

The operators are ECJ 18's defaults, which the paper used and DEAP's stock ones differ from. The
compiled engine takes the same random draws in the same order, so that order is part of the
definition too.
"""

import random
from operator import attrgetter
from typing import TypeAlias

from deap import base, creator, gp, tools

from gp_problems.history import History
from gp_problems.problem import (
    DUPLICATE_RETRIES,
    FUNCTION_POINT_RATE,
    MAX_INITIAL_DEPTH,
    MIN_INITIAL_DEPTH,
    Problem,
    functions_of,
    terminals_of,
)

# `creator` is global: names of our own leave a user's FitnessMin and Individual alone.
creator.create("ProgramError", base.Fitness, weights=(-1.0,))
creator.create("ProgramTree", gp.PrimitiveTree, fitness=creator.ProgramError)

Tree: TypeAlias = gp.PrimitiveTree


def evolve(problem: Problem, seed: int) -> History:
    """One run. Like all DEAP code it draws from the `random` module, which it seeds."""
    random.seed(seed)
    toolbox = make_toolbox(problem)
    population = toolbox.population()
    champions, mean_sizes = [], []
    for generation in range(problem.generations + 1):
        if generation > 0:
            population = breed(population, toolbox, problem.crossover_rate)
        for tree in population:
            if not tree.fitness.valid:
                tree.fitness.values = toolbox.evaluate(tree)
        champions.append(max(population, key=attrgetter("fitness")))
        mean_sizes.append(sum(map(len, population)) / len(population))
        if success := problem.is_solved(champions[-1].fitness.values[0]):
            break
    best_errors = [tree.fitness.values[0] for tree in champions]
    return History(success, best_errors, mean_sizes, max(champions, key=attrgetter("fitness")))


def make_toolbox(problem: Problem) -> base.Toolbox:
    primitives = problem.primitive_set()
    error = problem.error_function()
    toolbox = base.Toolbox()
    toolbox.register("population", initial_population, primitives, problem.population)
    toolbox.register("evaluate", lambda tree: (error(gp.compile(tree, primitives)),))
    toolbox.register("select", tools.selTournament, tournsize=problem.tournament_size)
    toolbox.register("mate", crossover, max_depth=problem.max_depth)
    return toolbox


def initial_population(primitives: gp.PrimitiveSet, size: int) -> list[Tree]:
    """Ramped half-and-half, drawing a tree again if it equals an earlier one."""
    population, seen = [], set()
    for _ in range(size):
        for _ in range(1 + DUPLICATE_RETRIES):
            grow = random.random() < 0.5
            depth = random.randint(MIN_INITIAL_DEPTH, MAX_INITIAL_DEPTH)
            tree = creator.ProgramTree(random_nodes(primitives, depth, grow))
            if str(tree) not in seen:
                break
        seen.add(str(tree))
        population.append(tree)
    return population


def random_nodes(
    primitives: gp.PrimitiveSet, depth: int, grow: bool
) -> list[gp.Primitive | gp.Terminal]:
    """A tree of at most `depth` levels, in prefix order."""
    if depth == 1:
        return [random.choice(terminals_of(primitives))]
    nodes = [random.choice(functions_of(primitives) + (terminals_of(primitives) if grow else []))]
    for _ in range(nodes[0].arity):
        nodes += random_nodes(primitives, depth - 1, grow)
    return nodes


def breed(parents: list[Tree], toolbox: base.Toolbox, crossover_rate: float) -> list[Tree]:
    """The next generation. No tree is ever changed in place, so a copy is the tree itself."""
    children: list[Tree] = []
    while len(children) < len(parents):
        if random.random() < crossover_rate:
            children += toolbox.mate(*toolbox.select(parents, 2))
        else:
            children += toolbox.select(parents, 1)
    return children[: len(parents)]


def crossover(first: Tree, second: Tree, max_depth: int) -> tuple[Tree, Tree]:
    """Swap two subtrees. A child that is too deep gives way to its own parent."""

    def child(parent: Tree, cut: slice, graft: list[gp.Primitive | gp.Terminal]) -> Tree:
        tree = creator.ProgramTree(parent)
        tree[cut] = graft
        return tree if tree.height + 1 <= max_depth else parent

    first_cut, second_cut = crossover_point(first), crossover_point(second)
    return child(first, first_cut, second[second_cut]), child(second, second_cut, first[first_cut])


def crossover_point(tree: Tree) -> slice:
    """Mostly a function node, the root included; otherwise a terminal."""
    at_function = random.random() < FUNCTION_POINT_RATE and len(tree) > 1
    candidates = [index for index, node in enumerate(tree) if (node.arity > 0) == at_function]
    return tree.searchSubtree(random.choice(candidates))
