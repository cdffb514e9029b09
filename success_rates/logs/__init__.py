"""Files in, one table of runs out."""

from success_rates.logs.options import ReadOptions
from success_rates.logs.reading import read_runs
from success_rates.logs.run_table import RunTable

__all__ = ["ReadOptions", "RunTable", "read_runs"]
