"""How `run` and `replay` are told which experiment is meant."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from success_rates.experiments.settings import parse_settings

if TYPE_CHECKING:
    from success_rates.experiments.experiment import Experiment

Seed = Annotated[int | None, typer.Option(min=0, help="The master seed.", show_default="2016")]
Engine = Annotated[str, typer.Option(help="compiled or deap. Both give the same records.")]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="A setting of the problem or function. Repeatable."
    ),
]
Name = Annotated[
    str | None,
    typer.Option(
        "--experiment",
        help="The experiment's name. Each name has random streams of its own.",
        show_default="the problem's",
    ),
]


def experiment_of(
    problem: str,
    settings: list[str] | None,
    seed: int | None,
    name: str | None,
    judging: Mapping[str, Any] | None = None,
    **options: Any,
) -> "Experiment":
    """It is a command if it has several words, or if `judging` says how to judge a command."""
    from success_rates.experiments.experiment import DEFAULT_SEED, Experiment

    chosen = parse_settings(settings or [])
    seed = DEFAULT_SEED if seed is None else seed
    options |= {"name": name, "seed": seed}
    judging = {key: value for key, value in (judging or {}).items() if value is not None}
    if judging or len(problem.split()) > 1:
        return Experiment.of_command(problem, chosen, **judging, **options)
    if ":" in problem:
        return Experiment.of_function(problem, chosen, **options)
    return Experiment.of_problem(problem.lower(), chosen, **options)
