"""Time both engines on the same seeds, and check that they give the same records.

python -m benchmarks.engines [--problem ant] [--deap-runs 20] [--set population=5000]
"""

import argparse
import cProfile
import multiprocessing
import pstats
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from time import process_time

from gp_problems.catalogue import PROBLEMS
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.record import Record
from success_rates.experiments.settings import parse_settings
from success_rates.workflow.job import peak_megabytes

PAPER_RUNS = {"ant": 100_000, "multiplexer": 100_000, "parity": 5_000, "regression": 100_000}
COMPILED_RUNS = {"ant": 500, "multiplexer": 5_000, "parity": 100, "regression": 1_000}
DEAP_RUNS = {"ant": 3, "multiplexer": 3, "parity": 1, "regression": 3}


@dataclass(frozen=True)
class Timing:
    records: list[Record]
    seconds: list[float]  # of CPU, for each run
    peak_megabytes: float

    def per_run(self, runs: int | None = None) -> float:
        return sum(self.seconds[:runs]) / len(self.seconds[:runs])


def time_runs(experiment: Experiment, engine: str, runs: int, profile: bool = False) -> Timing:
    runner = experiment.runner(engine)
    if engine == "compiled":
        runner(0)  # compiles, or loads the machine code
    records, seconds, profiler = [], [], cProfile.Profile()
    for run in range(runs):
        started = process_time()
        records.append(profiler.runcall(runner, run) if profile else runner(run))
        seconds.append(process_time() - started)
    if profile:
        pstats.Stats(profiler).strip_dirs().sort_stats("tottime").print_stats(6)
    return Timing(records, seconds, peak_megabytes())


def time_apart(experiment: Experiment, engine: str, runs: int, profile: bool = False) -> Timing:
    """In a process of its own, whose peak memory is then that of these runs alone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(time_runs, experiment, engine, runs, profile).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problem", action="append", choices=PROBLEMS, help="default: all")
    parser.add_argument("--runs", type=int, help="on the compiled engine")
    parser.add_argument("--deap-runs", type=int, help="0 leaves DEAP out")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--profile", action="store_true", help="show the slowest kernels")
    options = parser.parse_args()

    hours = {"compiled": 0.0, "deap": 0.0}
    for problem in options.problem or PROBLEMS:
        experiment = Experiment.of_problem(problem, parse_settings(options.set))
        shared = DEAP_RUNS[problem] if options.deap_runs is None else options.deap_runs
        runs = max(options.runs or COMPILED_RUNS[problem], shared)
        timings = {"compiled": time_apart(experiment, "compiled", runs, options.profile)}
        if shared:
            timings["deap"] = time_apart(experiment, "deap", shared)
        for engine, timing in timings.items():
            hours[engine] += timing.per_run() * PAPER_RUNS[problem] / 3600
            print(
                f"{problem:12}{engine:9}{len(timing.records):6} runs"
                f"{timing.per_run() * 1000:12,.2f} ms each{timing.peak_megabytes:7.0f} MB",
                flush=True,
            )
        if shared:
            if timings["deap"].records != timings["compiled"].records[:shared]:
                sys.exit(f"{problem}: the engines give different records")
            ratio = timings["deap"].per_run() / timings["compiled"].per_run(shared)
            print(f"{problem:12}identical on the same seeds, and {ratio:,.0f} times as fast")
    for engine, total in hours.items():
        if total:
            print(f"projected for banks of the paper's size, {engine}: {total:,.2f} CPU hours")


if __name__ == "__main__":
    main()
