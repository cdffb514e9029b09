"""How rates, intervals and verdicts are put into words."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from success_rates.wording import METHOD_NAMES, count, number, number_apart, some

if TYPE_CHECKING:
    import pandas as pd


def checked_alpha(alpha: float) -> float:
    """Refuse an alpha that is probably a confidence level, or too small to compute with."""
    if not 1e-9 <= alpha <= 0.5:
        raise ValueError(
            f"--alpha must lie between 1e-9 and 0.5, not {alpha:.15g}: "
            "a 95% interval has --alpha 0.05"
        )
    return alpha


def confidence(alpha: float) -> str:
    return f"{100 * (1 - alpha):.12g}%"


def percent(probability: float, alpha: float) -> str:
    """A coverage or a power, with enough decimals to tell it from 1 − alpha and from 100%."""
    miss = min(alpha, 1 - probability) if probability < 1 - 1e-13 else alpha
    return f"{probability:.{max(1, -1 - math.floor(math.log10(miss)))}%}"


def level(alpha: float) -> str:
    return f"α = {alpha:.12g}"


def conjugated(names: Sequence[object], verb: str) -> str:
    """The names and a verb such as "beat{s}" or "do{es}"."""
    one = len(names) == 1
    return f"{some(names, 5)} {verb.format(s='s' * one, es='es' * one)}"


def method_name(method: str) -> str:
    names = METHOD_NAMES | {"modified-wilson": "modified Wilson", "jeffreys": "Jeffreys"}
    return names.get(method, method)


def precision(widths: Iterable[float]) -> str:
    """A format with three decimals, or enough for two digits of the narrowest interval's width."""
    narrowest = min((width for width in widths if width > 0), default=1.0)
    return f".{max(3, 1 - math.floor(math.log10(narrowest)))}f"


def points(difference: float, *marks: float) -> str:
    """A difference of rates in percentage points, with decimals if it is near 0 or a mark."""
    return number_apart(100 * difference, ".0f", 0, *(100 * mark for mark in marks))


def percentages(*rates: float) -> list[str]:
    """Whole percentages, or with the decimals that tell them apart, and from 0 and 100."""
    values = [round(100 * rate, 9) for rate in rates]
    for decimals in range(10):
        if len({round(value, decimals) for value in (0, 100, *values)}) == len({0, 100, *values}):
            break
    return [f"{number(value, f'.{decimals}f')}%" for value in values]


def amount(value: float, *others: float) -> str:
    """A time, a fitness or a measure: three digits or all whole ones, or more to tell it apart."""
    if math.isfinite(value) and 100 <= abs(value) < 1e9:
        return number_apart(value, ",.0f", *others)
    return number_apart(value, ".3g", *others).replace("e−0", "e−").replace("e+", "e")


def share(successes: int, runs: int) -> str:
    return f"{successes:,} of {count(runs, 'run')}"


def fractions(rows: "pd.DataFrame") -> list[str]:
    return [f"{k}/{n}" for k, n in zip(rows["successes"], rows["runs"], strict=True)]


def criterion_note(rates: "pd.DataFrame") -> str:
    criteria = rates["criterion"].unique()
    if "target" in rates and 1 < len(criteria) == rates["target"].nunique():
        return f"A run succeeds if {criteria[0]}, and likewise for the other targets."
    return f"A run succeeds if {', or if '.join(criteria)}."
