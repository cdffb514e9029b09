"""The `success-rates` command.

Subcommands import what they need when they are called, so that a question about two counts does
not wait for Numba or Matplotlib to load.
"""

import gc
import sys

import typer

from success_rates.cli.compare import compare
from success_rates.cli.evolution import replay, run
from success_rates.cli.interval import interval
from success_rates.cli.plan import plan
from success_rates.cli.reproduce import PASS_ARGUMENTS_ON, reproduce
from success_rates.cli.summarize import summarize

app = typer.Typer(
    help="Success rates of evolutionary algorithms, with honest intervals.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (interval, compare, plan, summarize, run, replay):
    app.command()(command)
app.command(context_settings=PASS_ARGUMENTS_ON)(reproduce)


def main() -> None:
    """Run the command. Bad input ends it with status 2 and one line that names the cause."""
    gc.set_threshold(100_000)  # collecting garbage during the imports takes a tenth of a second
    try:
        app()
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except MemoryError as error:
        sys.exit(f"error: out of memory: {error}")
