"""The Boolean problems: a node's outputs for all cases are the bits of one word."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from gp_problems.boolean import BooleanProblem
from gp_problems.compiled.arena import Arena, child, with_room
from gp_problems.compiled.jit import inline, kernel
from gp_problems.compiled.scorer import Scorer
from gp_problems.problem import functions_of

ARGUMENTS = 3  # the most that a Boolean function takes


class TruthTableScorer(Scorer):
    def __init__(self, problem: BooleanProblem) -> None:
        primitives, cases = problem.primitive_set(), problem.cases()
        # Each DEAP function's own answers, as words of all ones or all zeros.
        self.answers = -np.array(
            [
                [
                    primitives.context[function.name](*arguments[: function.arity])
                    for arguments in product((False, True), repeat=ARGUMENTS)
                ]
                for function in functions_of(primitives)
            ],
            np.int64,
        )
        self.target = _word(map(problem.target, cases))
        self.all_cases = _word(True for _ in cases)
        self.outputs = np.array([0, *map(_word, zip(*cases, strict=True))], np.int64)
        self.first_function_node = len(self.outputs)

    def forget_nodes(self) -> None:
        self.known = self.first_function_node

    def score(
        self, arena: Arena, roots: np.ndarray, births: np.ndarray | None, errors: np.ndarray
    ) -> None:
        self.outputs = with_room(self.outputs, arena.used, keep=self.known)
        _evaluate(arena.nodes, self.known, arena.used, self.answers, self.outputs)
        _count_wrong(self.outputs, roots, self.target, self.all_cases, errors)
        self.known = arena.used


def _word(bits: Iterable[bool]) -> int:
    return int(np.uint64(sum(bit << place for place, bit in enumerate(bits))).view(np.int64))


@inline
def _choose(condition: int, when_false: int, when_true: int) -> int:
    return when_false ^ (condition & (when_false ^ when_true))


@kernel
def _evaluate(
    nodes: np.ndarray, first: int, stop: int, answers: np.ndarray, outputs: np.ndarray
) -> None:
    """Looking every function up in its truth table leaves no branch to mispredict."""
    for node in range(first, stop):
        table = answers[nodes[node].primitive]
        a = outputs[child(nodes, node, 0)]
        b = outputs[child(nodes, node, 1)]
        c = outputs[child(nodes, node, 2)]
        outputs[node] = _choose(
            a,
            _choose(b, _choose(c, table[0], table[1]), _choose(c, table[2], table[3])),
            _choose(b, _choose(c, table[4], table[5]), _choose(c, table[6], table[7])),
        )


@kernel
def _count_wrong(
    outputs: np.ndarray, roots: np.ndarray, target: int, all_cases: int, errors: np.ndarray
) -> None:
    for individual in range(len(roots)):
        wrong_cases, wrong = (outputs[roots[individual]] ^ target) & all_cases, 0
        while wrong_cases:  # compiles to one instruction
            wrong_cases &= wrong_cases - 1
            wrong += 1
        errors[individual] = wrong
