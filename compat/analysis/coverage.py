"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.stats.coverage import exact_coverage, expected_width

__all__ = ["exact_coverage", "expected_width"]
