"""The compiled engine replays the DEAP engine: every generation, and the best program."""

import math
import operator
import random
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examples import variation
from gp_problems.algorithm import Algorithm
from gp_problems.ant import Ant
from gp_problems.cases import CaseTable
from gp_problems.catalogue import ALL_PROBLEMS, PROBLEMS, configure, evolver, make_engine
from gp_problems.compiled import arena, engine, twister
from gp_problems.parity import Parity
from gp_problems.problem import Problem, input_terminals
from gp_problems.regression import FORMULA_SETTINGS, Regression
from success_rates import Experiment
from tests.gp_problems.odd_operators import odd_crossover, odd_mutation

OWN = {
    "boolean": {},
    "ant": {"steps": st.sampled_from([600, 1000, 122, 121, 61, 37, 2, 1]), "progn4": st.booleans()},
    "multiplexer": {"address_bits": st.sampled_from([2, 1, 2, 3])},
    "parity": {"bits": st.integers(2, 10)},
    "regression": {
        "points": st.integers(1, 25),
        "tolerance": st.sampled_from([0.001, 0, 1.5]),
        "target": st.sampled_from([Regression.target, "2*sin(x)*cos(y)", "log(x + 9)", "x", 1]),
        "low": st.sampled_from([-1, 0, -8]),
        "high": st.sampled_from([1, 0.001, 700]),
        "constants": st.lists(st.sampled_from([1, 0, -2.5, 1e-9, 1e12]), unique=True),
        "random_constants": st.sampled_from([None, [-1, 1], [0, 1e12]]),
        "linear_scaling": st.booleans(),
    },
}


def by_all_it_is_given(population, count, rng):
    """Any bit of difference in what the engines show it changes its choice."""
    seen = [population.errors, population.sizes]
    if population.generation % 3:  # so that case errors come both on demand and in advance
        with suppress(ValueError):  # the ant has none
            seen.append(population.case_errors)
    digest = zlib.crc32(b"".join(map(bytes, seen)))
    return (rng.integers(len(population.errors), size=count) + digest) % len(population.errors)


def by_tournament(population, count, rng):
    entrants = rng.integers(len(population.errors), size=(count, 3)).tolist()
    return [min(row, key=population.errors.__getitem__) for row in entrants]


@st.composite
def any_tables(draw, name, variables):
    """Cases, test cases, both or, for a formula, neither."""
    keys = [["cases"], ["cases", "test_cases"]] + [[], ["test_cases"]] * (name == "regression")
    keys, rng = draw(st.sampled_from(keys)), np.random.default_rng(draw(st.integers(0, 99)))
    inputs = draw(st.sampled_from([2, 1, 5, 16])) if "cases" in keys else variables
    tables = {}
    for key in keys:
        shape = draw(st.sampled_from([20, 1, 3, 64, 65, 150])), inputs
        if name == "boolean":
            values = rng.integers(2, size=shape)
            answers = values.sum(axis=1) % 3 == 1
        else:
            values = rng.normal(size=shape).round(1) * draw(st.sampled_from([1, 1e-200, 1e6]))
            answers = values[:, 0] * values[:, -1]
        table = np.column_stack([values, answers]).astype(float)
        tables[key] = CaseTable(table, None, key, range(len(table)))
    return tables


