"""A user's selection, crossover and mutation, among the settings of a built-in problem."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from gp_problems.hooks import HOOKS


def hooks_among(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that give a function, itself or as module:function."""
    given = {hook: settings.get(hook) for hook in HOOKS}
    return {k: v for k, v in given.items() if callable(v) or (isinstance(v, str) and ":" in v)}


def options_among(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that a hook takes, such as `crossover.share`."""
    starts = tuple(f"{hook}." for hook in HOOKS)
    return {key: value for key, value in settings.items() if str(key).startswith(starts)}


def with_options(hook: str, function: Callable, settings: Mapping[str, Any]) -> Callable:
    start = f"{hook}."
    options = {key.removeprefix(start): settings[key] for key in settings if key.startswith(start)}
    return partial(function, **options)


def with_stand_ins(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings that can be checked and costed without importing the user's code."""
    options = options_among(settings)
    others = {key: value for key, value in settings.items() if key not in options}
    return others | dict.fromkeys(hooks_among(settings), _never_called)


def _never_called() -> None:
    """Stands in for a hook."""
