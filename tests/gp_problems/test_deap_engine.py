import random

from deap import creator

from gp_problems import deap_engine
from gp_problems.multiplexer import Multiplexer

PRIMITIVES = Multiplexer().primitive_set()


def tree(expression):
    return creator.ProgramTree.from_string(expression, PRIMITIVES)


def test_generation_0_is_ramped_and_has_no_duplicates():
    random.seed(1)
    population = deap_engine.initial_population(PRIMITIVES, 500)
    assert len(set(map(str, population))) == 500
    assert {individual.height + 1 for individual in population} == {1, 2, 3, 4, 5, 6}


def test_nine_points_in_ten_are_functions_and_the_root_is_one():
    random.seed(1)
    starts = [deap_engine.crossover_point(tree("and_(a0, a1)")).start for _ in range(2000)]
    assert 0.88 < starts.count(0) / len(starts) < 0.92
    assert deap_engine.crossover_point(tree("a0")) == slice(0, 1)


def test_a_child_that_is_too_deep_gives_way_to_its_own_parent():
    random.seed(1)
    first, second = tree("not_(not_(a0))"), tree("and_(or_(d0, d1), d2)")
    pairs = [deap_engine.crossover(first, second, max_depth=3) for _ in range(200)]
    assert all(child.height + 1 <= 3 for pair in pairs for child in pair)
    assert any(a is first and b is not second for a, b in pairs)
    assert not any(a is second or b is first for a, b in pairs)


def test_a_run_has_generation_0_and_the_bred_ones_unless_it_succeeds():
    failure = deap_engine.evolve(Multiplexer(population=4, generations=3), seed=1)
    assert (failure.success, len(failure.best_errors)) == (False, 4)
    success = deap_engine.evolve(Multiplexer(population=500), seed=3)
    assert success.success
    assert success.best_errors.index(0) == len(success.best_errors) - 1
