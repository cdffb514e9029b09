"""Problems whose target is a truth table."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

from deap import gp

from gp_problems.problem import Problem, Program


@dataclass(frozen=True, kw_only=True)
class BooleanProblem(Problem):
    """The error is the number of input combinations that a program gets wrong."""

    inputs: ClassVar[tuple[str, ...]]

    @abstractmethod
    def target(self, case: tuple[bool, ...]) -> bool:
        """The right answer for one combination of the inputs."""

    def cases(self) -> list[tuple[bool, ...]]:
        return list(product((False, True), repeat=len(self.inputs)))

    def error_function(self) -> Callable[[Program], float]:
        answers = {case: self.target(case) for case in self.cases()}
        return lambda program: sum(program(*case) != answer for case, answer in answers.items())

    def input_terminals(self) -> gp.PrimitiveSet:
        primitives = gp.PrimitiveSet(self.name, len(self.inputs))
        primitives.renameArguments(**{f"ARG{i}": name for i, name in enumerate(self.inputs)})
        return primitives
