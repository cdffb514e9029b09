"""How names and numbers are written in a claim's evidence, a table or a caption."""

import math
from collections.abc import Iterable, Sequence

MISSING = "–"

METHOD_NAMES = {
    "wald": "Wald",
    "clopper-pearson": "Clopper-Pearson",
    "agresti-coull": "Agresti-Coull",
    "wilson": "Wilson",
}


def number(value: float, spec: str = ".3f") -> str:
    """`value` in the format `spec`, with a true minus sign, and a dash if it is missing."""
    if math.isnan(value):
        return MISSING
    return format(value, spec).replace("-", "−").replace("inf", "∞")


def number_apart(value: float, spec: str, *marks: float) -> str:
    """`number`, with any more digits that it takes to stay on its side of each of `marks`."""
    start, digits, kind = spec.partition(".")[0], int(spec.partition(".")[2][:-1]), spec[-1]
    for more in range(16):
        spec = f"{start}.{digits + more}{kind}"
        shown = float(format(value, spec).replace(",", ""))
        if all((shown > mark, shown < mark) == (value > mark, value < mark) for mark in marks):
            break
    return number(value + 0.0, spec)  # the sum turns −0 into 0


def limits(lower: float, upper: float, spec: str = ".3f", *marks: float) -> str:
    """An interval. `marks`, such as 0 for a difference, stay inside it or outside when rounded."""
    return f"[{number_apart(lower, spec, *marks)}, {number_apart(upper, spec, *marks)}]"


def p_value(value: float, alpha: float = 0) -> str:
    """Two significant digits, or enough to tell it from `alpha`. Far out, only the magnitude."""
    if value < 1e-15:
        return "< 1e−15"
    spec = "#.2g" if value >= 1e-4 else ".0e"
    return number_apart(float(f"{value:.7g}"), spec, alpha).replace("e−0", "e−")


def p_equals(value: float) -> str:
    text = p_value(value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(items: Iterable[object]) -> str:
    """The items as "a, b and c"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def some(items: Sequence[object], most: int = 8) -> str:
    """A `listing` that is cut short, as in "a, b and 7 more"."""
    more = [f"{len(items) - most:,} more"] if len(items) > most else []
    return listing([*items[:most], *more])
