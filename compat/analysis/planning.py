"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.stats.planning import fisher_power, runs_for_half_width, runs_to_detect

__all__ = ["fisher_power", "runs_for_half_width", "runs_to_detect"]
