"""Problems and engines by name, for code outside this package."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from typing import Any

from gp_problems import costs, deap_engine
from gp_problems.algorithm import FUNCTION_POINT_RATE, MAX_GENERATIONS, Algorithm
from gp_problems.ant import Ant
from gp_problems.history import History
from gp_problems.multiplexer import Multiplexer
from gp_problems.parity import Parity
from gp_problems.problem import Problem, functions_of, plain_name, terminals_of
from gp_problems.regression import FORMULA_SETTINGS, Regression
from gp_problems.settings import checked_number
from gp_problems.truth_table import TruthTable

PROBLEMS: dict[str, type[Problem]] = {  # the paper's
    problem.name: problem for problem in (Ant, Multiplexer, Parity, Regression)
}
ALL_PROBLEMS = PROBLEMS | {TruthTable.name: TruthTable}
MOST_ROWS = {kind.name: kind.most_rows for kind in (Regression, TruthTable)}  # in a file of cases
ENGINES = ("compiled", "deap")

Chosen = Mapping[str, Any] | None  # the settings that differ from the paper's, or all of them


def recorded_settings(problem: str, settings: Chosen) -> dict[str, Any]:
    """The settings, checked and with defaults filled in, as an experiment's identity has them."""
    task, algorithm = configure(problem, settings)
    return algorithm.recorded() | task.recorded()


def evolver(problem: str, settings: Chosen, engine: str) -> Callable[[int], History]:
    """A function from a run's seed to its history. Both engines give the same one."""
    return make_engine(*configure(problem, settings), engine)


def described(problem: str, settings: Chosen) -> dict[str, Any]:
    """The settings, and what the protocol fixes."""
    task, algorithm = configure(problem, settings)
    primitives = task.primitive_set()
    return {
        **recorded_settings(problem, settings),
        "min_initial_depth": algorithm.initial_depth[0],
        "max_initial_depth": algorithm.initial_depth[1],
        "function_point_rate": FUNCTION_POINT_RATE,
        "terminals": [terminal.format() for terminal in terminals_of(primitives)],
        "functions": [plain_name(function.name) for function in functions_of(primitives)],
    }


def seconds_per_run(problem: str, settings: Chosen, engine: str) -> float:
    """A rough estimate of one run's CPU time, to size shards and cluster requests."""
    return costs.seconds_per_run(*configure(problem, settings), engine)


def megabytes(problem: str, settings: Chosen) -> int:
    """A generous estimate of the memory of a process that evolves such runs."""
    return costs.megabytes(*configure(problem, settings))


def configure(name: str, settings: Chosen = None) -> tuple[Problem, Algorithm]:
    """The named problem and the algorithm to evolve it by, each with its share of the settings."""
    if name not in ALL_PROBLEMS:
        raise ValueError(f"unknown problem {name!r}: choose from {', '.join(ALL_PROBLEMS)}")
    kind = ALL_PROBLEMS[name]
    chosen = {"population": kind.default_population, **(settings or {})}
    general, own = ([spec.name for spec in fields(owner)] for owner in (Algorithm, kind))
    known = [*general, "evaluations", *own]
    for key in chosen:
        if key not in known:
            raise ValueError(f"{name} has no setting {key!r}: choose from {', '.join(known)}")
        if key in FORMULA_SETTINGS and chosen.get("cases"):
            raise ValueError(f"{key} is for a formula, and cases takes its place: set only one")
    if "evaluations" in chosen:
        chosen["generations"] = _generations_within_budget(chosen)
    problem = kind(**{key: chosen[key] for key in own if key in chosen})
    algorithm = Algorithm(**{key: chosen[key] for key in general if key in chosen})
    _check_selection(problem, algorithm)
    return problem, algorithm


def make_engine(problem: Problem, algorithm: Algorithm, engine: str) -> Callable[[int], History]:
    """As `evolver`, for any problem, such as a subclass of your own."""
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
    _check_selection(problem, algorithm)
    costs.check_memory(problem, algorithm)
    if engine == "deap":
        return partial(deap_engine.evolve, problem, algorithm)
    from gp_problems.compiled.engine import CompiledEngine  # Numba is slow to import

    return CompiledEngine(problem, algorithm).evolve


def _generations_within_budget(chosen: Mapping[str, Any]) -> int:
    if "generations" in chosen:
        raise ValueError("evaluations is a budget in place of generations: set only one of them")
    population = Algorithm(population=chosen["population"]).population
    most = population * (MAX_GENERATIONS + 1)
    budget = checked_number("evaluations", chosen["evaluations"], population, most, whole=True)
    return budget // population - 1  # generation 0 is evaluated too


def _check_selection(problem: Problem, algorithm: Algorithm) -> None:
    if algorithm.selection == "lexicase" and not problem.has_cases:
        raise ValueError(
            f"selection cannot be lexicase for the {problem.name}, which has only one case"
        )
