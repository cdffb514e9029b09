"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.stats.intervals import interval

__all__ = ["interval"]
