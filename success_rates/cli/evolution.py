"""The commands `run` and `replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from success_rates.experiments.settings import parse_settings
from success_rates.interrupts import stop_at_once_on_ctrl_c

if TYPE_CHECKING:
    from success_rates.experiments.experiment import Experiment

LAST_RUN = 10**18

Problem = Annotated[str, typer.Argument(help="ant, multiplexer, parity or regression.")]
Seed = Annotated[int | None, typer.Option(min=0, help="The master seed.", show_default="2016")]
Engine = Annotated[str, typer.Option(help="compiled or deap. Both give the same records.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting in place of the paper's."),
]
Name = Annotated[
    str | None,
    typer.Option(
        "--experiment",
        help="The experiment's name. Each name has random streams of its own.",
        show_default="the problem's",
    ),
]


def run(
    problem: Problem,
    runs: Annotated[int, typer.Option(min=1, help="How many runs to evolve.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The bank: FILE.parquet or FILE.csv.")],
    first: Annotated[int, typer.Option(min=0, max=LAST_RUN, help="The first run's number.")] = 0,
    seed: Seed = None,
    engine: Engine = "compiled",
    settings: Settings = None,
    name: Name = None,
) -> None:
    """Evolve runs of one of the paper's problems, and write them as a bank.

    Example: success-rates run ant --runs 100 --set steps=400 --experiment short --out a.parquet
    """
    from rich.console import Console
    from rich.progress import track

    from success_rates.banks.evolving import evolve_runs
    from success_rates.banks.format import MAX_RUNS, check_writable, write_bank, write_csv

    writers = {".parquet": write_bank, ".csv": write_csv}
    if out.suffix.lower() not in writers:
        raise ValueError(f"--out must end in .parquet or .csv, and {out} does not")
    if runs > MAX_RUNS:
        raise ValueError(f"--runs is {runs:,}, and a bank holds at most {MAX_RUNS:,}")
    experiment = _experiment(problem, settings, seed, name)
    check_writable(out)

    console = Console(stderr=True)
    stop_at_once_on_ctrl_c()
    numbers = range(first, first + runs)
    watched = track(numbers, problem, console=console, disable=not console.is_terminal)
    console.show_cursor()  # or Ctrl-C would leave it hidden
    bank = evolve_runs(experiment, watched, engine)
    writers[out.suffix.lower()](bank, out)
    typer.echo(f"{problem}: {bank.successes:,} of {runs:,} runs succeeded, written to {out}")


def replay(
    problem: Problem,
    run: Annotated[int, typer.Argument(min=0, max=LAST_RUN, help="The run's number, from 0.")],
    seed: Seed = None,
    engine: Engine = "compiled",
    settings: Settings = None,
    name: Name = None,
) -> None:
    """Show one run's progress, and its best program as a DEAP expression.

    Example: success-rates replay multiplexer 7
    """
    experiment = _experiment(problem, settings, seed, name)
    stop_at_once_on_ctrl_c()
    history = experiment.replay(run, engine)
    typer.echo("generation  best error  mean size")
    for generation, error in enumerate(history.best_errors):
        typer.echo(f"{generation:10}  {error:10.6g}  {history.mean_sizes[generation]:9.2f}")
    outcome = "Success in" if history.success else "No success by"
    typer.echo(
        f"\n{outcome} generation {len(history.best_errors) - 1}. The best program has error "
        f"{min(history.best_errors):.6g} and {len(history.best_program):,} nodes:\n"
        f"{history.best_program}"
    )


def _experiment(
    problem: str, settings: list[str] | None, seed: int | None, name: str | None
) -> "Experiment":
    from success_rates.experiments.experiment import DEFAULT_SEED, Experiment

    return Experiment.of_problem(
        problem.lower(),
        parse_settings(settings or []),
        name=name,
        seed=DEFAULT_SEED if seed is None else seed,
    )
