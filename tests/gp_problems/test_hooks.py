"""What a user's crossover or mutation is given, and what it may not return."""

import re
from functools import partial

import numpy as np
import pytest
from numba import njit

from examples import variation
from gp_problems.catalogue import ENGINES, configure, evolver
from gp_problems.hooks import HookError
from gp_problems.primitives import Primitives
from gp_problems.variation import as_parent

SMALL = {"population": 20, "generations": 3, "crossover_rate": 0.5, "mutation_rate": 0.5}
ONE_CHILD = njit(lambda first, second, rng: [first.nodes])


def refusal(**hooks):
    """The message, which must be the same on both engines."""
    messages = set()
    for engine in ENGINES:
        with pytest.raises(HookError) as caught:
            evolver("multiplexer", SMALL | hooks, engine)(1)
        messages.add(str(caught.value))
    (message,) = messages
    assert "generation 0" in message
    return message


def parents_of(problem, **settings):
    seen = []

    def keep(tree, arities, rng):
        seen.append(tree)
        return tree.nodes

    evolver(problem, SMALL | {"population": 200, "mutation": keep} | settings, "compiled")(1)
    return seen


def test_a_parent_is_a_tree_in_prefix_order():
    primitives = Primitives(configure("multiplexer")[0])
    named = {node.name: node for node in primitives.listed}
    tree = as_parent([named[name] for name in ("and_", "not_", "ARG0", "ARG1")], primitives)
    assert tree.nodes.tolist() == [0, 2, 4, 5]
    assert tree.arities.tolist() == [2, 1, 0, 0]
    assert tree.sizes.tolist() == [4, 2, 1, 1]
    assert tree.levels.tolist() == [0, 1, 2, 1]


@pytest.mark.parametrize(
    ("child", "message"),
    [
        (lambda nodes: nodes[:-1], "whole trees.*lack 1 subtree"),
        (lambda nodes: [], "whole trees.*0 nodes"),
        (lambda nodes: [*nodes, 4], "whole trees.*ends after"),
        (lambda nodes: [*nodes[:-1], 10], "nodes from 0 to 9.*returned 10"),
        (lambda nodes: [-1], "nodes from 0 to 9.*returned -1"),
        (lambda nodes: [2**32 + 4], "nodes from 0 to 9"),
        (lambda nodes: nodes * 1.0, "array of nodes.*float64"),
        (lambda nodes: nodes > 3, "array of nodes.*bool"),
        (lambda nodes: (nodes,), "array of nodes"),
        (lambda nodes: None, "array of nodes.*None"),
        (lambda nodes: 1 // 0, "stopped in generation 0 with ZeroDivisionError"),
        (lambda nodes: nodes.fill(0), "read-only"),
    ],
)
def test_a_child_that_is_no_tree_is_refused(child, message):
    mutation = refusal(mutation=lambda tree, arities, rng: child(tree.nodes))
    crossover = refusal(crossover=lambda first, second, rng: (first.nodes, child(second.nodes)))
    for found in mutation, crossover:
        assert re.search(message, found)


@pytest.mark.parametrize(
    ("crossover", "message"),
    [
        (lambda first, second, rng: (first.nodes,) * 3, "two children"),
        (lambda first, second, rng: (first, second), "a tree, and not its .nodes"),
        (lambda first, second, rng: (first.nodes, second.nodes[:-1]), "whole trees"),
        (lambda first, second, rng: (first.nodes, second.nodes * 1.0), "float64"),
        (
            lambda first, second, rng: (first.nodes, second.nodes[1 // (len(first.nodes) * 0) :]),
            "Zero",
        ),
    ],
)
def test_numbas_functions_are_refused_in_the_same_words(crossover, message):
    assert message in refusal(crossover=njit(crossover))


@pytest.mark.parametrize("engine", ENGINES)
def test_numbas_list_of_one_child_is_refused(engine):
    with pytest.raises(HookError, match="two children"):
        evolver("multiplexer", SMALL | {"crossover": ONE_CHILD}, engine)(1)


def test_numbas_function_is_called_in_a_compiled_loop_with_its_options(monkeypatch):
    chosen = SMALL | {"crossover": partial(variation.subtree_crossover, functions=0.2)}
    expected = evolver("multiplexer", chosen, "deap")(1)
    monkeypatch.delattr("gp_problems.hooks.Hook.make_children")
    assert evolver("multiplexer", chosen, "compiled")(1) == expected
    assert (
        evolver("multiplexer", SMALL | {"crossover": chosen["crossover"].func}, "compiled")(1)
        != expected
    )


@pytest.mark.parametrize("limit", [{"max_size": 9}, {"max_depth": 3, "initial_depth": 3}])
@pytest.mark.parametrize("crossover", ["subtree", variation.plain_crossover])
def test_trees_reach_their_limit_and_do_not_pass_it(limit, crossover):
    trees = parents_of("regression", crossover=crossover, **limit)
    reached = {
        "max_size": max(len(tree.nodes) for tree in trees),
        "max_depth": max(tree.levels.max() + 1 for tree in trees),
    }
    name = next(iter(limit))
    assert reached[name] == limit[name]


def test_a_run_that_goes_on_keeps_the_date_of_its_success():
    stopped = evolver("multiplexer", {}, "compiled")(1)
    whole = evolver("multiplexer", {"stop_at_success": False}, "compiled")(1)
    assert whole.success_generation == stopped.success_generation == len(stopped.mean_sizes) - 1
    assert whole.mean_sizes[: len(stopped.mean_sizes)] == stopped.mean_sizes
    assert (len(whole.mean_sizes), whole.best_program) == (51, stopped.best_program)


def test_size_fair_children_are_on_average_as_large_as_their_parents():
    trees, rng = parents_of("multiplexer"), np.random.default_rng(1)
    small = [tree for tree in trees if len(tree.nodes) < 15]
    donor = max(trees, key=lambda tree: len(tree.nodes))

    def growth(crossover):
        made = [len(crossover(tree, donor, rng)[0]) - len(tree.nodes) for tree in small * 50]
        return np.mean(made) / np.std(made) * len(made) ** 0.5

    assert abs(growth(variation.size_fair)) < 4 < growth(variation.plain_crossover)


def test_hoisting_never_grows_a_tree():
    trees, rng = parents_of("multiplexer"), np.random.default_rng(1)
    growth = [len(variation.hoist_mutation(t, t.arities, rng)) - len(t.nodes) for t in trees]
    assert min(growth) < max(growth) == 0
