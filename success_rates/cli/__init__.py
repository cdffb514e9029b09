"""The `success-rates` command, with a module for each subcommand: parse, call, print."""

from success_rates.cli.app import main

__all__ = ["main"]
