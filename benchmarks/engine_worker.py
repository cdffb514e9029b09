"""Evolves and times runs for `benchmarks.engines`, with whatever commit is on the module path.

So it uses only released names. It reads a range of runs on each line, and answers with a line.
"""

import json
import resource
import sys
from time import process_time

from success_rates import Experiment

problem, settings, engine = json.loads(sys.argv[1])
runner = Experiment.of_problem(problem, settings).runner(engine)
if engine == "compiled":
    runner(0)  # compiles, or loads the machine code
for line in sys.stdin:
    records, seconds = [], []
    for run in range(*json.loads(line)):
        started = process_time()
        record = runner(run)
        seconds.append(process_time() - started)
        records.append([record.success, record.mean_size, record.best_by_generation])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS, otherwise kB
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps([records, seconds, megabytes]), flush=True)
