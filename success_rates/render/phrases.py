"""How rates, intervals and verdicts are put into words."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from success_rates.wording import METHOD_NAMES, count, number, p_equals, some

if TYPE_CHECKING:
    import pandas as pd

FEW_SUCCESSES = 10  # an effort that rests on fewer is unreliable

Test = Mapping[Any, Any]  # a row of a table of comparisons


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


def after_holm(alpha: float, comparisons: int) -> str:
    correction = f" after Holm's correction for {comparisons:,} comparisons"
    return f"at {level(alpha)}{correction * (comparisons > 1)}"


def conjugated(names: Sequence[object], verb: str) -> str:
    """The names and a verb such as "beat{s}" or "do{es}"."""
    one = len(names) == 1
    return f"{some(names)} {verb.format(s='s' * one, es='es' * one)}"


def method_name(method: str) -> str:
    names = METHOD_NAMES | {"anytime": "anytime", "modified-wilson": "modified Wilson"}
    return names.get(method, method.title())


def precision(widths: Iterable[float]) -> str:
    """A format with three decimals, or enough for two digits of the narrowest interval's width."""
    narrowest = min((width for width in widths if width > 0), default=1.0)
    return f".{max(3, 1 - math.floor(math.log10(narrowest)))}f"


def points(difference: float, width: float) -> str:
    """A difference of rates in percentage points, with the decimals that suit its interval."""
    decimals = int(precision([width]).strip(".f")) - 2
    return number(100 * difference, f".{decimals}f")


def percentage(rate: float, runs: int) -> str:
    """With enough decimals for one run to show, so that 1 in 1,000 is not 0%."""
    return f"{rate:.{max(0, math.ceil(math.log10(runs)) - 2)}%}"


def share(successes: int, runs: int) -> str:
    return f"{successes:,} of {count(runs, 'run')}, {percentage(successes / runs, runs)}"


def criterion_note(rates: "pd.DataFrame") -> str:
    criteria = rates["criterion"].unique()
    if "target" in rates and 1 < len(criteria) == rates["target"].nunique():
        return f"A run succeeds if {criteria[0]}, and likewise for the other targets."
    return f"A run succeeds if {', or if '.join(criteria)}."


def why_not_significant(test: Test, alpha: float, level: float = 0) -> str:
    """Where the interval excludes `level` and yet the test is not significant, the reason."""
    if test["significant"] or test["lower"] <= level <= test["upper"]:
        return ""
    if test["p_value"] < alpha and test["p_holm"] > test["p_value"]:
        return "the test allows for the number of comparisons, and the interval does not"
    return "the test is more cautious than the approximate interval"


def verdict(difference: float, lower: float, upper: float, significant: bool, alpha: float) -> str:
    """What a comparison shows and, when it is not significant, what it leaves open."""

    def size(value: float) -> str:
        return points(abs(value), upper - lower)

    def side(value: float) -> str:
        return "higher" if value > 0 else "lower"

    if significant:
        sentence = (
            f"The first success rate is {side(difference)} than the second, by an estimated "
            f"{size(difference)} percentage points; this is significant at {level(alpha)}."
        )
    else:
        sentence = (
            f"The difference is not significant at {level(alpha)}. That does not show that the "
            f"rates are equal: the first could be anywhere from {size(lower)} percentage points "
            f"{side(lower)} to {size(upper)} {side(upper)}."
        )
    if significant == (lower <= 0 <= upper):
        sentence += (
            " This is a borderline case, in which the interval, an approximation, and the exact "
            "test disagree about a difference of 0."
        )
    return sentence


def turned(test: Test) -> Test:
    """The same comparison, with the side that is ahead as the first."""
    difference = round(test["difference"], 12)  # a mean of leads may miss 0 by rounding
    if difference < 0:
        swapped = {"first": test["second"], "second": test["first"]}
        swapped |= {"ahead": test.get("behind"), "behind": test.get("ahead")}
        test = {**test, **swapped, "lower": -test["upper"], "upper": -test["lower"]}
    return {**test, "difference": abs(difference)}


def lead(test: Test, bracket: str) -> str:
    """Of a `turned` test. `bracket` has a {} for the interval's limits."""
    width = test["upper"] - test["lower"]
    size, lower, upper = (points(test[name], width) for name in ("difference", "lower", "upper"))
    if test["difference"]:
        text = f"is ahead of {test['second']} by {size} percentage points"
        return f"{test['first']} {text} ({bracket.format(f'{lower} to {upper}')})"
    ends = f"{lower} to {upper} percentage points"
    return f"{test['first']} is tied with {test['second']} ({bracket.format(ends)})"


def finding(test: Test, alpha: float, comparisons: int) -> str:
    """The lead in a `turned` test, and how sure it is."""
    p = f"{'Holm ' * (comparisons > 1)}{p_equals(test['p_holm'])}"
    text = lead(test, f"{confidence(alpha)} interval {{}}; {p}")
    if test["significant"]:
        return f"{text}, which is significant at {level(alpha)}"
    why = why_not_significant(test, alpha)
    why = f"as {why}" if why else "and does not show that they are equal"
    return f"{text}, which is not significant at {level(alpha)}, {why}"


def overall_verdict(test: Test, alpha: float, comparisons: int, noun: str) -> str:
    """One sentence on a row of the overall table. `noun` is what a problem is called."""
    test = turned(test)
    text = f"Averaged over {count(test['problems'], noun)}, "
    text += f"at the target {test['target']:.15g}, " if "target" in test else ""
    text += finding(test, alpha, comparisons)
    if test["ahead"] and test["behind"]:
        text += f"; the differences point opposite ways: {test['first']} is ahead on "
        text += f"{count(test['ahead'], noun)} and behind on {test['behind']}"
    return f"{text}."
