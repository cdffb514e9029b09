"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.summary.tables import comparisons, efforts, fitness_curves, rates, success_curves

__all__ = ["comparisons", "efforts", "fitness_curves", "rates", "success_curves"]
