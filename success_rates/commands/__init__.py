"""One module for each subcommand: parse, call, print."""
