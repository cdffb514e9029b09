"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.stats.effort import koza_effort

__all__ = ["koza_effort"]
