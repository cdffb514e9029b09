"""Numba checks no bounds in normal use, so here it does, at the ends of every setting's range."""

import os
import subprocess
import sys

EXTREMES = """
from functools import partial

import numpy as np
from examples.variation import point_mutation, uniform_points
from gp_problems.cases import CaseTable
from gp_problems.catalogue import PROBLEMS, evolver
from gp_problems.compiled import arena
from tests.gp_problems.odd_operators import odd_crossover, odd_mutation

arena.FIRST_LIMIT = 1
mutation = dict(crossover_rate=0, mutation_rate=1)
today = dict(random_constants=[-1, 1], error="nmse", linear_scaling=True)
both = dict(crossover_rate=0.5, mutation_rate=0.5, generations=12, stop_at_success=False)
odd = dict(crossover=odd_crossover, mutation=partial(odd_mutation, depths=[1, 4, 90, 300]), **both)
lexicase = dict(selection="lexicase", generations=3)


def last_of_all(population, count, rng):
    return np.full(count, len(population.case_errors) - 1)


def table(rows, inputs):
    bits = np.arange(rows)[:, None] >> np.arange(inputs + 1) & 1
    return CaseTable(bits.astype(float), None, "table", range(rows))


cases = [
    (name, settings)
    for name in PROBLEMS
    for settings in [
        dict(population=1, generations=300, crossover_rate=1),
        dict(population=1, generations=300, max_depth=90, **mutation),
        dict(population=2, generations=0),
        dict(population=33, max_depth=1, mutation_rate=0.1),
        dict(population=33, crossover_rate=0),
        dict(population=33, crossover_rate=1, elites=32),
        dict(population=33, crossover_rate=1, elites=1),
        dict(population=17, tournament_size=10_000, generations=5),
        dict(population=101, generations=400, max_depth=90, crossover_rate=1),
        dict(population=65_537, generations=1),
        dict(population=5, initial_depth=12, max_depth=1, generations=2),
        dict(population=33, initial_depth=1, max_size=1, **both),
        dict(population=1, max_depth=90, **odd),
        dict(population=33, max_depth=90, elites=2, **odd),
        dict(population=33, max_depth=1, **odd),
        dict(population=33, crossover=uniform_points, mutation=point_mutation, **both),
    ]
] + [
    (name, dict(population=population, **lexicase, **settings))
    for population in (1, 64, 65)
    for name, settings in [
        ("parity", dict(bits=2)),
        ("parity", dict(bits=10)),
        ("multiplexer", dict(address_bits=1, functions="not")),
        ("multiplexer", dict(address_bits=3)),
        ("regression", dict(points=1, tolerance=0)),
        ("regression", dict(points=1000, target="x*y")),
    ]
] + [
    ("ant", dict(population=9, steps=1)),
    ("ant", dict(population=9, steps=100_000, generations=3)),
    ("ant", dict(population=20_000, generations=2, progn4=True, max_depth=90)),
    ("ant", dict(population=300, generations=9, progn4=True, functions="progn4", **mutation)),
    ("ant", dict(population=50, functions="if_food_ahead", **mutation)),
    ("multiplexer", dict(population=300, address_bits=3, functions="if", **mutation)),
    ("regression", dict(population=50, points=1, tolerance=0)),
    ("regression", dict(population=50, points=1000)),
    ("regression", dict(population=3, initial_depth=12, functions="add,div", **today)),
    ("regression", dict(population=50, points=21, max_depth=90, **today, **mutation)),
    ("regression", dict(population=50, functions="exp", low=-1e6, high=1e6, target="x + y")),
] + [
    (name, dict(population=population, selection=last_of_all, generations=3, **settings))
    for population in (1, 33)
    for name, settings in [
        ("boolean", dict(cases=table(1, 1), test_cases=table(2, 1), crossover_rate=1)),
        ("boolean", dict(cases=table(65, 16), test_cases=table(4096, 16))),
        ("regression", dict(cases=table(1000, 20), test_cases=table(1, 20), constants=[0, 1, 2])),
        ("regression", dict(cases=table(10_000, 2), test_cases=table(21, 2), **today)),
        ("regression", dict(points=1, tolerance=0, test_cases=table(1000, 1), constants=1)),
    ]
]
for name, settings in cases:
    evolve = evolver(name, settings, "compiled")
    for seed in (1, 2):
        evolve(seed)
print("finished")

try:
    arena._compact(np.zeros(1, arena.NODE), 1, np.ones(5, np.uint32))
except IndexError:
    print("checks were on")
"""


def test_no_kernel_leaves_its_arrays():
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "1"}  # 1 compiles sooner
    result = subprocess.run(
        [sys.executable, "-c", EXTREMES], env=checked, capture_output=True, text=True
    )
    assert result.stdout.splitlines() == ["finished", "checks were on"], result.stderr
