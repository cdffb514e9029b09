"""The definition of a run, in DEAP. docs/protocol.md gives it in words.

The operators are ECJ 18's defaults, which the paper used and DEAP's stock ones differ from. The
compiled engine takes the same random draws in the same order, so that order is part of the
definition too.
"""

import random
from operator import attrgetter

from deap import gp

from gp_problems.algorithm import Algorithm
from gp_problems.history import History
from gp_problems.initialization import Tree, initial_population
from gp_problems.problem import Problem
from gp_problems.selection import SELECTIONS, elites
from gp_problems.variation import crossover, mutation


def evolve(problem: Problem, algorithm: Algorithm, seed: int) -> History:
    """One run. Like all DEAP code it draws from the `random` module, which it seeds."""
    random.seed(seed)
    primitives, error_of = problem.primitive_set(), problem.error_function()
    population = initial_population(primitives, algorithm.population)
    champions, mean_sizes = [], []
    for generation in range(algorithm.generations + 1):
        if generation > 0:
            population = breed(population, primitives, algorithm)
        for tree in population:
            if not tree.fitness.valid:
                tree.error = error_of(gp.compile(tree, primitives))
                tree.fitness.values = (tree.error,)
        champions.append(max(population, key=attrgetter("fitness")))
        mean_sizes.append(sum(map(len, population)) / len(population))
        if success := problem.is_solved(champions[-1].fitness.values[0]):
            break
    best_errors = [tree.fitness.values[0] for tree in champions]
    best_program = gp.PrimitiveTree(max(champions, key=attrgetter("fitness")))
    return History(success, best_errors, mean_sizes, best_program)


def breed(parents: list[Tree], primitives: gp.PrimitiveSet, algorithm: Algorithm) -> list[Tree]:
    """The next generation. No tree is ever changed in place, so a copy is the tree itself."""
    select = SELECTIONS[algorithm.selection](parents, algorithm)
    places = len(parents) - algorithm.elites
    children: list[Tree] = []
    while len(children) < places:
        chance = random.random()
        if chance < algorithm.crossover_rate:
            children += crossover(select(), select(), algorithm.max_depth)
        elif chance < algorithm.crossover_rate + algorithm.mutation_rate:
            children.append(mutation(select(), primitives, algorithm.max_depth))
        else:
            children.append(select())
    return children[:places] + elites(parents, algorithm.elites)
