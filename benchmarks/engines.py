"""Time the compiled engine beside DEAP, another commit and other operators, on the same seeds.

    python -m benchmarks.engines --quick --against ca1d85e
    python -m benchmarks.engines --quick --operators
    python -m benchmarks.engines --problem ant --deap-runs 0 --set population=5000

Rivals take turns, so that a slow spell of the machine slows them alike. Times are of CPU, without
compilation. The benchmark fails if records that should be the same differ.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from success_rates.experiments.settings import parse_settings

ROOT = Path(__file__).parents[1]
TURNS = 25
PAPER_RUNS = {"ant": 100_000, "multiplexer": 100_000, "parity": 5_000, "regression": 100_000}
COMPILED_RUNS = {"ant": 500, "multiplexer": 5_000, "parity": 100, "regression": 1_000}
DEAP_RUNS = {"ant": 3, "multiplexer": 4, "parity": 1, "regression": 4}
OPERATORS: dict[str, tuple[dict[str, Any], float]] = {  # each with its share of the runs
    "mutation": ({"crossover_rate": 0.5, "mutation_rate": 0.4}, 1),
    "5 elites": ({"elites": 5}, 1),
    "NumPy tournament": ({"selection": "examples.selection:tournament"}, 1),
    "Numba crossover": ({"crossover": "examples.variation:subtree_crossover"}, 1),
    "NumPy crossover": ({"crossover": "examples.variation:plain_crossover"}, 0.04),
}


class Rival:
    """One engine of one commit, in a process of its own, and what it has measured."""

    def __init__(self, runs: int, *request: Any, source: Path | str = ROOT) -> None:
        self.runs, self.megabytes = runs, 0
        self.records: list[Any] = []
        self.seconds: list[float] = []
        self.process: Any = subprocess.Popen(
            # With its own folder on the path, the worker would give Numba our coverage.py.
            [sys.executable, "-P", ROOT / "benchmarks" / "engine_worker.py", json.dumps(request)],
            env={**os.environ, "PYTHONPATH": str(source)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def take_turn(self, turn: int) -> None:
        runs = [self.runs * turn // TURNS, self.runs * (turn + 1) // TURNS]
        print(runs, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline() or sys.exit("a worker has failed")
        records, seconds, self.megabytes = json.loads(answer)
        self.records += records
        self.seconds += seconds

    def per_generation(self, runs: int | None = None) -> float:
        generations = sum(len(best_errors) for *_, best_errors in self.records[:runs])
        return sum(self.seconds[:runs]) / generations


def time_problem(problem: str, options: argparse.Namespace, other_commit: str) -> dict[str, float]:
    """Returns each rival's seconds for a run that lasts as many generations as ours do."""
    settings, fewer = parse_settings(options.set), 2 if options.quick else 1
    deap_runs = DEAP_RUNS[problem] // fewer if options.deap_runs is None else options.deap_runs
    runs = max(options.runs or COMPILED_RUNS[problem] // fewer, deap_runs)
    ours = Rival(runs, problem, settings, "compiled")
    rivals = {"compiled": ours}
    if options.against:
        rivals[options.against] = Rival(runs, problem, settings, "compiled", source=other_commit)
    if deap_runs:
        rivals["deap"] = Rival(deap_runs, problem, settings, "deap")
    for name, (changes, share) in OPERATORS.items() if options.operators else ():
        rivals[name] = Rival(max(1, round(share * runs)), problem, settings | changes, "compiled")
    for turn in range(TURNS):
        for rival in rivals.values():
            rival.take_turn(turn)
    seconds = {}
    for name, rival in rivals.items():
        rival.process.communicate()
        if name not in OPERATORS and rival.records != ours.records[: rival.runs]:
            sys.exit(f"{problem}: the records of {name} differ")
        ratio = rival.per_generation() / ours.per_generation(rival.runs)
        seconds[name] = ratio * sum(ours.seconds) / runs
        print(
            f"{problem:12}{name:17}{rival.runs:6,} runs{rival.megabytes:5.0f} MB"
            f"{1000 * sum(rival.seconds) / rival.runs:12,.2f} ms each, and a generation costs "
            f"{ratio:,.2f} times",
            flush=True,
        )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--problem", action="append", choices=PAPER_RUNS, help="default: all")
    parser.add_argument("--runs", type=int, help="on the compiled engine")
    parser.add_argument("--deap-runs", type=int, help="0 leaves DEAP out")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--against", metavar="COMMIT", help="time its compiled engine too")
    parser.add_argument("--operators", action="store_true", help=f"time {', '.join(OPERATORS)}")
    parser.add_argument("--quick", action="store_true", help="half the runs, no parity on DEAP")
    options = parser.parse_args()
    problems, hours = options.problem or PAPER_RUNS, defaultdict(list)
    with TemporaryDirectory() as other_commit:
        if options.against:
            archive = subprocess.check_output(["git", "archive", options.against], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", other_commit], input=archive, check=True)
        for problem in problems:
            for name, seconds in time_problem(problem, options, other_commit).items():
                hours[name].append(seconds * PAPER_RUNS[problem] / 3600)
    for name, banks in hours.items():
        if len(banks) == len(problems):
            total, ratio = sum(banks), sum(banks) / sum(hours["compiled"])
            print(f"banks of the paper's size, {name}: {total:,.2f} CPU hours, {ratio:,.2f} times")


if __name__ == "__main__":
    main()
