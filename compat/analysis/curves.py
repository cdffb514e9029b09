"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.stats.curves import fitness_curve, success_curve

__all__ = ["fitness_curve", "success_curve"]
