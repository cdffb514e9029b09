"""Rough costs of a run, to size shards and to refuse what cannot fit. No result depends on them.

The factors were read off runs with one setting changed at a time. A time can be off threefold, and
more if runs succeed much sooner or later than at the paper's settings.
"""

import math
from contextlib import suppress
from pathlib import Path

import psutil

from gp_problems.algorithm import Algorithm
from gp_problems.ant import Ant
from gp_problems.problem import Problem
from gp_problems.regression import Regression

PAPER = Algorithm()
# For one run at the paper's settings, on a recent processor. See docs/benchmarks.md.
SECONDS_PER_RUN: dict[str, dict[str, float]] = {
    "ant": {"compiled": 0.008, "deap": 15},
    "boolean": {"compiled": 0.003, "deap": 15},
    "multiplexer": {"compiled": 0.001, "deap": 4},
    "parity": {"compiled": 0.025, "deap": 300},
    "regression": {"compiled": 0.005, "deap": 4},
}
LEXICASE_SLOWDOWN = {"compiled": 12, "deap": 2}
WORKER_MEGABYTES = 400
OUTPUT_ROWS_EACH, OUTPUT_BYTES_EACH = 32, 1_000_000  # the most for each individual
OWN_CGROUPS, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def seconds_per_run(problem: Problem, algorithm: Algorithm, engine: str) -> float:
    generations = (algorithm.generations + 1) / (PAPER.generations + 1)
    births = algorithm.population / problem.default_population * generations
    trees = max(1, generations) ** 0.5 * _tree_size(problem, algorithm)  # they grow with time
    if isinstance(problem, Ant):
        scoring = problem.steps / Ant.steps
    elif isinstance(problem, Regression):
        scoring = problem.case_count() / Regression.points
    else:  # the compiled engine takes many Boolean cases at a time
        scoring = problem.case_count() / (128 if engine == "compiled" else 48)
    if algorithm.selection != "tournament":  # a user's own may be as slow as lexicase
        selecting: float = LEXICASE_SLOWDOWN[engine]
    else:
        selecting = algorithm.tournament_size / 40
    usual = SECONDS_PER_RUN[problem.name][engine]
    return usual * births * trees * max(1, scoring) * max(1, selecting)


def output_rows(problem: Regression, algorithm: Algorithm) -> int:
    """Of how many nodes the compiled engine keeps the outputs."""
    each = min(OUTPUT_ROWS_EACH, OUTPUT_BYTES_EACH // (8 * problem.case_count()))
    return each * max(algorithm.population, 100)


def megabytes(problem: Problem, algorithm: Algorithm) -> int:
    bytes_each = 6000 if isinstance(problem, Ant) else 3000 + 25 * problem.case_count()
    population_bytes = algorithm.population * bytes_each * _tree_size(problem, algorithm)
    if isinstance(problem, Regression):
        population_bytes += output_rows(problem, algorithm) * 8 * problem.case_count()
    return math.ceil(WORKER_MEGABYTES + population_bytes / 1e6)


def check_memory(problem: Problem, algorithm: Algorithm) -> None:
    needed, present = megabytes(problem, algorithm) / 1000, _memory_limit() / 1e9
    if needed > present:
        also = " or points" if isinstance(problem, Regression) else ""
        raise ValueError(
            f"population {algorithm.population:,} needs about {needed:,.1f} GB of memory at these "
            f"settings, and this machine or job has {present:,.1f} GB: lower population{also}"
        )


def _memory_limit() -> int:
    """In bytes. Slurm and containers set theirs on a process's cgroup, or on one above it."""
    limits = [psutil.virtual_memory().total]
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []:
        _, controller, group = line.split(":", 2)
        if file := {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller):  # v2, v1
            for folder in (path := Path(group.lstrip("/")), *path.parents):
                with suppress(OSError, ValueError):  # no limit, or "max"
                    limits.append(int((CGROUPS / controller / folder / file).read_text()))
    return min(limits)


def _tree_size(problem: Problem, algorithm: Algorithm) -> float:
    """Against the paper's. A higher depth limit matters only to runs long enough to reach it."""
    deeper = min(algorithm.max_depth / PAPER.max_depth, algorithm.generations / PAPER.generations)
    return max(1, deeper) * (2 if isinstance(problem, Ant) and problem.progn4 else 1)
