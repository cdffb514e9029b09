"""Names of release 0.1, kept for the programs that import them from here."""

from success_rates.banks.format import read_bank

__all__ = ["read_bank"]
