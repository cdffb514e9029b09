"""Time an individual of symbolic regression beside Operon.

    pip install -e '.[operon]' && python -m benchmarks.operon

Both fit Friedman's first function of five variables, with random constants, 1 - R² and linear
scaling, on one thread and without local search. Times are of CPU, without compilation. The two
breed different trees, so the mean size in the last generation stands beside each time.
"""

import resource
import sys
from collections.abc import Callable
from functools import partial
from time import process_time
from typing import Any

import numpy as np

from gp_problems.cases import CaseTable
from gp_problems.catalogue import evolver

POPULATION, GENERATIONS, MAX_SIZE, MAX_DEPTH = 500, 50, 150, 17
RUNS = {1000: 10, 10_000: 3}  # by the number of rows
FUNCTION_SETS = ("add,sub,mul,div", "add,sub,mul,div,sin,cos,exp,log")

Run = Callable[[int], tuple[int, float]]  # from a seed to the individuals made, and their size


def friedman(rows: int) -> np.ndarray:
    a, b, c, d, e = inputs = np.random.default_rng(0).random((5, rows))
    answers = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return np.column_stack([*inputs, answers])


def ours(table: np.ndarray, functions: str, population: int = POPULATION) -> Run:
    settings: dict[str, Any] = {
        "cases": CaseTable(table, None, "friedman", range(len(table))),
        "functions": functions,
        "population": population,
        "generations": GENERATIONS,
        "max_size": MAX_SIZE,
        "max_depth": MAX_DEPTH,
        "stop_at_success": False,
        "random_constants": [-1, 1],
        "error": "nmse",
        "linear_scaling": True,
    }
    evolve = evolver("regression", settings, "compiled")

    def run(seed: int) -> tuple[int, float]:
        sizes = evolve(seed).mean_sizes
        return population * len(sizes), sizes[-1]

    return run


def operons(table: np.ndarray, functions: str, seed: int) -> tuple[int, float]:
    from pyoperon.sklearn import SymbolicRegressor  # late, to stay out of our peak of memory

    model = SymbolicRegressor(
        allowed_symbols=f"{functions},constant,variable",
        population_size=POPULATION,
        generations=GENERATIONS,
        max_length=MAX_SIZE,
        max_depth=MAX_DEPTH,
        objectives=["r2"],
        optimizer_iterations=0,
        n_threads=1,
        random_state=seed,
    ).fit(table[:, :-1], table[:, -1])
    sizes = [individual.Genotype.Length for individual in model.individuals_[:POPULATION]]
    return model.stats_["evaluation_count"], float(np.mean(sizes))


def timed(run: Run, seed: int) -> tuple[float, float]:
    """The microseconds for an individual, and the size."""
    started = process_time()
    individuals, size = run(seed)
    return (process_time() - started) / individuals * 1e6, size


def main() -> None:
    ours(friedman(10_000), FUNCTION_SETS[0], population=1000)(0)  # it also compiles
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS, otherwise kB
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e6)
    print(f"10,000 rows at a population of 1,000 take {gigabytes:.2f} GB\n")
    operons(friedman(20), FUNCTION_SETS[0], 0)  # so that its import is not timed
    print("| Rows | Functions | Our µs | Our size | Operon's µs | Operon's size | Ratio |")
    print("|--:|---|--:|--:|--:|--:|--:|")
    for rows, runs in RUNS.items():
        for functions in FUNCTION_SETS:
            rivals = ours(friedman(rows), functions), partial(operons, friedman(rows), functions)
            # They take turns, so that a slow spell of the machine slows both.
            means = np.mean([[timed(rival, seed) for rival in rivals] for seed in range(runs)], 0)
            cells = " | ".join(f"{mean:.1f}" for mean in means.flat)
            print(
                f"| {rows:,} | {functions} | {cells} | {means[0, 0] / means[1, 0]:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
