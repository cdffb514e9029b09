"""`success-rates replay`: make one run again, and show it."""

import os
import sys
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from success_rates.cli.experiment_options import (
    Engine,
    Name,
    Seed,
    Settings,
    experiment_of,
)
from success_rates.cli.output import remark
from success_rates.interrupts import stop_at_once_on_ctrl_c

if TYPE_CHECKING:
    from gp_problems.history import History
    from success_rates.experiments.experiment import Experiment

MOST_CHOICES = 12  # that an error lists


def replay(
    problem: Annotated[
        str, typer.Argument(help="A bank's file, a built-in problem, or your module:function.")
    ],
    run: Annotated[int, typer.Argument(min=0, help="The run's number, from 0.")],
    seed: Seed = None,
    engine: Engine = "compiled",
    settings: Settings = None,
    name: Name = None,
    config_files: Annotated[
        list[Path] | None,
        typer.Option(
            "--configfile",
            exists=True,
            dir_okay=False,
            help="A study's YAML file. PROBLEM is then the name of one of its banks.",
        ),
    ] = None,
) -> None:
    """Show one run: a problem's progress and best program, or your function's outcome.

    A bank's run is checked against its record. Your code is called in this process, so
    breakpoint() and tracebacks work.

    Example: success-rates replay results/banks/ant.parquet 7

    Example: success-rates replay mine:evolve 7 --set population=100

    Example: success-rates replay tournament-7 12 --configfile study.yaml
    """
    if not problem.isalpha() or config_files or any(":" in setting for setting in settings or []):
        _restart_with_fixed_hashes()
    from success_rates import replaying
    from success_rates.experiments.experiment import Experiment
    from success_rates.experiments.record import Record

    bank = None if config_files else replaying.bank_in(problem)
    if bank:
        if settings or name or seed is not None:
            raise ValueError("a bank says what was run: leave out --set, --experiment and --seed")
        experiment = Experiment.of_bank(bank.metadata)
    elif not config_files:
        experiment = experiment_of(problem, settings, seed, name)
    elif settings or name:
        raise ValueError(
            "--configfile gives the settings and name: leave out --set and --experiment"
        )
    else:
        experiment = _experiment_in_study(problem, config_files, seed)
    if experiment.user_code:
        if sys.flags.hash_randomization:
            remark("note", "if the function iterates over a set of strings, set PYTHONHASHSEED=0")
        typer.echo(f"Run {run} of {experiment.name}, seed {experiment.run_seed(run)}")
    else:
        stop_at_once_on_ctrl_c()
    result = replaying.replay(bank or experiment, run, engine=engine)
    if isinstance(result, Record):
        for key, value in result.by_column().items():
            if value is not None:
                typer.echo(f"{key}: {value!r}")
    else:
        _show_history(result)
    if bank and experiment.repeatable:
        typer.echo(f"This agrees with the record of run {run} in {problem}.")


def _experiment_in_study(bank: str, config_files: list[Path], seed: int | None) -> "Experiment":
    from success_rates.workflow.config import load_config

    banks = load_config(config_files, {} if seed is None else {"seed": seed}).banks
    if bank not in banks:
        nearest = get_close_matches(bank, banks, n=MOST_CHOICES, cutoff=0)
        more = ", …" if len(banks) > MOST_CHOICES else ""
        raise ValueError(
            f"{config_files[-1]} has no bank {bank!r}: choose from {', '.join(nearest)}{more}"
        )
    return banks[bank].experiment


def _restart_with_fixed_hashes() -> None:
    """Hash strings as the processes that make banks do. That can only be set as Python starts."""
    if not sys.flags.hash_randomization:
        return
    is_the_command = sys.orig_argv[-len(sys.argv) + 1 :] == sys.argv[1:]
    is_debugged = sys.gettrace() is not None or bool({"bdb", "pydevd"} & set(sys.modules))
    if is_the_command and not is_debugged and os.environ.get("PYTHONHASHSEED") != "0":
        command = [sys.executable, *sys.orig_argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONHASHSEED": "0"})


def _show_history(history: "History") -> None:
    typer.echo("generation  best error  mean size")
    for generation, error in enumerate(history.best_errors):
        typer.echo(f"{generation:10}  {error:10.6g}  {history.mean_sizes[generation]:9.2f}")
    outcome = f"No success by generation {len(history.best_errors) - 1}"
    if history.success:
        outcome = f"Success in generation {history.success_generation}"
    typer.echo(
        f"\n{outcome}. The best program has error "
        f"{min(history.best_errors):.6g} and {len(history.best_program):,} nodes:\n"
        f"{history.best_text}"
    )
    if history.test_error is not None:
        verdict = "generalizes" if history.generalizes else "does not generalize"
        typer.echo(f"On the test cases its error is {history.test_error:.6g}. The run {verdict}.")
