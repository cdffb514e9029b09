"""Rough costs of a run, to size shards and to refuse what cannot fit. No result depends on them."""

import math

import psutil

from gp_problems.algorithm import Algorithm
from gp_problems.ant import Ant
from gp_problems.problem import Problem
from gp_problems.regression import Regression

# For one run at the paper's settings, on a recent processor. See docs/benchmarks.md.
SECONDS_PER_RUN: dict[str, dict[str, float]] = {
    "compiled": {"ant": 0.008, "multiplexer": 0.001, "parity": 0.03, "regression": 0.005},
    "deap": {"ant": 15, "multiplexer": 4, "parity": 300, "regression": 4},
}
WORKER_MEGABYTES = 400


def seconds_per_run(problem: Problem, algorithm: Algorithm, engine: str) -> float:
    paper = type(problem)()
    births = algorithm.population * (algorithm.generations + 1) / (paper.default_population * 51)
    cases = max(1, problem.case_count() / paper.case_count())
    return SECONDS_PER_RUN[engine][problem.name] * births * cases


def megabytes(problem: Problem, algorithm: Algorithm) -> int:
    each = 5000 if isinstance(problem, Ant) else 2000
    each += problem.case_count() * (200 if isinstance(problem, Regression) else 10)
    return math.ceil(WORKER_MEGABYTES + algorithm.population * each / 1e6)


def check_memory(problem: Problem, algorithm: Algorithm) -> None:
    needed, present = megabytes(problem, algorithm) / 1000, psutil.virtual_memory().total / 1e9
    if needed > present:
        also = " or points" if isinstance(problem, Regression) else ""
        raise ValueError(
            f"population {algorithm.population:,} needs about {needed:,.0f} GB of memory at these "
            f"settings, and this machine has {present:,.0f} GB: lower population{also}"
        )
