"""The multiplexer: output the data bit that the address bits select."""

import operator
from dataclasses import dataclass

from gp_problems.boolean import BooleanProblem
from gp_problems.problem import Functions
from gp_problems.settings import setting


def if_(condition: bool, then: bool, otherwise: bool) -> bool:
    return then if condition else otherwise


@dataclass(frozen=True, kw_only=True)
class Multiplexer(BooleanProblem):
    name = "multiplexer"

    address_bits: int = setting(2, 1, 3, optional=True)  # the 3-, 6- and 11-multiplexer

    def inputs(self) -> list[str]:
        address = [f"a{bit}" for bit in range(self.address_bits)]
        return address + [f"d{bit}" for bit in range(2**self.address_bits)]

    def all_functions(self) -> Functions:
        return {
            "and_": (operator.and_, 2),
            "or_": (operator.or_, 2),
            "not_": (operator.not_, 1),
            "if_": (if_, 3),
        }

    def answer(self, case: tuple[bool, ...]) -> bool:
        address, data = case[: self.address_bits], case[self.address_bits :]
        return data[sum(bit << place for place, bit in enumerate(address))]
