"""Check what a user's function returned, and turn it into a record."""

import math
import reprlib
from collections.abc import Callable, Mapping, Set
from itertools import pairwise
from typing import Any

import numpy as np

from success_rates.experiments.record import Record

LARGEST_EXACT = 2**53  # above it, a column of floats would round whole numbers


def record_of(outcome: Any) -> Record:
    """Raises a ValueError that names the key of a wrong value."""
    given = dict(outcome) if isinstance(outcome, Mapping) else {"success": outcome}
    if "success" not in given:
        raise ValueError(f"the outcome has no key 'success', only {reprlib.repr(list(given))}")
    values: dict[str, Any] = {}
    for key, value in given.items():
        if not isinstance(key, str) or key in ("", "run") or not key.isprintable():
            raise ValueError(f"the outcome's key {key!r} cannot name a column: rename it")
        convert, wanted = _KEYS.get(key, _FURTHER)
        try:
            if value is not None or key == "success":
                values[str(key)] = convert(value)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"{key} must be {wanted}, not {reprlib.repr(value)}") from None
    if "trace" in values:
        _check_one_direction(values["trace"])
    if "success_generation" in values and not values["success"]:
        raise ValueError(
            f"success is False but success_generation is {values['success_generation']}"
        )
    fields = {key: values.pop(key) for key in _RECORD_KEYS if key in values}
    return Record(**fields, further=values)


def _check_one_direction(trace: list[list[float]]) -> None:
    """Nothing here says whether high or low is better, so the running best cannot be taken."""
    rises = [spent for (_, before), (spent, best) in pairwise(trace) if best > before]
    falls = [spent for (_, before), (spent, best) in pairwise(trace) if best < before]
    if rises and falls:
        raise ValueError(
            f"trace rises at {rises[0]:,.0f} evaluations and falls at {falls[0]:,.0f}, so it is "
            "not the best so far: give the running best, as np.minimum.accumulate(values) does, "
            "or np.maximum.accumulate if you maximize"
        )


def _single(value: Any) -> Any:
    """The value itself, out of DEAP's `(0.0,)` or NumPy's wrapping."""
    if isinstance(value, np.ndarray | np.generic) and value.size == 1:
        return value.item()
    if isinstance(value, tuple | list) and len(value) == 1:
        return _single(value[0])
    return value


def _truth(value: Any) -> bool:
    # A list such as [False] is true to Python, so it is more likely a slip than a label.
    if not isinstance(value, bool | np.bool_):
        raise TypeError
    return bool(value)


def _number(value: Any) -> float:
    return float(_single(value))


def _amount(value: Any) -> float:
    number = _number(value)
    if not 0 <= number <= LARGEST_EXACT or isinstance(_single(value), bool):
        raise ValueError
    return number


def _generation(value: Any) -> int:
    number = _amount(value)
    if number != math.floor(number):
        raise ValueError
    return int(number)


def _evaluations(value: Any) -> float:
    number = _amount(value)
    return int(number) if number.is_integer() else number


def _numbers(values: Any) -> list[float]:
    if isinstance(values, str | bytes | Mapping | Set):  # iterable, but not over a history
        raise TypeError
    return [_number(value) for value in values]


def _number_or_text(value: Any) -> bool | float | str:
    value = _single(value)
    if isinstance(value, str):
        return value.encode().decode()  # a plain str, and one that a file can hold
    if isinstance(value, bool):
        return value
    if isinstance(value, bytes) or (isinstance(value, int) and abs(value) > LARGEST_EXACT):
        raise ValueError
    if isinstance(value, int):
        return int(value)
    return float(value) + 0.0  # −0.0 becomes 0.0, as it would in a column of whole numbers


def _trace(value: Any) -> list[list[float]]:
    """Without the points that repeat the best so far, except for the last."""
    points = np.array([(_amount(spent), _number(best)) for spent, best in value])
    if not len(points) or np.isnan(points).any() or (np.diff(points[:, 0]) < 0).any():
        raise ValueError
    is_kept = np.append(True, points[1:, 1] != points[:-1, 1])
    is_kept[-1] = True
    return points[is_kept].tolist()


_Check = tuple[Callable[[Any], Any], str]
_RECORD_KEYS: dict[str, _Check] = {
    "success": (_truth, "True or False"),
    "success_generation": (_generation, "a whole number from 0"),
    "best_fitness": (_number, "one number"),
    "mean_size": (_number, "one number"),
    "best_by_generation": (_numbers, "a list with one number for each generation"),
}
_KEYS = _RECORD_KEYS | {
    "evaluations": (_evaluations, "a number from 0"),
    "size_by_generation": _RECORD_KEYS["best_by_generation"],
    "trace": (_trace, "one or more pairs (evaluations, best so far), in order and without NaN"),
}
_FURTHER: _Check = (_number_or_text, "one number (if whole, up to 2^53) or text, as str() gives")
