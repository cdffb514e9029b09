"""What a problem is: primitives to build programs from, and the error of a program."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, ClassVar, Self

from deap import gp

from gp_problems.history import History
from gp_problems.settings import Settings, listed, setting

Program = Callable[..., Any]
Functions = dict[str, tuple[Callable[..., Any], int]]  # by name, each with its arity


class SummedError(float):
    """An error that keeps its parts, the errors on single cases, for lexicase selection."""

    cases: Sequence[float]

    def __new__(cls, total: float, cases: Sequence[float]) -> Self:
        error = super().__new__(cls, total)
        error.cases = cases
        return error


@dataclass(frozen=True, kw_only=True)
class Problem(Settings, ABC):
    """A problem with its own settings. The defaults are the paper's."""

    name: ClassVar[str]
    default_population: ClassVar[int] = 500
    has_cases: ClassVar[bool] = False  # whether its errors are `SummedError`s, as lexicase needs
    optional_functions: ClassVar[tuple[str, ...]] = ()  # used only if `functions` names them

    functions: tuple[str, ...] | None = setting(None, optional=True)  # None for the usual ones

    @abstractmethod
    def all_functions(self) -> Functions:
        """What `functions` chooses from. Their order decides what a random draw picks."""

    @abstractmethod
    def terminal_set(self) -> gp.PrimitiveSet:
        """A primitive set with the terminals alone."""

    @abstractmethod
    def error_function(self, random: Random) -> Callable[[Program], float]:
        """The fitness of a compiled program, lower being better. Called once, as a run starts."""

    def case_count(self) -> int:
        """On how many cases a program is tried."""
        return 1

    def constant_range(self) -> tuple[float, float] | None:
        """From where random constants are drawn, if its trees have any."""
        return None

    def is_solved(self, error: float) -> bool:
        return error == 0

    def finished(self, history: History, seed: int) -> History:
        """The history of the run with that seed, with what only this problem knows of it."""
        return history

    def held_out(self) -> "Problem | None":
        """The same problem on its test cases, if it has any."""
        return None

    def passes_test(self, test_error: float, test_cases: int) -> bool:
        """Whether the same mean error on the training cases would be a success."""
        return self.is_solved(test_error * (self.case_count() / test_cases))

    def tested(self, history: History, test_error: float, test_cases: int) -> History:
        passes = self.passes_test(test_error, test_cases)
        return replace(history, test_error=test_error, generalizes=history.success and passes)

    def primitive_set(self) -> gp.PrimitiveSet:
        primitives = self.terminal_set()
        for name, (function, arity) in self.all_functions().items():
            if plain_name(name) in (self.functions or self._usual_functions()):
                primitives.addPrimitive(function, arity, name=name)
        return primitives

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.functions is not None:
            self._normalize("functions", self._chosen_functions(self.functions))

    def _usual_functions(self) -> set[str]:
        return set(map(plain_name, self.all_functions())) - set(self.optional_functions)

    def _chosen_functions(self, names: Any) -> tuple[str, ...] | None:
        """In the problem's own order, so that one choice is one experiment however it is typed."""
        known = tuple(map(plain_name, self.all_functions()))
        chosen = {plain_name(str(name).strip("'\" ").lower()) for name in listed(names)} - {""}
        if not chosen or not chosen <= set(known):
            raise ValueError(f"functions must be one or more of {', '.join(known)}, not {names!r}")
        return None if chosen == self._usual_functions() else tuple(sorted(chosen, key=known.index))


def plain_name(function: str) -> str:
    """`and` for `and_`. DEAP compiles programs as Python, so no name of its may be a keyword."""
    return function.rstrip("_")


def input_terminals(problem: str, inputs: Sequence[str]) -> gp.PrimitiveSet:
    """A primitive set whose terminals are a program's arguments."""
    primitives = gp.PrimitiveSet(problem, len(inputs))
    primitives.renameArguments(**{f"ARG{i}": name for i, name in enumerate(inputs)})
    return primitives


def functions_of(primitives: gp.PrimitiveSet) -> list[gp.Primitive]:
    return primitives.primitives[primitives.ret]


def terminals_of(primitives: gp.PrimitiveSet) -> list[gp.Terminal]:
    return primitives.terminals[primitives.ret]
