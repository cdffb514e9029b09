"""Time the statistics commands as a user calls them: `python -m benchmarks.summarize`.

The inputs are generated, and each summary is checked against the successes that were put in.
"""

import argparse
import csv
import gzip
import io
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

COMMAND = Path(sys.executable).with_name("success-rates")
ROWS, LOGS, SMALL_TABLES, GENERATIONS, VARIANTS = 5_000_000, 1_000, 2_000, 50, 4
TREE = " (if (if (not (if d0 d2 a0)) (if d3 d2 a0)\n" * 60  # some 600 nodes, as bloat leaves them
COUNT_COMMANDS = (
    "interval 12/50",
    "compare 29/50 12/50",
    "plan --half-width 0.1",
    "plan --detect 0.3 0.5",
    "plan --detect 0.5 0.51",
)


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int
    output: str


def measure(command: Path, *arguments: str | Path) -> Measurement:
    start = time.perf_counter()
    with subprocess.Popen(
        [command, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    seconds = time.perf_counter() - start
    cpu_seconds, code = usage.ru_utime + usage.ru_stime, os.waitstatus_to_exitcode(status)
    return Measurement(seconds, cpu_seconds, peak_bytes / 1e6, code, output)


def write_table(path: Path, generations: int) -> int:
    """A table of ROWS rows with full-precision fitness. Returns the runs that reach 0.01."""
    import numpy as np
    import pyarrow as pa
    from pyarrow.csv import write_csv

    run, generation = np.divmod(np.arange(ROWS), generations)
    best = np.random.default_rng(1).exponential(size=ROWS)
    variant = np.array([f"variant-{number}" for number in range(VARIANTS)])[run % VARIANTS]
    columns = {"variant": variant, "run": run, "best": best}
    write_csv(pa.table({**columns, "gen": generation} if generations > 1 else columns), path)
    return int((best.reshape(-1, generations) <= 0.01).any(axis=1).sum())


def error_of(run: int, generation: int) -> float:
    """Each run has its own history, since copies are refused. Every third ends at 0."""
    return (GENERATIONS - generation) * (1 + run / 4096) + run % 3


def write_ecj_logs(folder: Path, _: int) -> int:
    """LOGS files like ECJ 27's out.stat, a third of which end in a success."""
    for run in range(LOGS):
        blocks = []
        for generation in range(GENERATIONS + 1):
            error = error_of(run, generation)
            best = (
                f"Subpopulation 0:\nEvaluated: true\nFitness: Standardized={error} "
                f"Adjusted={1 / (1 + error)} Hits={64 - int(error)}\nTree 0:\n{TREE}"
            )
            blocks.append(f"\nGeneration: {generation}\nBest Individual:\n{best}")
        path = folder / f"variant-{run % VARIANTS}" / f"job.{run}.out.stat"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(blocks) + f"\nBest Individual of Run:\n{best}")
    return len(range(0, LOGS, 3))


def write_small_tables(folder: Path, generations: int) -> int:
    """SMALL_TABLES files like a DEAP logbook from pandas, a third of which end in a success."""
    for run in range(SMALL_TABLES):
        rows = [f"{g},{g + 0.5},{error_of(run, g)}\n" for g in range(generations + 1)]
        path = folder / f"variant-{run % VARIANTS}" / f"{run}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("gen,avg,min\n" + "".join(rows))
    return len(range(0, SMALL_TABLES, 3))


def report(task: str, result: Measurement) -> None:
    times = f"{result.seconds:.2f} | {result.cpu_seconds:.2f}"
    print(f"| {task} | {times} | {result.megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=Path, default=COMMAND, help="of another installation")
    parser.add_argument("--reading", action="store_true", help="time only the reading of files")
    options = parser.parse_args()
    print(f"Load average: {os.getloadavg()[0]:.2f}\n")
    print("| Task | Seconds | CPU seconds | Peak MB |\n|:--|--:|--:|--:|")
    for line in () if options.reading else COUNT_COMMANDS:
        results = [measure(options.command, *line.split()) for _ in range(5)]
        assert all(result.status == 0 for result in results)
        report(f"`{line}`", sorted(results)[2])  # the median
    tasks = (
        (f"{ROWS:,} rows, one for each run", write_table, 1, "variant"),
        (f"{ROWS:,} rows, {GENERATIONS} for each run", write_table, GENERATIONS, "variant"),
        (f"{LOGS:,} ECJ `out.stat` logs", write_ecj_logs, GENERATIONS, "folder"),
        (f"{SMALL_TABLES:,} small CSV logs", write_small_tables, GENERATIONS, "folder"),
    )
    for task, write, generations, by in tasks:
        with TemporaryDirectory() as scratch:
            source, out = Path(scratch, "runs"), Path(scratch, "out")
            # A child's peak memory starts from its parent's, so the parent has to stay small.
            with ProcessPoolExecutor(1) as writer:
                successes = writer.submit(write, source, generations).result()
            size = sum(file.stat().st_size for file in [source, *source.rglob("*")]) / 1e6
            arguments = ("summarize", source, "--by", by, "--target", "0.01", "--format", "csv")
            calls = [(f"{task} ({size:.0f} MB)", ()), ("with `--out`", ("--out", out))]
            for label, more in calls[: 1 if options.reading else 2]:
                result = measure(options.command, *arguments, *more)
                rows = csv.DictReader(io.StringIO(result.output))
                assert sum(int(row["successes"]) for row in rows) == successes
                report(label, result)
    with TemporaryDirectory() as scratch:
        with Path(scratch, "runs.csv").open("w") as file:
            file.writelines("variant-1,123456,0.123456789\n" * 100_000 for _ in range(201))
        result = measure(options.command, "summarize", scratch)
        assert result.status == 2
        report("refusing 20,100,000 lines", result)
        packed = Path(scratch, "runs.csv.gz")
        packed.write_bytes(gzip.compress(b"variant-1,123456,0.123456789\n" * 100_000) * 3_500)
        result = measure(options.command, "summarize", packed)
        assert result.status == 2
        report("refusing gzip that unpacks to 10 GB", result)


if __name__ == "__main__":
    main()
