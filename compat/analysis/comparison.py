"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.stats.comparison import compare

__all__ = ["compare"]
