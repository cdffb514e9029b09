"""Koza's computational effort, its interval, and whether that interval can be trusted."""

import math
from typing import Any

import pandas as pd

from analysis.effort_coverage import ENOUGH_BLOCKS, block_coverage, successes_by
from analysis.problem_names import PROBLEM_NAMES
from figures.sources import Sources
from figures.targets import PAPER_BANKS
from success_rates.render.markup import PrintedTable
from success_rates.stats.effort import koza_effort
from success_rates.wording import MISSING, limits, number

BLOCK_SIZES = (50, 100)


def make(sources: Sources) -> pd.DataFrame:
    rows = []
    for problem in PAPER_BANKS:
        bank = sources.banks[problem]
        generations = bank.records["success_generation"].to_numpy(float)
        population, last = (bank.metadata["settings"][key] for key in ("population", "generations"))
        whole = {"problem": problem, "population": population, "runs": bank.runs}
        effort = koza_effort(generations, population, last_generation=last)
        whole |= {key: getattr(effort, key) for key in ("effort", "lower", "upper", "generation")}
        successes = {"successes_by_generation": successes_by(effort.generation, generations)}
        for size in BLOCK_SIZES:
            coverage = block_coverage(generations, population, last, size)
            rows.append(whole | {"block_size": size} | coverage | successes)
    return pd.DataFrame(rows)


def layout(numbers: pd.DataFrame) -> PrintedTable:
    rows = []
    for row, repeats in zip(numbers.to_dict("records"), numbers.duplicated("problem"), strict=True):
        name, *of_bank = [""] * 5 if repeats else _whole_bank(row)
        runs, *of_blocks = _blocks(row)
        rows.append([name, runs, *of_bank, *of_blocks])
    note = (
        "Effort is the thousands of individuals to evaluate for a 99% chance of a solution, "
        "restarting after the best generation (gen.). It rests on the runs solved by then. Its "
        "interval allows for that generation's being chosen from the same runs, and moves in steps "
        "because restarts are whole. On the right the bank is cut into experiments of n runs, and "
        "“solved” is their median. Coverage is the share whose own interval holds the whole bank's "
        "effort, with its 95% interval. An empty experiment has no success, and so no upper limit."
    )
    if numbers["coverage"].isna().any():
        note += f" A dash means no success, or fewer than {ENOUGH_BLOCKS} experiments."
    whole_bank = ["gen.", "solved", "effort", "95% interval"]
    return PrintedTable(
        ["Problem", "n", *whole_bank, "number", "empty", "solved", "coverage"],
        rows,
        name_columns=2,
        groups=[("", 2), ("Whole bank", 4), ("Experiments of n runs", 4)],
        note=note,
    )


def _whole_bank(row: dict[Any, Any]) -> list[str]:
    name = PROBLEM_NAMES[row["problem"]]
    if math.isinf(row["effort"]):
        return [name, *[MISSING] * 4]
    effort, lower, upper = (row[column] / 1000 for column in ("effort", "lower", "upper"))
    spec = ",.0f" if lower >= 1000 else ",.1f" if lower >= 1 else ",.3f"
    chosen = [f"{row['generation']:.0f}", f"{row['successes_by_generation']:,}"]
    return [name, *chosen, number(effort, spec), limits(lower, upper, spec)]


def _blocks(row: dict[Any, Any]) -> list[str]:
    coverage = number(row["coverage"], ".2f")
    if coverage != MISSING:
        coverage += " " + limits(row["coverage_lower"], row["coverage_upper"], ".2f")
    counts = (row[column] for column in ("block_size", "blocks", "blocks_without_success"))
    return [*(f"{amount:,}" for amount in counts), number(row["median_successes"], "g"), coverage]
