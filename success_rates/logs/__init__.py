"""Files in, one table of runs out. Start at `reading.read_runs`, which takes these steps.

1. `files` finds the files, and a module in `formats` parses each into a `Log`: its steps, and
   what its format declares. Nothing after that asks which format it was.
2. `study` joins the logs into one frame of steps, and `judging` decides which runs succeeded.
3. `checks` refuses runs that are repeated or incomplete, and `tabulating` fills the `RunTable`.

Names and options decide what a cell means, and values may only veto. A doubt that could change a
count is a refusal, which names the option that settles it.
"""

from success_rates.logs.options import SummaryOptions
from success_rates.logs.run_table import RunTable

__all__ = ["RunTable", "SummaryOptions"]
