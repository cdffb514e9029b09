import random
from itertools import accumulate


def search(seed, settings):
    draws = random.Random(seed)
    best = list(accumulate((draws.random() for _ in range(settings["draws"])), min))
    return {"success": best[-1] < 0.1, "evaluations": len(best), "trace": list(enumerate(best, 1))}


def select(population, count, rng):
    return rng.integers(len(population.errors), size=count)
