"""What all four problems have in common: the settings of a run, and their limits."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

from deap import gp

# Raise this when a change alters the record of any run: shards and the archive are keyed by it.
PROTOCOL_VERSION = 1

MIN_INITIAL_DEPTH = 2
MAX_INITIAL_DEPTH = 6
DUPLICATE_RETRIES = 100
FUNCTION_POINT_RATE = 0.9

Program = Callable[..., Any]


def setting(default: float, least: float, most: float) -> Any:
    return field(default=default, metadata={"limits": (least, most)})


@dataclass(frozen=True, kw_only=True)
class Problem(ABC):
    """A problem with the settings to evolve it under. The defaults are the paper's."""

    name: ClassVar[str]

    population: int = setting(500, 1, 1_000_000)
    generations: int = setting(50, 0, 100_000)  # bred ones, after generation 0
    tournament_size: int = setting(7, 1, 10_000)
    crossover_rate: float = setting(0.9, 0, 1)
    max_depth: int = setting(17, 1, 90)  # DEAP supports no taller trees

    @abstractmethod
    def primitive_set(self) -> gp.PrimitiveSet:
        """The functions and terminals. Their order decides what a random draw picks."""

    @abstractmethod
    def error_function(self) -> Callable[[Program], float]:
        """The fitness of a compiled program, lower being better. Called once, as a run starts."""

    def is_solved(self, error: float) -> bool:
        return error == 0

    def __post_init__(self) -> None:
        for spec in fields(self):
            value = getattr(self, spec.name)
            if spec.type is bool:
                if not isinstance(value, bool):
                    raise ValueError(f"{spec.name} must be true or false, not {value!r}")
                continue
            least, most = spec.metadata["limits"]
            whole = spec.type is int
            if type(value) not in ((int,) if whole else (int, float)) or not least <= value <= most:
                kind = "a whole number" if whole else "a number"
                raise ValueError(
                    f"{spec.name} must be {kind} from {least:,} to {most:,}, not {value!r}"
                )
            if not whole:  # 1 and 1.0 are one setting, and must name the same shards
                object.__setattr__(self, spec.name, float(value))


def functions_of(primitives: gp.PrimitiveSet) -> list[gp.Primitive]:
    return primitives.primitives[primitives.ret]


def terminals_of(primitives: gp.PrimitiveSet) -> list[gp.Terminal]:
    return primitives.terminals[primitives.ret]
