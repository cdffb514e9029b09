"""The definition of a run, in DEAP. docs/protocol.md gives it in words.

The operators are ECJ 18's defaults, which the paper used and DEAP's stock ones differ from. The
compiled engine takes the same random draws in the same order, so that order is part of the
definition too.
"""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from random import Random

from deap import gp

from gp_problems.algorithm import Algorithm
from gp_problems.fit import scaled
from gp_problems.history import History
from gp_problems.hooks import Hook, Population, hooks_of
from gp_problems.initialization import Tree, initial_population
from gp_problems.primitives import Primitives
from gp_problems.problem import Problem
from gp_problems.selection import SELECTIONS, elites
from gp_problems.variation import crossover, mutation, vary_by_hook


def evolve(problem: Problem, algorithm: Algorithm, seed: int) -> History:
    """One run. It has generators of its own, and leaves those of other runs and callers alone."""
    random, hooks = Random(seed), hooks_of(algorithm, seed)
    primitives, error_of = Primitives(problem), problem.error_function(random)
    primitives.start_run(seed)
    population = initial_population(primitives, algorithm, random)
    champions, mean_sizes, solved_in = [], [], None
    for generation in range(algorithm.generations + 1):
        if generation > 0:
            for hook in hooks.values():
                hook.generation = generation - 1
            if callable(algorithm.selection):
                seen = _as_arrays(population, generation - 1, problem)
                count = algorithm.population - algorithm.elites
                chosen = hooks["selection"].choose_parents(seen, count)
                select = iter([population[place] for place in chosen]).__next__
            else:
                select = partial(SELECTIONS[algorithm.selection], population, algorithm, random)
            population = breed(population, select, hooks, primitives, algorithm, random)
        for tree in population:
            if not tree.fitness.valid:
                tree.error = error_of(gp.compile(tree, primitives.deap_set))
                tree.fitness.values = (tree.error,)
        champions.append(max(population, key=attrgetter("fitness")))
        mean_sizes.append(sum(map(len, population)) / len(population))
        if solved_in is None and problem.is_solved(champions[-1].fitness.values[0]):
            solved_in = generation
            if algorithm.stop_at_success:
                break
    best_errors = [tree.fitness.values[0] for tree in champions]
    best_program = gp.PrimitiveTree(max(champions, key=attrgetter("fitness")))
    history = problem.finished(History(solved_in, best_errors, mean_sizes, best_program), seed)
    if held_out := problem.held_out():
        program = scaled(gp.compile(best_program, primitives.deap_set), history.scaling)
        test_error = held_out.error_function(random)(program)
        return problem.tested(history, float(test_error), held_out.case_count())
    return history


def breed(
    parents: list[Tree],
    select: Callable[[], Tree],
    hooks: dict[str, Hook],
    primitives: Primitives,
    algorithm: Algorithm,
    random: Random,
) -> list[Tree]:
    """The next generation. No tree is ever changed in place, so a copy is the tree itself."""
    places = len(parents) - algorithm.elites
    children: list[Tree] = []
    # The places where a parent stands in for the child that a user's function is yet to make.
    waiting: dict[str, list[int]] = {name: [] for name in hooks if name != "selection"}
    while len(children) < places:
        chance, parent = random.random(), select()
        if chance < algorithm.crossover_rate:
            if "crossover" in hooks:
                waiting["crossover"] += len(children), len(children) + 1
                children += parent, select()
            else:
                children += crossover(parent, select(), algorithm, random)
        elif chance >= algorithm.crossover_rate + algorithm.mutation_rate:
            children.append(parent)
        elif "mutation" in hooks:
            waiting["mutation"].append(len(children))
            children.append(parent)
        else:
            children.append(mutation(parent, primitives, algorithm, random))
    for name, held in waiting.items():
        made = vary_by_hook(hooks[name], [children[place] for place in held], primitives, algorithm)
        for place, child in zip(held, made, strict=True):
            children[place] = child
    return children[:places] + elites(parents, algorithm.elites)


def _as_arrays(trees: list[Tree], generation: int, problem: Problem) -> Population:
    case_errors = (lambda: [tree.error.cases for tree in trees]) if problem.has_cases else None
    errors, sizes = [tree.error for tree in trees], list(map(len, trees))
    return Population(generation, errors, sizes, case_errors)
