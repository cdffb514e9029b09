"""Each short cut of the ant's compiled scorer is really taken, and changes no run."""

import random
from itertools import pairwise

import pytest

from gp_problems.catalogue import configure, evolver
from gp_problems.compiled import ant_scorer, ant_walks
from gp_problems.compiled.ant_machines import ROWS
from gp_problems.compiled.engine import CompiledEngine

SMALL = {"population": 30, "generations": 12, "crossover_rate": 0.7, "mutation_rate": 0.2}
LARGER = {**SMALL, "population": 200, "generations": 40}


def histories(settings, engine="compiled"):
    evolve = evolver("ant", settings, engine)
    return [evolve(seed) for seed in (1, 2)]


def calls_of(name, monkeypatch):
    """Watch a kernel that the scorer calls: a list of its arguments and results."""
    calls, function = [], getattr(ant_scorer, name)

    def watched(*arguments):
        calls.append((arguments, function(*arguments)))
        return calls[-1][1]

    monkeypatch.setattr(ant_scorer, name, watched)
    return calls


def leaves_that_can_run(tree, position=0, ahead=frozenset({True, False})):
    node, leaves = tree[position], 0
    if not node.arity:
        return int(bool(ahead))
    for slot in range(node.arity):
        if node.name == "if_food_ahead":
            on_entry = ahead & {slot == 0}
        else:
            on_entry = {True, False} if slot and ahead else ahead
        leaves += leaves_that_can_run(tree, position + 1, on_entry)
        position = tree.searchSubtree(position + 1).stop - 1
    return leaves


@pytest.mark.parametrize("functions", ["if_food_ahead", "if_food_ahead,progn2,progn3"])
def test_a_machine_has_a_row_for_just_the_leaves_that_can_run(functions):
    engine = CompiledEngine(*configure("ant", {**LARGER, "functions": functions}))
    engine.evolve(3)
    trees = [engine._tree(engine.breeder.built(ant)) for ant in range(LARGER["population"])]
    rows = engine.scorer.pool[engine.scorer.ants.machines + ROWS]
    assert rows.tolist() == [1 + leaves_that_can_run(tree) for tree in trees]
    assert rows.sum() < sum(not node.arity for tree in trees for node in tree)


def test_a_machine_that_the_run_has_seen_before_does_not_walk_again(monkeypatch):
    calls = calls_of("find_errors", monkeypatch)
    monkeypatch.setattr(ant_scorer, "pinned", lambda kernel: kernel)
    evolver("ant", {**LARGER, "functions": "if_food_ahead"}, "compiled")(1)
    # Such a program does one thing with food ahead and one without, or else is a lone leaf.
    assert 9 <= sum(walkers for _, walkers in calls) <= 3 * 3 + 3


def test_when_every_machine_has_the_same_hash(monkeypatch):
    expected = histories(LARGER)
    monkeypatch.setattr(ant_scorer, "HASHES", 1)
    assert histories(LARGER) == expected


def test_in_a_pool_that_keeps_filling_up(monkeypatch):
    expected = histories(LARGER)
    monkeypatch.setattr(ant_scorer, "SMALLEST_POOL", 0)
    calls = calls_of("splice", monkeypatch)
    monkeypatch.setattr(ant_scorer, "pinned", lambda kernel: kernel)
    assert histories(LARGER) == expected
    used = [used for _, (added, used) in calls if added != ant_scorer.NO_ROOM]
    assert sum(later < earlier for earlier, later in pairwise(used)) > 5


@pytest.mark.parametrize("steps", [600, 1, 62])
def test_machines_that_are_too_large_for_a_lane_walk_alone(steps, monkeypatch):
    expected = histories({**LARGER, "steps": steps})
    lanes = ant_walks.Lanes.of(steps - 1)._replace(most_rows=12)
    monkeypatch.setattr(ant_walks.Lanes, "of", lambda steps: lanes)
    assert histories({**LARGER, "steps": steps}) == expected


def random_program(leaves, generator, arena, meanings):
    """A program whose every leaf can run: its root in the arena, and itself as a function."""
    if leaves == 1:
        node = generator.randrange(3)
        return 1 + node, meanings[("left", "right", "move")[node]]
    primitive = int(leaves > 2)
    halves = (leaves // 2, leaves - leaves // 2)
    roots, parts = zip(
        *(random_program(n, generator, arena, meanings) for n in halves), strict=True
    )
    node = arena.nodes[arena.used]
    node["children"], node["count"] = (*roots, 0, 0), (leaves - 1, leaves)
    node["primitive"], node["depth"] = primitive, 1 + (leaves - 1).bit_length()
    arena.used += 1
    return arena.used - 1, meanings[("if_food_ahead", "progn2")[primitive]](*parts)


def test_on_machines_around_the_largest_that_a_lane_takes():
    most = ant_walks.MOST_ROWS - 1
    sizes = [most] * ant_walks.LANES + [most + 1, 5]
    problem, algorithm = configure("ant", {"population": len(sizes), "steps": 6000})
    engine, generator = CompiledEngine(problem, algorithm), random.Random(1)
    arena, brood, meanings = engine.arena, engine.breeder.brood, problem.primitive_set().context
    arena.reserve(sum(sizes))
    planted = [random_program(leaves, generator, arena, meanings) for leaves in sizes]
    brood.roots[:] = [root for root, _ in planted]
    engine.scorer.score_initial(arena, brood, engine.errors)
    error_of = problem.error_function(generator)
    assert engine.errors.tolist() == [error_of(program) for _, program in planted]


@pytest.mark.parametrize("steps", [60, 61, 62, 2000])
def test_walks_that_end_beside_a_round_or_long_after_the_last_meal(steps):
    settings = {**SMALL, "generations": 3, "steps": steps}
    assert histories(settings) == histories(settings, "deap")
