"""Numba checks no bounds in normal use, so here it does, at the ends of every setting's range."""

import os
import subprocess
import sys

EXTREMES = """
import numpy as np
from gp_problems.catalogue import PROBLEMS, make_engine, make_problem
from gp_problems.compiled import arena

arena.SMALLEST_CAPACITY = 1
cases = [
    (name, settings)
    for name in PROBLEMS
    for settings in [
        dict(population=1, generations=300, crossover_rate=1),
        dict(population=2, generations=0),
        dict(population=33, max_depth=1),
        dict(population=33, crossover_rate=0),
        dict(population=17, tournament_size=10_000, generations=5),
        dict(population=101, generations=400, max_depth=90, crossover_rate=1),
        dict(population=65_537, generations=1),
    ]
] + [
    ("ant", dict(population=9, steps=1)),
    ("ant", dict(population=9, steps=100_000, generations=3)),
    ("ant", dict(population=20_000, generations=2, progn4=True, max_depth=90)),
    ("regression", dict(population=50, points=1, tolerance=0)),
    ("regression", dict(population=50, points=1000)),
]
for name, settings in cases:
    evolve = make_engine(make_problem(name, settings))
    for seed in (1, 2):
        evolve(seed)
print("finished")

try:
    arena.write_prefix(np.zeros(1, arena.NODE), 5, np.empty(1, np.uint32))
except IndexError:
    print("checks were on")
"""


def test_no_kernel_leaves_its_arrays():
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
    result = subprocess.run(
        [sys.executable, "-c", EXTREMES], env=checked, capture_output=True, text=True
    )
    assert result.stdout.splitlines() == ["finished", "checks were on"], result.stderr