@st.composite
def any_settings(draw, name):
    chosen = draw(st.fixed_dictionaries(OWN[name]))
    if name in ("boolean", "regression"):
        chosen |= draw(any_tables(name, 1 + ("y" in str(chosen.get("target")))))
    if "cases" in chosen:
        chosen = {key: value for key, value in chosen.items() if key not in FORMULA_SETTINGS}
    if name == "regression" and draw(st.booleans()):
        with suppress(ValueError):  # the answers must vary
            configure(name, chosen | {"error": "nmse"})
            chosen["error"] = "nmse"
    problem, _ = configure(name, chosen)
    selections = ["tournament", by_all_it_is_given, by_tournament, "lexicase"]
    small = problem.case_count() > 128  # DEAP takes its time over each case
    population = draw(st.integers(1, 8 if small else 70))
    generations = draw(st.integers(0, 3 if small else 10))
    rates = draw(st.sampled_from([(0.9, 0), (0.5, 0.4), (1, 0), (0, 1), (0.5, 0), (0, 0)]))
    budgets = [{"generations": generations}, {"evaluations": population * (generations + 1)}]
    own_functions = st.sampled_from(list(problem.all_functions()))
    crossovers = ["subtree", odd_crossover, variation.size_fair, variation.subtree_crossover]
    mutations = ["subtree", odd_mutation, variation.point_mutation, variation.hoist_mutation]
    return {
        **chosen,
        **draw(st.sampled_from(budgets)),
        "population": population,
        "tournament_size": draw(st.integers(1, 9)),
        "crossover_rate": rates[0],
        "mutation_rate": rates[1],
        "max_depth": draw(st.sampled_from([17, 7, 4, 2, 1, 90])),
        "crossover": draw(st.sampled_from(crossovers)) if rates[0] else "subtree",
        "mutation": draw(st.sampled_from(mutations)) if rates[1] else "subtree",
        "max_size": draw(st.sampled_from([None, None, 40, 7, 1])),
        "initial_depth": draw(st.sampled_from([(2, 6), (1, 3), 1, 4, (1, 7)])),
        "stop_at_success": draw(st.booleans()),
        "elites": draw(st.just(0) | st.integers(0, population - 1)),
        "selection": draw(st.sampled_from(selections[: 3 + problem.has_cases])),
        "functions": draw(st.none() | st.lists(own_functions, min_size=1)),
    }


def assert_same_runs(problem, algorithm, seeds):
    compiled, deap = (make_engine(problem, algorithm, name) for name in ("compiled", "deap"))
    for seed in seeds:
        assert compiled(seed) == deap(seed)


@pytest.mark.parametrize("name", ALL_PROBLEMS)
@settings(max_examples=50)
@given(data=st.data(), seed=st.integers(0, 2**64))
def test_on_varied_settings(name, data, seed):
    assert_same_runs(*configure(name, data.draw(any_settings(name))), [seed])


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize(
    "operators",
    [
        {},
        {"mutation_rate": 0.1, "elites": 2},
        {"selection": by_all_it_is_given},
        {
            "crossover": odd_crossover,
            "mutation": odd_mutation,
            "mutation_rate": 0.1,
            "max_size": 99,
        },
    ],
)
def test_on_long_runs_in_storage_that_keeps_filling_up(name, operators, monkeypatch):
    monkeypatch.setattr(arena, "FIRST_LIMIT", 1)
    assert_same_runs(*configure(name, {"population": 31, "generations": 40, **operators}), [1])


@pytest.mark.parametrize("name", ["multiplexer", "regression"])
@pytest.mark.parametrize("population", [64, 150])
def test_on_lexicase_among_one_full_word_of_candidates_or_several(name, population):
    chosen = {"population": population, "generations": 4, "selection": "lexicase"}
    assert_same_runs(*configure(name, chosen), [1])


def test_on_a_generation_0_with_many_duplicates_to_draw_again():
    assert_same_runs(*configure("regression", {"population": 2000, "generations": 0}), [1])


def test_when_regressions_hints_point_at_the_wrong_nodes():
    configured = configure("regression", {"population": 200, "generations": 10})
    compiled = engine.CompiledEngine(*configured)
    score, recent = compiled.scorer.score, compiled.scorer.outputs.recent

    def misled_score(arena, *arguments):
        recent[:] = np.arange(len(recent)) % (arena.used + 10)
        score(arena, *arguments)

    compiled.scorer.score = misled_score
    assert compiled.evolve(5) == make_engine(*configured, "deap")(5)


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_run_does_not_depend_on_the_runs_before_it(name):
    chosen = {"population": 200, "generations": 20, "mutation_rate": 0.1}
    used = evolver(name, chosen, "compiled")
    assert [used(s) for s in range(5)] == [evolver(name, chosen, "compiled")(s) for s in range(5)]


