"""The compiled engine replays the DEAP engine: every generation, and the best program."""

import random

import numba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gp_problems.catalogue import PROBLEMS, make_engine, make_problem
from gp_problems.compiled import arena, curves, engine, twister

COMMON = {
    "population": st.integers(1, 45),
    "generations": st.integers(0, 12),
    "tournament_size": st.integers(1, 9),
    "crossover_rate": st.sampled_from([0.9, 1, 0.5, 0]),
    "max_depth": st.sampled_from([17, 7, 4, 2, 1, 90]),
}
OWN = {
    "ant": {"steps": st.sampled_from([600, 1000, 122, 121, 61, 37, 2, 1]), "progn4": st.booleans()},
    "regression": {"points": st.integers(1, 25), "tolerance": st.sampled_from([0.001, 0, 1.5])},
}


def assert_same_runs(problem, seeds):
    compiled, deap = make_engine(problem, "compiled"), make_engine(problem, "deap")
    for seed in seeds:
        assert compiled(seed) == deap(seed)


@pytest.mark.parametrize("name", PROBLEMS)
@settings(max_examples=30)
@given(data=st.data(), seed=st.integers(0, 2**64))
def test_on_varied_settings(name, data, seed):
    chosen = data.draw(st.fixed_dictionaries(COMMON | OWN.get(name, {})))
    assert_same_runs(make_problem(name, chosen), [seed, seed + 1])


@pytest.mark.parametrize("name", PROBLEMS)
def test_on_long_runs_in_an_arena_that_keeps_filling_up(name, monkeypatch):
    monkeypatch.setattr(arena, "SMALLEST_CAPACITY", 1)
    assert_same_runs(make_problem(name, {"population": 51, "generations": 50}), [1, 2])


def test_on_a_generation_0_with_many_duplicates_to_draw_again():
    assert_same_runs(make_problem("regression", {"population": 3000, "generations": 0}), [1])


def test_when_the_curve_caches_are_full_of_collisions():
    problem = make_problem("regression", {"population": 400, "generations": 15})
    compiled = engine.CompiledEngine(problem)
    score = compiled.scorer.score

    def forgetful_score(*arguments):
        compiled.scorer.store.by_recipe[::2] = compiled.scorer.store.by_recipe[1::2]
        compiled.scorer.store.by_values["curve"] = curves.X_NODE
        score(*arguments)

    compiled.scorer.score = forgetful_score
    assert compiled.evolve(5) == make_engine(problem, "deap")(5)


def test_a_run_does_not_depend_on_the_runs_before_it():
    for name in PROBLEMS:
        problem = make_problem(name, {"population": 200, "generations": 20})
        used = make_engine(problem)
        assert [used(seed) for seed in range(5)] == [make_engine(problem)(s) for s in range(5)]


def test_a_population_past_the_node_limit_stops_with_the_remedy(monkeypatch):
    monkeypatch.setattr(engine, "MAX_POPULATION_NODES", 30_000)
    with pytest.raises(ValueError, match="more than 30,000 nodes: lower population"):
        make_engine(make_problem("ant"))(1)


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
