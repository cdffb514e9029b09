"""Problems and engines by name."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
from functools import partial
from typing import Any

from gp_problems import deap_engine
from gp_problems import problem as protocol
from gp_problems.ant import Ant
from gp_problems.history import History
from gp_problems.multiplexer import Multiplexer
from gp_problems.parity import Parity
from gp_problems.problem import Problem
from gp_problems.regression import Regression

PROBLEMS: dict[str, type[Problem]] = {
    problem.name: problem for problem in (Ant, Multiplexer, Parity, Regression)
}
ENGINES = ("compiled", "deap")


def make_problem(name: str, settings: Mapping[str, Any] | None = None) -> Problem:
    """The named problem, with `settings` in place of the paper's."""
    if name not in PROBLEMS:
        raise ValueError(f"unknown problem {name!r}: choose from {', '.join(PROBLEMS)}")
    known = [spec.name for spec in fields(PROBLEMS[name])]
    for key in settings or {}:
        if key not in known:
            raise ValueError(f"{name} has no setting {key!r}: choose from {', '.join(known)}")
    return PROBLEMS[name](**settings or {})


def make_engine(problem: Problem, name: str = "compiled") -> Callable[[int], History]:
    """A function from a run's seed to its history. Both engines give the same one."""
    if name == "deap":
        return partial(deap_engine.evolve, problem)
    if name == "compiled":
        from gp_problems.compiled.engine import CompiledEngine  # Numba is slow to import

        return CompiledEngine(problem).evolve
    raise ValueError(f"unknown engine {name!r}: choose from {', '.join(ENGINES)}")


def recorded_settings(problem: str, settings: Mapping[str, Any] | None) -> dict[str, Any]:
    """The settings, checked and with defaults filled in, as an experiment's identity has them."""
    return asdict(make_problem(problem, settings))


def evolver(problem: str, settings: Mapping[str, Any], engine: str) -> Callable[[int], History]:
    """A function from a run's seed to its history."""
    return make_engine(make_problem(problem, settings), engine)


def described(problem: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, and what the protocol fixes."""
    primitives = make_problem(problem, settings).primitive_set()
    return {
        **recorded_settings(problem, settings),
        "min_initial_depth": protocol.MIN_INITIAL_DEPTH,
        "max_initial_depth": protocol.MAX_INITIAL_DEPTH,
        "function_point_rate": protocol.FUNCTION_POINT_RATE,
        "terminals": [terminal.format() for terminal in protocol.terminals_of(primitives)],
        "functions": [function.name.rstrip("_") for function in protocol.functions_of(primitives)],
    }
