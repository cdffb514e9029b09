import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

from deap import creator, tools

from gp_problems import deap_engine, initialization, selection, variation
from gp_problems.algorithm import Algorithm
from gp_problems.multiplexer import Multiplexer
from gp_problems.primitives import Primitives
from gp_problems.problem import SummedError
from gp_problems.regression import Regression

PRIMITIVES = Primitives(Multiplexer())


def tree(expression):
    return creator.ProgramTree.from_string(expression, PRIMITIVES.deap_set)


def test_generation_0_is_ramped_and_has_no_duplicates():
    random.seed(1)
    population = initialization.initial_population(PRIMITIVES, Algorithm(), random)
    assert len(set(map(str, population))) == 500
    assert {individual.height + 1 for individual in population} == {1, 2, 3, 4, 5, 6}


def test_nine_points_in_ten_are_functions_and_the_root_is_one():
    random.seed(1)
    starts = [variation.pick_point(tree("and_(a0, a1)"), random).start for _ in range(2000)]
    assert 0.88 < starts.count(0) / len(starts) < 0.92
    assert variation.pick_point(tree("a0"), random) == slice(0, 1)


def test_a_child_that_is_too_deep_gives_way_to_its_own_parent():
    random.seed(1)
    first, second = tree("not_(not_(a0))"), tree("and_(or_(d0, d1), d2)")
    pairs = [variation.crossover(first, second, Algorithm(max_depth=3), random) for _ in range(200)]
    assert all(child.height + 1 <= 3 for pair in pairs for child in pair)
    assert any(a is first and b is not second for a, b in pairs)
    assert not any(a is second or b is first for a, b in pairs)


def test_a_run_has_generation_0_and_the_bred_ones_unless_it_succeeds():
    failure = deap_engine.evolve(Multiplexer(), Algorithm(population=4, generations=3), seed=1)
    assert (failure.success, len(failure.best_errors)) == (False, 4)
    success = deap_engine.evolve(Multiplexer(address_bits=1), Algorithm(population=100), seed=3)
    assert success.success
    assert success.best_errors.index(0) == len(success.best_errors) - 1 > 0


def test_a_mutation_grows_five_levels_at_most_and_respects_the_depth_limit():
    random.seed(1)
    leaf, parent = tree("a0"), tree("not_(not_(a0))")
    assert {
        variation.mutation(leaf, PRIMITIVES, Algorithm(), random).height + 1 for _ in range(300)
    } == {*range(1, 6)}
    children = [
        variation.mutation(parent, PRIMITIVES, Algorithm(max_depth=4), random) for _ in range(300)
    ]
    assert max(child.height + 1 for child in children) == 4
    assert any(child is parent for child in children)


def scored(*case_errors):
    trees = [tree("a0") for _ in case_errors]
    for individual, cases in zip(trees, case_errors, strict=True):
        individual.error = SummedError(sum(cases), cases)
        individual.fitness.values = (individual.error,)
    return trees


def test_lexicase_prefers_specialists_to_the_best_sum():
    random.seed(1)
    select = partial(selection.lexicase, scored([0, 9], [9, 0], [1, 1], [0, 10]), None, random)
    assert {tuple(select().error.cases) for _ in range(50)} == {(0, 9), (9, 0)}


def test_the_selections_are_deaps_draw_for_draw():
    own = random.Random(1)
    trees = scored(*([own.randrange(3) for _ in range(4)] for _ in range(30)))
    by_case = [
        SimpleNamespace(tree=t, fitness=SimpleNamespace(values=t.error.cases, weights=[-1] * 4))
        for t in trees
    ]
    random.setstate(own.getstate())
    for _ in range(200):
        assert selection.tournament(trees, Algorithm(), own) is tools.selTournament(trees, 1, 7)[0]
        assert selection.lexicase(trees, Algorithm(), own) is tools.selLexicase(by_case, 1)[0].tree


def test_runs_are_the_same_in_threads_and_leave_the_callers_generator_alone():
    algorithm = Algorithm(population=40, generations=5, mutation_rate=0.1)
    evolve, state = partial(deap_engine.evolve, Regression(), algorithm), random.getstate()
    alone = list(map(evolve, range(4)))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(evolve, range(4))) == alone
    assert random.getstate() == state


def test_the_elites_take_the_last_places():
    random.seed(1)
    parents = scored([3], [1], [2], [1], [5])
    algorithm = Algorithm(population=5, elites=3)
    children = deap_engine.breed(parents, lambda: parents[0], {}, PRIMITIVES, algorithm, random)
    assert len(children) == 5
    assert list(map(id, children[2:])) == [id(parents[place]) for place in (1, 3, 2)]
