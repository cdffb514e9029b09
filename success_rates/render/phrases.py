"""How rates, intervals and verdicts are put into words."""

import math
from collections.abc import Iterable

from success_rates.wording import METHOD_NAMES, number


def confidence(alpha: float) -> str:
    return f"{100 * (1 - alpha):.12g}%"


def percent(probability: float, alpha: float) -> str:
    """A coverage or a power, with enough decimals to tell it from 1 − alpha and from 100%."""
    miss = min(alpha, 1 - probability) if probability < 1 - 1e-13 else alpha
    return f"{probability:.{max(1, -1 - math.floor(math.log10(miss)))}%}"


def method_name(method: str) -> str:
    return METHOD_NAMES.get(method, method.title())


def precision(widths: Iterable[float]) -> str:
    """A format with three decimals, or enough for two digits of the narrowest interval's width."""
    narrowest = min((width for width in widths if width > 0), default=1.0)
    return f".{max(3, 1 - math.floor(math.log10(narrowest)))}f"


def verdict(difference: float, lower: float, upper: float, significant: bool, alpha: float) -> str:
    """What a comparison shows and, when it is not significant, what it leaves open."""
    spec = f".{int(precision([upper - lower])[1:-1]) - 2}f"

    def points(value: float) -> str:
        return number(abs(100 * value), spec)

    def side(value: float) -> str:
        return "higher" if value > 0 else "lower"

    if significant:
        sentence = (
            f"The first success rate is {side(difference)} than the second, by an estimated "
            f"{points(difference)} percentage points; this is significant at α = {alpha:g}."
        )
    else:
        sentence = (
            f"The difference is not significant at α = {alpha:g}. That does not show that the "
            f"rates are equal: the first could be anywhere from {points(lower)} percentage points "
            f"{side(lower)} to {points(upper)} {side(upper)}."
        )
    if significant == (lower <= 0 <= upper):
        sentence += (
            " This is a borderline case, in which the interval, an approximation, and the exact "
            "test disagree about a difference of 0."
        )
    return sentence
