"""The `success-rates` command.

Subcommands import what they need when they are called, so that a question about two counts does
not wait for Numba or Matplotlib to load.
"""

import dis
import gc
import io
import sys
from typing import Annotated

import typer

from success_rates import __version__
from success_rates.cli.compare import compare
from success_rates.cli.examples import examples
from success_rates.cli.interval import interval
from success_rates.cli.plan import plan
from success_rates.cli.replay import replay
from success_rates.cli.reproduce import PASS_ARGUMENTS_ON, reproduce
from success_rates.cli.run import run
from success_rates.cli.summarize import summarize

OUR_PACKAGES = ("success_rates", "gp_problems")

app = typer.Typer(
    help="Success rates of evolutionary algorithms, with honest intervals.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (interval, compare, plan, summarize, run, replay, examples):
    app.command()(command)
app.command(context_settings=PASS_ARGUMENTS_ON)(reproduce)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"success-rates {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def is_refusal(error: ValueError) -> bool:
    """True if the error has a class of ours, or a `raise` statement of ours began it.

    Any other, such as NumPy's for arrays that do not fit, shows a bug and not bad input.
    """
    if type(error).__module__.partition(".")[0] in OUR_PACKAGES:
        return True
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return (
        trace is not None
        and trace.tb_frame.f_globals.get("__name__", "").partition(".")[0] in OUR_PACKAGES
        and dis.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
    )


def main() -> None:
    """Run the command. Bad input ends it with status 2 and one line that names the cause."""
    gc.set_threshold(100_000)  # collecting garbage during the imports takes a tenth of a second
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a redirected one may lack α and ≤
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        app()
    except (ValueError, OSError) as error:
        is_users_bug = hasattr(error, "raised_by_user")  # in a function that is being replayed
        if is_users_bug or not (isinstance(error, OSError) or is_refusal(error)):
            raise
        print(*getattr(error, "__notes__", ()), f"error: {error}", sep="\n", file=sys.stderr)
        sys.exit(2)
    except MemoryError as error:
        sys.exit(f"error: out of memory: {error}")
