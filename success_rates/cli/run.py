"""`success-rates run`: make runs, and write them as a bank."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from success_rates.cli.arguments import AlphaOption
from success_rates.cli.experiment_options import (
    Engine,
    Name,
    Seed,
    Settings,
    experiment_of,
)
from success_rates.cli.output import remark
from success_rates.interrupts import ending_by_signal, stop_at_once_on_ctrl_c

if TYPE_CHECKING:
    from success_rates.banks.format import Bank
    from success_rates.banks.loop import Watch


def run(
    problem: Annotated[
        str,
        typer.Argument(
            help="ant, multiplexer, parity, regression, boolean, your module:function, or a "
            "command in quotes."
        ),
    ],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The bank: FILE.parquet or FILE.csv.")],
    runs: Annotated[
        int | None, typer.Option(min=1, help="How many runs to make. With --half-width, the most.")
    ] = None,
    half_width: Annotated[
        float | None, typer.Option(metavar="E", help="Stop once the rate is known to ± E.")
    ] = None,
    at_least: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="With --half-width, the fewest runs.")
    ] = None,
    alpha: AlphaOption = 0.05,
    cores: Annotated[int, typer.Option(min=1, help="How many processes share the runs.")] = 1,
    first: Annotated[int, typer.Option(min=0, help="The first run's number.")] = 0,
    seed: Seed = None,
    engine: Engine = "compiled",
    settings: Settings = None,
    name: Name = None,
    history: Annotated[
        bool, typer.Option("--history", help="Keep the best fitness of every generation.")
    ] = False,
    programs: Annotated[
        bool, typer.Option("--programs", help="Keep each run's best program, and the sizes.")
    ] = False,
    inputs: Annotated[
        list[Path] | None,
        typer.Option("--input", help="A data file that your code reads. Repeatable."),
    ] = None,
    success: Annotated[
        str | None, typer.Option(metavar="REGEX", help="What a command prints when it succeeds.")
    ] = None,
    exit_codes: Annotated[
        list[int] | None,
        typer.Option("--exit-code", help="Of a command that did not crash. Repeatable."),
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="A command's time limit.")
    ] = None,
    not_repeatable: Annotated[
        bool, typer.Option("--not-repeatable", help="A seed does not decide your code's outcome.")
    ] = False,
    harmless: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME==VERSION", help="A change that leaves the stored runs valid. Repeatable."
        ),
    ] = None,
) -> None:
    """Make runs of a built-in problem, a function or a command, and write them as a bank.

    Example: success-rates run ant --runs 100 --set steps=400 --experiment short --out a.parquet

    Example: success-rates run mine:evolve --half-width 0.05 --cores 2 --out mine.parquet

    Example: success-rates run './solve {seed}' --success SOLVED --runs 50 --out solve.parquet
    """
    from success_rates import running

    if runs is None and half_width is None:
        raise ValueError("give --runs N, or --half-width E to run until the rate is known to ± E")
    judging = {"success": success, "exit_codes": exit_codes or None, "timeout": timeout}
    options = {"history": history, "inputs": inputs or (), "repeatable": not not_repeatable}
    experiment = experiment_of(problem, settings, seed, name, judging, **options)
    stop_at_once_on_ctrl_c()  # so that it dies of the signal, which also stops a shell's loop
    with ending_by_signal(), _progress_bar(problem, first) as progress:
        bank = running.run(
            experiment,
            runs,
            half_width=half_width,
            at_least=at_least,
            alpha=alpha,
            first=first,
            engine=engine,
            cores=cores,
            out=out,
            programs=programs,
            harmless=harmless or (),
            progress=progress,
        )
    typer.echo(f"{problem}: {bank.successes:,} of {bank.runs:,} runs succeeded, written to {out}")
    if half_width is not None:
        _report_precision(bank, half_width, alpha)


@contextmanager
def _progress_bar(title: str, first: int) -> Iterator["Watch"]:
    """One bar, which grows whenever a stopping rule asks for more runs."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    if not console.is_terminal:
        yield iter
        return
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        console.show_cursor()  # or `kill` would leave it hidden
        task = bar.add_task(escape(title), total=None)

        def watch(numbers: range) -> Iterator[int]:
            bar.reset(task, total=numbers.stop - first, completed=numbers.start - first)
            for number in numbers:
                yield number
                bar.advance(task)

        yield watch


def _report_precision(bank: "Bank", half_width: float, alpha: float) -> None:
    from success_rates.render.phrases import confidence, precision
    from success_rates.stats.intervals import interval
    from success_rates.wording import limits

    lower, upper = map(float, interval(bank.successes, bank.runs, "wilson", alpha))
    shown, reached = limits(lower, upper, precision([upper - lower])), (upper - lower) / 2
    typer.echo(f"{confidence(alpha)} Wilson interval {shown}, a half-width of {reached:#.3g}")
    if not bank.metadata["stopping"]["reached"]:
        remark("warning", f"--runs ended it before the half-width of {half_width:g} was reached")
