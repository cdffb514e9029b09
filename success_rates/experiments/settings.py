"""Settings as people type them."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


def parse_value(value: Any) -> Any:
    """The number or truth value that a text spells. Anything else is left for validation."""
    if not isinstance(value, str):
        return value
    for number in (int, float):
        with suppress(ValueError):
            return number(value)
    return _TRUTH.get(value.strip().lower(), value)


def parse_settings(assignments: Iterable[str]) -> dict[str, Any]:
    settings = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise ValueError(f"--set takes KEY=VALUE, such as population=100, not {assignment!r}")
        if key.strip() in settings:
            raise ValueError(f"--set gives {key.strip()} twice")
        settings[key.strip()] = _parse_typed(value)
    return settings


def _parse_typed(text: str) -> Any:
    """JSON gives a user's function a list or a dictionary, and keeps "1" in quotes as text."""
    if text.lstrip().startswith(("[", "{", '"')) or text == "null":
        with suppress(ValueError):
            return json.loads(text)
    return parse_value(text)
