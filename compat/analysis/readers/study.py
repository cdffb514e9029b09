"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.logs.study import read_study

__all__ = ["read_study"]
