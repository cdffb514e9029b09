"""An ordinary DEAP algorithm, as a function that the workflow can shard, bank and summarize."""

import random
from typing import Any

from deap import algorithms, base, creator, tools

creator.create("ZeroCount", base.Fitness, weights=(-1.0,))
creator.create("BitString", list, fitness=creator.ZeroCount)


def run(seed: int, settings: dict[str, Any]) -> dict[str, Any]:
    """Evolve a string of bits towards all ones. Fitness is an error: the number of zeros."""
    random.seed(seed)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda bits: (bits.count(0),))
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutFlipBit, indpb=1 / settings["bits"])
    population = [
        creator.BitString(random.choices((0, 1), k=settings["bits"]))
        for _ in range(settings["population"])
    ]
    statistics = tools.Statistics(lambda bits: bits.fitness.values[0])
    statistics.register("best", min)
    _, logbook = algorithms.eaSimple(
        population,
        toolbox,
        cxpb=settings["crossover_rate"],
        mutpb=0.3,
        ngen=settings["generations"],
        stats=statistics,
        verbose=False,
    )
    best = logbook.select("best")
    return {
        "success": 0 in best,
        "success_generation": best.index(0) if 0 in best else None,
        "best_fitness": min(best),
        "best_by_generation": best,
    }
