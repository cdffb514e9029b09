"""What a grid's cells cost beyond their runs: evolving 4 and 100, and planning 2,000.

    python -m benchmarks.cells [CORES]

Each is the whole command, Snakemake's start included, on a function that takes no time.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

FUNCTION = """import random
import numpy

def run(seed, settings):
    return random.Random(seed).random() < 0.5
"""
RUNS = 20


def seconds(cells: int, *arguments: str) -> tuple[float, float]:
    """The wall and CPU time of a study with that many cells, in a new folder."""
    entry = {"function": "coin:run", "runs": RUNS, "grid": {"level": list(range(cells))}}
    command = [sys.executable, "-m", "success_rates", "reproduce", *arguments]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "coin.py").write_text(FUNCTION)
        Path(folder, "study.json").write_text(json.dumps({"study": {"grid": entry}}))
        started, cpu_before = perf_counter(), _cpu_seconds()
        command += ["--configfile", "study.json"]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return perf_counter() - started, _cpu_seconds() - cpu_before


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(cores: str = "1") -> None:
    times = {cells: seconds(cells, "banks", "--cores", cores) for cells in (4, 100)}
    for cells, (wall, cpu) in times.items():
        print(f"{cells} cells of {RUNS} runs: {wall:.1f} s, {cpu:.1f} CPU s")
    print(f"100 cells take {times[100][0] / times[4][0]:.1f} times as long as 4")
    wall, cpu = seconds(2000, "--dry-run", "--cores", cores)
    print(f"planning 2,000 cells: {wall:.1f} s, {cpu:.1f} CPU s")


if __name__ == "__main__":
    main(*sys.argv[1:])
