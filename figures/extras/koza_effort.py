"""Koza's computational effort, its interval, and whether that interval can be trusted."""

import math
from typing import Any

import pandas as pd

from analysis.effort_coverage import ENOUGH_BLOCKS, block_coverage
from analysis.problem_names import PROBLEM_NAMES
from figures.products import Table
from figures.sources import Sources
from figures.targets import PAPER_BANKS
from success_rates.render.markup import Grid
from success_rates.stats.effort import koza_effort
from success_rates.wording import MISSING, limits, number

BLOCK_SIZES = (50, 100)


def make(sources: Sources) -> Table:
    rows = []
    for problem in PAPER_BANKS:
        bank = sources.banks[problem]
        generations = bank.records["success_generation"].to_numpy(float)
        population = bank.metadata["settings"]["population"]
        whole = {"problem": problem, "population": population, "runs": bank.runs}
        whole |= koza_effort(generations, population)._asdict()
        rows += [
            whole | {"block_size": size} | block_coverage(generations, population, size)
            for size in BLOCK_SIZES
        ]
    numbers = pd.DataFrame(rows)
    return Table(numbers, layout(numbers))


def layout(numbers: pd.DataFrame) -> Grid:
    rows = [
        [*([""] * 4 if repeats else _whole_bank(row)), *_blocks(row)]
        for row, repeats in zip(
            numbers.to_dict("records"), numbers.duplicated("problem"), strict=True
        )
    ]
    note = (
        "Effort is the thousands of individuals to evaluate for a 99% chance of a solution, "
        "restarting after the best generation (gen.). Its interval comes from the Wilson limits "
        "of the success rate at that generation, and moves in steps because restarts are whole. "
        "Coverage is the share of disjoint blocks of n runs whose own interval holds the whole "
        "bank's effort, with its Wilson interval. An empty block has no success and so no "
        "interval: it counts as a miss."
    )
    if numbers["coverage"].isna().any():
        note += f" {MISSING}: the bank has no success, or fewer than {ENOUGH_BLOCKS} blocks."
    return Grid(
        ["Problem", "gen.", "effort", "95% interval", "n", "blocks", "empty", "coverage"],
        rows,
        groups=[("", 1), ("Whole bank", 3), ("In blocks", 4)],
        note=note,
    )


def _whole_bank(row: dict[Any, Any]) -> list[str]:
    name = PROBLEM_NAMES[row["problem"]]
    if math.isinf(row["effort"]):
        return [name, MISSING, MISSING, MISSING]
    effort, lower, upper = (row[column] / 1000 for column in ("effort", "lower", "upper"))
    spec = ",.0f" if lower >= 1000 else ",.1f" if lower >= 1 else ",.3f"
    return [name, f"{row['generation']:.0f}", number(effort, spec), limits(lower, upper, spec)]


def _blocks(row: dict[Any, Any]) -> list[str]:
    coverage = number(row["coverage"], ".2f")
    if coverage != MISSING:
        coverage += " " + limits(row["coverage_lower"], row["coverage_upper"], ".2f")
    counts = (row[column] for column in ("block_size", "blocks", "blocks_without_success"))
    return [*(f"{amount:,}" for amount in counts), coverage]
