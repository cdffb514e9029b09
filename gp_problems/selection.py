"""Choosing parents, in DEAP. `compiled/selection.py` is the twin."""

from collections.abc import Callable
from types import SimpleNamespace

from deap import tools

from gp_problems.algorithm import Algorithm
from gp_problems.initialization import Tree

Select = Callable[[], Tree]  # each call chooses one parent


def tournament(population: list[Tree], algorithm: Algorithm) -> Select:
    """The best of some trees, drawn with replacement. The first drawn wins a tie."""
    return lambda: tools.selTournament(population, 1, algorithm.tournament_size)[0]


def lexicase(population: list[Tree], algorithm: Algorithm) -> Select:
    """Take the cases in a random order, keep the best on each, and draw one of those left."""
    # To selLexicase each case is an objective, whereas a tree's own fitness is their sum.
    weights = [-1.0] * len(population[0].error.cases)
    entrants = [
        SimpleNamespace(tree=t, fitness=SimpleNamespace(values=t.error.cases, weights=weights))
        for t in population
    ]
    return lambda: tools.selLexicase(entrants, 1)[0].tree


def elites(population: list[Tree], count: int) -> list[Tree]:
    """The best trees, the very best first. The earlier in the population wins a tie."""
    return tools.selBest(population, count)


SELECTIONS = {"tournament": tournament, "lexicase": lexicase}
