"""The Boolean problems: a node's outputs on all cases are the bits of a few words.

A child differs from its parent on the cases where the graft differs from the cut, and where every
node above them passes that change on. So its error needs none of its own nodes.
"""

from collections.abc import Callable, Iterable
from itertools import product
from typing import NamedTuple

import numpy as np

from gp_problems.algorithm import Algorithm
from gp_problems.boolean import BooleanProblem
from gp_problems.compiled.arena import Arena, child, with_room
from gp_problems.compiled.brood import Brood, step_of
from gp_problems.compiled.jit import count_ones, either, inline, kernel, unsigned
from gp_problems.compiled.scorer import NotReplayable, Scorer
from gp_problems.problem import functions_of

ARGUMENTS = 3  # the most that a function may take
OTHER_SLOTS = np.array([(1, 2), (0, 2), (0, 1)], np.uint32)


class Logic(NamedTuple):
    """The functions' truth tables, taken from DEAP's functions, as words of all ones or zeros."""

    answers: np.ndarray  # (functions, values of the three arguments)
    passes_on: np.ndarray  # (functions, slots, values of the other two): does this slot matter?
    binary: bool  # no function has a third argument
    target: np.ndarray
    all_cases: np.ndarray  # the last word may have bits to spare


class BooleanScorer(Scorer):
    def __init__(self, problem: BooleanProblem, algorithm: Algorithm) -> None:
        primitives, cases = problem.primitive_set(), problem.cases()
        functions = functions_of(primitives)
        arity = max(function.arity for function in functions)
        if arity > ARGUMENTS:
            raise NotReplayable(problem, f"a function has more than {ARGUMENTS} arguments")
        tables = np.array([_truth_table(primitives.context[f.name], f.arity) for f in functions])
        if not np.isin(tables, (False, True)).all():
            raise NotReplayable(problem, "a function returns more than true and false")
        passes_on = [tables.take(0, 1 + slot) != tables.take(1, 1 + slot) for slot in range(3)]
        self.logic = Logic(
            answers=-tables.reshape(-1, 8).astype(np.int64),
            passes_on=-np.stack(passes_on, axis=1).reshape(-1, ARGUMENTS, 4).astype(np.int64),
            binary=arity <= 2,
            target=_words(map(problem.answer, cases)),
            all_cases=_words(True for _ in cases),
        )
        self.cases = len(cases)
        empty = np.zeros_like(self.logic.target)
        self.outputs = np.array([empty, *map(_words, zip(*cases, strict=True))])  # of each node
        self.first_function_node = len(self.outputs)
        self.wrong = np.empty((algorithm.population, len(empty)), np.int64)  # of each individual

    def forget_nodes(self) -> None:
        self.known = self.first_function_node

    def score(self, arena: Arena, brood: Brood, errors: np.ndarray) -> None:
        self.outputs = with_room(self.outputs, arena.used, keep=self.known)
        _evaluate_nodes(arena.nodes, self.known, arena.used, self.logic, self.outputs)
        _score_children(arena.nodes, brood, self.logic, self.outputs, self.wrong, errors)
        self.known = arena.used

    def case_errors(self) -> np.ndarray:
        as_bytes = self.wrong.astype("<i8", copy=False).view(np.uint8)
        return np.unpackbits(as_bytes, axis=1, count=self.cases, bitorder="little")


def _truth_table(function: Callable[..., bool], arity: int) -> np.ndarray:
    rows = product((False, True), repeat=ARGUMENTS)
    return np.reshape([function(*row[:arity]) for row in rows], (2,) * ARGUMENTS)


def _words(bits: Iterable[bool]) -> np.ndarray:
    packed = np.packbits(list(bits), bitorder="little")
    return np.pad(packed, (0, -len(packed) % 8)).view("<i8").astype(np.int64)


@inline
def _choose(condition: int, when_false: int, when_true: int) -> int:
    """For each of a word's bits. Looking functions up so leaves no branch to mispredict."""
    return when_false ^ (condition & (when_false ^ when_true))


@kernel
def _evaluate_nodes(
    nodes: np.ndarray, first: int, stop: int, logic: Logic, outputs: np.ndarray
) -> None:
    if len(logic.target) == 1:  # the compiler makes a copy without the loops over words
        _evaluate_words(nodes, first, stop, logic, outputs, 1)
    else:
        _evaluate_words(nodes, first, stop, logic, outputs, len(logic.target))


@inline
def _evaluate_words(
    nodes: np.ndarray, first: int, stop: int, logic: Logic, outputs: np.ndarray, words: int
) -> None:
    for node in range(first, stop):
        table = logic.answers[nodes[unsigned(node)].primitive]
        for word in range(words):
            a, b = outputs[child(nodes, node, 0), word], outputs[child(nodes, node, 1), word]
            output = _choose(a, _choose(b, table[0], table[2]), _choose(b, table[4], table[6]))
            if not logic.binary:
                other = _choose(a, _choose(b, table[1], table[3]), _choose(b, table[5], table[7]))
                output = _choose(outputs[child(nodes, node, 2), word], output, other)
            outputs[unsigned(node), word] = output


@kernel
def _score_children(
    nodes: np.ndarray,
    brood: Brood,
    logic: Logic,
    outputs: np.ndarray,
    wrong: np.ndarray,
    errors: np.ndarray,
) -> None:
    if len(logic.target) == 1:
        _score_words(nodes, brood, logic, outputs, wrong, errors, 1)
    else:
        _score_words(nodes, brood, logic, outputs, wrong, errors, len(logic.target))


@inline
def _score_words(
    nodes: np.ndarray,
    brood: Brood,
    logic: Logic,
    outputs: np.ndarray,
    wrong: np.ndarray,
    errors: np.ndarray,
    words: int,
) -> None:
    for individual, birth in enumerate(brood.births):
        changed = wrong[individual]
        for word in range(words):
            changed[word] = outputs[birth.cut, word] ^ outputs[birth.graft, word]
        for level in range(birth.level):
            node, slot = step_of(brood.paths, individual, level)
            table = logic.passes_on[nodes[node].primitive, slot]
            first = child(nodes, node, OTHER_SLOTS[slot, 0])
            second = child(nodes, node, OTHER_SLOTS[slot, 1])
            for word in range(words):
                passed = _choose(outputs[first, word], table[0], table[2])
                if not logic.binary:
                    other = _choose(outputs[first, word], table[1], table[3])
                    passed = _choose(outputs[second, word], passed, other)
                changed[word] &= passed
        root = unsigned(either(birth.level > 0, step_of(brood.paths, individual, 0)[0], birth.cut))
        error = 0
        for word in range(words):
            output = outputs[root, word] ^ changed[word]
            wrong[individual, word] = (output ^ logic.target[word]) & logic.all_cases[word]
            error += count_ones(wrong[individual, word])
        errors[individual] = error
