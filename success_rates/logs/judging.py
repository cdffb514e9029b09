"""The one place that decides whether a run succeeded, and when."""

from typing import NamedTuple

import numpy as np

from success_rates.logs.log import Log, Steps
from success_rates.logs.sheet import Flags, Floats


class Verdicts(NamedTuple):
    """For each run. What its log does not record is NaN."""

    success: Flags
    success_generation: Floats
    success_evaluations: Floats
    evaluations: Floats  # spent until the success, or else until the end or the budget
    has_nan: Flags  # it failed, and its fitness was NaN at some step


def meets(fitness: Floats, target: float, maximize: bool) -> Flags:
    """NaN meets no target."""
    return fitness >= target if maximize else fitness <= target


def judge(steps: Steps, target: float | None, maximize: bool, budget: float | None) -> Verdicts:
    """A run succeeds at its first step within the budget that has a true label or the target."""
    met = steps.labels
    if met is None:
        met = meets(steps.fitness, target, maximize)  # type: ignore[arg-type]
    in_time = within(steps, budget)
    hits = (met & in_time).nonzero()[0]
    decisive, success = steps.ends, np.zeros(steps.starts.size, bool)
    runs, firsts = np.unique(np.searchsorted(steps.starts, hits, "right") - 1, return_index=True)
    decisive[runs], success[runs] = hits[firsts], True
    unknown = np.broadcast_to(np.nan, success.size)
    generation = spent = solved_after = unknown
    if steps.generations is not None:
        generation = np.where(success, steps.generations[decisive], np.nan)
    if steps.evaluations is not None:
        spent = steps.evaluations[decisive]
        solved_after = np.where(success, spent, np.nan)
        spent = spent if budget is None else np.fmin(spent, budget)
    has_nan = np.zeros_like(success)
    if steps.fitness is not None:
        has_nan = np.logical_or.reduceat(np.isnan(steps.fitness) & in_time, steps.starts) & ~success
    return Verdicts(success, generation, solved_after, spent, has_nan)


def within(steps: Steps, budget: float | None) -> Flags:
    """The steps that are not known to lie beyond the budget."""
    if budget is None or steps.time is None:
        return np.ones(steps.lines.size, bool)
    return ~(steps.time > budget)


def criterion(log: Log, target: float | None, maximize: bool, budget: float | None) -> str:
    """Completes "A run succeeds if ..."."""
    if log.steps is None:
        return f"it is counted in {log.measure}"
    limit = ""
    if budget is not None:
        by_evaluations = log.steps.evaluations is not None
        limit = (
            f" within {budget:,.15g} evaluations"
            if by_evaluations
            else f" by generation {budget:.15g}"
        )
    if target is not None:
        condition = f"{log.measure} {'≥' if maximize else '≤'} {target:.15g}"
    else:
        condition = f"a true label in column {log.measure}"
    if log.definition:
        return (
            f"it ever has {condition}" if target is not None else "its bank records a success"
        ) + limit
    if log.shows_progress and not limit:
        step = "step" if log.steps.generations is None else "generation"
        return f"it ever has {condition}, in any {step}"
    return f"it has {condition}{limit}"
