"""The one place that decides whether a run succeeded, and when."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from success_rates.logs.log import Declared
from success_rates.logs.study import Study


class Rule(NamedTuple):
    """A run succeeds at its first step within the budget that meets the target, or has a true
    label if there is no target."""

    target: float | None
    maximize: bool
    budget: float | None = None
    unit: str | None = None  # of the budget

    def is_met_by(self, fitness: Any) -> Any:
        """NaN meets no target."""
        return fitness >= self.target if self.maximize else fitness <= self.target

    def in_time(self, steps: pd.DataFrame) -> Any:
        """The steps that are not known to lie beyond the budget."""
        if self.budget is None:
            return np.ones(len(steps), bool)
        return ~(steps[self.unit].to_numpy() > self.budget)

    def in_words(self, declared: Declared, last_generation: Any) -> str:
        """Completes "A run succeeds if ..."."""
        when = declared.when.format(last=last_generation)
        if self.budget is not None and self.unit == "evaluations":
            when = f" within {self.budget:,.15g} {declared.cost_unit}"
        elif self.budget is not None:
            when = f" by generation {self.budget:.15g}"
        if self.target is None:
            return declared.judged + when
        has = "ever has" if declared.has_progress and self.budget is None else "has"
        return (
            f"it {has} {declared.judged} {'≥' if self.maximize else '≤'} {self.target:.15g}{when}"
        )


def judge(study: Study, rule: Rule) -> pd.DataFrame:
    """A row for each run. `has_nan` says that it failed, and its fitness was NaN at some step."""
    steps, in_time = study.steps, rule.in_time(study.steps)
    met = steps["label"] == 1 if rule.target is None else rule.is_met_by(steps["fitness"])
    met = met.to_numpy(bool) & in_time

    def among(rows: Any, reduction: np.ufunc, column: str) -> Any:
        if not study.has(column):
            return np.broadcast_to(np.nan, len(study.runs))
        values = steps[column].to_numpy(float)
        return study.per_run(reduction, values if rows.all() else np.where(rows, values, np.nan))

    success, solved_after = study.per_run(np.logical_or, met), among(met, np.fmin, "evaluations")
    spent = among(in_time, np.fmax, "evaluations")
    if rule.budget is not None and rule.unit == "evaluations":
        spent = np.fmin(study.per_run(np.fmax, steps["evaluations"]), rule.budget)
    has_nan = study.per_run(np.logical_or, steps["fitness"].isna() & in_time) & ~success
    verdicts = {
        "success": success,
        "success_generation": among(met, np.fmin, "generation"),
        "success_evaluations": solved_after,
        "evaluations": np.where(success, solved_after, spent)
        if study.has("evaluations")
        else spent,
        "best_fitness": among(in_time, np.fmax if rule.maximize else np.fmin, "fitness"),
        "has_nan": has_nan & (rule.target is not None),
    }
    return pd.DataFrame(verdicts, copy=False)
