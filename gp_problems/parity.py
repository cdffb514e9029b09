"""Even parity: output whether an even number of the inputs is true."""

import operator
from dataclasses import dataclass

from gp_problems.boolean import BooleanProblem
from gp_problems.problem import Functions
from gp_problems.settings import setting


def nand(a: bool, b: bool) -> bool:
    return not (a and b)


def nor(a: bool, b: bool) -> bool:
    return not (a or b)


@dataclass(frozen=True, kw_only=True)
class Parity(BooleanProblem):
    name = "parity"
    default_population = 4000

    bits: int = setting(5, 2, 10, optional=True)

    def inputs(self) -> list[str]:
        return [f"d{bit}" for bit in range(self.bits)]

    def all_functions(self) -> Functions:
        return {
            "and_": (operator.and_, 2),
            "or_": (operator.or_, 2),
            "nand": (nand, 2),
            "nor": (nor, 2),
        }

    def answer(self, case: tuple[bool, ...]) -> bool:
        return sum(case) % 2 == 0
