"""The 6-multiplexer: output the data bit that the two address bits select."""

import operator
from dataclasses import dataclass

from deap import gp

from gp_problems.boolean import BooleanProblem


def if_(condition: bool, then: bool, otherwise: bool) -> bool:
    return then if condition else otherwise


@dataclass(frozen=True, kw_only=True)
class Multiplexer(BooleanProblem):
    name = "multiplexer"
    inputs = ("a0", "a1", "d0", "d1", "d2", "d3")

    def primitive_set(self) -> gp.PrimitiveSet:
        primitives = self.input_terminals()
        primitives.addPrimitive(operator.and_, 2)
        primitives.addPrimitive(operator.or_, 2)
        primitives.addPrimitive(operator.not_, 1)
        primitives.addPrimitive(if_, 3)
        return primitives

    def target(self, case: tuple[bool, ...]) -> bool:
        a0, a1, *data = case
        return data[a0 + 2 * a1]
