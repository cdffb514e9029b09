"""The settings of the algorithm, whatever the problem. The defaults are the paper's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gp_problems.settings import Settings, checked_number, listed, setting

# Raise this when a change alters the record of any run: shards and the archive are keyed by it.
PROTOCOL_VERSION = 1

DUPLICATE_RETRIES = 100
FUNCTION_POINT_RATE = 0.9
MUTATION_DEPTH = 5

MAX_GENERATIONS = 100_000
MAX_INITIAL_DEPTH = 12  # a full tree can then have millions of nodes
MAX_SIZE = 10**9
# The settings that take a user's function, each with the operators that are built in.
HOOKS = {
    "selection": ("tournament", "lexicase"),
    "crossover": ("subtree",),
    "mutation": ("subtree",),
}


@dataclass(frozen=True, kw_only=True)
class Algorithm(Settings):
    population: int = setting(500, 1, 1_000_000)
    generations: int = setting(50, 0, MAX_GENERATIONS)  # bred ones, after generation 0
    tournament_size: int = setting(7, 1, 10_000)
    crossover_rate: float = setting(0.9, 0, 1)
    max_depth: int = setting(17, 1, 90)  # DEAP supports no taller trees
    mutation_rate: float = setting(0.0, 0, 1, optional=True)
    elites: int = setting(0, 0, 999_999, optional=True)
    selection: str | Callable[..., Any] = setting("tournament", optional=True)  # noqa: RUF009
    crossover: str | Callable[..., Any] = setting("subtree", optional=True)  # noqa: RUF009
    mutation: str | Callable[..., Any] = setting("subtree", optional=True)  # noqa: RUF009
    max_size: int | None = setting(None, optional=True)
    initial_depth: tuple[int, int] = setting((2, 6), optional=True)
    stop_at_success: bool = setting(True, optional=True)

    @property
    def most_nodes(self) -> int:
        return self.max_size or MAX_SIZE

    @property
    def deepest(self) -> int:
        """The greatest depth that a tree can have: `max_depth` does not hold for generation 0."""
        return max(self.max_depth, self.initial_depth[1])

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in HOOKS:
            self._check_operator(name, getattr(self, name))
        if self.max_size is not None:
            self._normalize(
                "max_size", checked_number("max_size", self.max_size, 1, MAX_SIZE, True)
            )
        self._normalize("initial_depth", _checked_depths(self.initial_depth))
        if round(self.crossover_rate + self.mutation_rate, 12) > 1:
            raise ValueError(
                f"crossover_rate {self.crossover_rate:g} and mutation_rate {self.mutation_rate:g} "
                "sum to more than 1: lower one of them"
            )
        if self.elites >= self.population:
            raise ValueError(
                f"elites must be fewer than the population of {self.population:,}, "
                f"not {self.elites:,}"
            )

    def _check_operator(self, name: str, given: Any) -> None:
        if callable(given):
            if getattr(self, f"{name}_rate", None) == 0:
                raise ValueError(
                    f"your {name} would never be called, since {name}_rate is 0: raise it, so "
                    "that crossover_rate and mutation_rate sum to at most 1"
                )
        elif (built_in := str(given).strip().lower()) in HOOKS[name]:
            self._normalize(name, built_in)
        else:
            raise ValueError(
                f"{name} must be {' or '.join(HOOKS[name])}, or your own module:function, "
                f"not {given!r}"
            )


def _checked_depths(given: Any) -> tuple[int, int]:
    """One number stands for both ends."""
    allowed = {str(depth): depth for depth in range(1, MAX_INITIAL_DEPTH + 1)}
    depths = [allowed.get(str(item).strip().removesuffix(".0"), 0) for item in listed(given)]
    if len(depths) not in (1, 2) or not 0 < depths[0] <= depths[-1]:
        raise ValueError(
            "initial_depth must be the least and the greatest depth, such as [2, 6], from 1 to "
            f"{MAX_INITIAL_DEPTH}, not {given!r}"
        )
    return depths[0], depths[-1]