@pytest.mark.parametrize(("name", "runs"), [("ant", 20), ("multiplexer", 200), ("parity", 5)])
def test_the_archive_is_replayed(name, runs):
    """Regression is left out, because another C library may round its functions differently."""
    bank = pd.read_parquet(Path(__file__).parents[2] / "data" / "banks" / f"{name}.parquet")
    records = map(Experiment.of_problem(name).runner(), range(runs))
    expected = bank[["success", "best_fitness", "mean_size"]][:runs].to_numpy().tolist()
    assert [[r.success, r.best_fitness, r.mean_size] for r in records] == expected


class Majority(Parity):
    def answer(self, case):
        return sum(case) > 2

    def all_functions(self):
        return {"xor": (operator.xor, 2), "vote": (lambda a, b, c: a + b + c > 1, 3)}


@dataclass(frozen=True, kw_only=True)
class Cubic(Regression):
    target: str = "x**3"

    def all_functions(self):
        return {"times": (operator.mul, 2), "minus": (operator.sub, 2)}


class Measured(Regression):
    def draw_cases(self, draw):
        return [((x / 10,), abs(x - 7) + draw()) for x in range(self.points)]


@pytest.mark.parametrize("kind", [Majority, Cubic, Measured])
def test_a_subclass_with_its_own_target_or_functions_is_replayed(kind):
    assert_same_runs(kind(), Algorithm(population=30, generations=6), [1, 2])


def subclass(kind, **methods):
    return type("Mine", (kind,), methods)


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        (
            subclass(Regression, error_function=lambda self, _: lambda f: 1),
            "its own error_function",
        ),
        (subclass(Regression, all_functions=lambda self: {"f": (math.atan, 1)}), "function atan"),
        (subclass(Parity, all_functions=lambda self: {"f": (max, 4)}), "more than 3 arguments"),
        (subclass(Parity, all_functions=lambda self: {"f": (operator.add, 2)}), "true and false"),
        (subclass(Ant, all_functions=lambda self: {"f": (lambda a: a, 1)}), "own all_functions"),
        (
            subclass(
                Problem,
                all_functions=lambda self: {"f": (abs, 1)},
                terminal_set=lambda self: input_terminals("mine", ["x"]),
                error_function=lambda self, _: lambda program: program(1),
            ),
            "not an ant, Boolean or regression problem",
        ),
    ],
)
def test_what_cannot_be_replayed_is_refused_and_runs_on_deap(kind, reason):
    algorithm = Algorithm(population=4, generations=1)
    with pytest.raises(ValueError, match=f"cannot replay Mine, because .*{reason}.*deap engine"):
        make_engine(kind(), algorithm, "compiled")
    assert make_engine(kind(), algorithm, "deap")(1).best_errors


def test_a_population_past_the_node_limit_stops_with_the_remedy(monkeypatch):
    monkeypatch.setattr(engine, "MAX_POPULATION_NODES", 30_000)
    with pytest.raises(ValueError, match="more than 30,000 nodes: lower population"):
        evolver("ant", {}, "compiled")(1)


def test_a_run_that_outgrows_the_memory_stops_with_the_remedy(monkeypatch):
    monkeypatch.setattr(arena, "MOST_NODES", 30_000)
    with pytest.raises(ValueError, match="memory: lower population"):
        evolver("ant", {}, "compiled")(1)


@numba.njit
def _draw_both(stream, limit):
    return twister.uniform(stream), twister.below(stream, limit)


@given(seed=st.integers(0, 2**64), limit=st.integers(1, 2**31))
@settings(max_examples=20)
def test_the_twister_is_pythons(seed, limit):
    generator = random.Random(seed)
    generator.random()
    stream = twister.take_over(generator)
    expected = [(generator.random(), generator.randrange(limit)) for _ in range(500)]
    assert [_draw_both(stream, limit) for _ in range(500)] == expected
