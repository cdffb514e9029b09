"""How often the interval for Koza's effort, from a small experiment, holds a large bank's value."""

import numpy as np

from success_rates.stats.effort import koza_effort
from success_rates.stats.intervals import Floats, interval

ENOUGH_BLOCKS = 10  # with fewer, each block is much of the bank that it is judged against


def block_coverage(
    success_generations: Floats, population: int, last_generation: int, runs: int
) -> dict[str, float]:
    """The coverage over disjoint blocks of `runs` runs, with its own limits.

    It is NaN if the blocks are too few or the whole bank has no success.
    """
    blocks = success_generations[: len(success_generations) // runs * runs].reshape(-1, runs)
    counts = {"blocks": len(blocks), "blocks_without_success": np.isnan(blocks).all(axis=1).sum()}
    whole = koza_effort(success_generations, population, last_generation=last_generation).effort
    if len(blocks) < ENOUGH_BLOCKS or np.isinf(whole):
        unknown = ("coverage", "coverage_lower", "coverage_upper", "median_successes")
        return counts | dict.fromkeys(unknown, np.nan)
    efforts = [koza_effort(b, population, last_generation=last_generation) for b in blocks]
    successes = [successes_by(e.generation, b) for e, b in zip(efforts, blocks, strict=True)]
    covered = sum(effort.lower <= whole <= effort.upper for effort in efforts)
    lower, upper = interval(covered, len(blocks))
    return counts | {
        "coverage": covered / len(blocks),
        "coverage_lower": float(lower),
        "coverage_upper": float(upper),
        "median_successes": float(np.median(successes)),
    }


def successes_by(generation: int | None, success_generations: Floats) -> int:
    """The runs that an effort rests on: those that had succeeded by its generation."""
    return 0 if generation is None else int(np.sum(success_generations <= generation))
