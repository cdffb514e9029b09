"""Even-5-parity: output whether an even number of the five inputs is true."""

import operator
from dataclasses import dataclass

from deap import gp

from gp_problems.boolean import BooleanProblem
from gp_problems.problem import setting


def nand(a: bool, b: bool) -> bool:
    return not (a and b)


def nor(a: bool, b: bool) -> bool:
    return not (a or b)


@dataclass(frozen=True, kw_only=True)
class Parity(BooleanProblem):
    name = "parity"
    inputs = ("d0", "d1", "d2", "d3", "d4")

    population: int = setting(4000, 1, 1_000_000)

    def primitive_set(self) -> gp.PrimitiveSet:
        primitives = self.input_terminals()
        for function in (operator.and_, operator.or_, nand, nor):
            primitives.addPrimitive(function, 2)
        return primitives

    def target(self, case: tuple[bool, ...]) -> bool:
        return sum(case) % 2 == 0
