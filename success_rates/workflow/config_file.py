"""Read a configuration so that nothing typed in it is dropped or silently changed.

What `off` or `1.10` means depends on where it stands, so `read_yaml` leaves such values open, and
`typed` decides them once the files and the command line have been merged.
"""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from success_rates.experiments.settings import parse_value
from success_rates.logs.options import schema_for_banks

_TAG = "tag:yaml.org,2002:"
_SUMMARY = schema_for_banks()["properties"]


class _Loader(yaml.SafeLoader):
    """Keys are text, and a value that may be something else stays a node."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text)
        self.name = name
        self._checked: set[yaml.Node] = set()

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        if node not in self._checked:  # once `<<` is resolved, a key may rightly be there twice
            self._checked.add(node)
            _check_keys([key for key, _ in node.value])
        super().flatten_mapping(node)


# YAML 1.1 takes 1e-3 for text.
_Loader.add_implicit_resolver(
    _TAG + "float", re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)[eE][-+]?[0-9]+$"), "-+.0123456789"
)
for _kind in ("null", "bool", "int", "float", "timestamp"):
    _Loader.add_constructor(_TAG + _kind, lambda _, node: node)


def read_yaml(path: Path) -> dict[str, Any]:
    """The file's keys and values, for `typed`. Raises a ValueError that names the line at fault."""
    text = path.read_text(encoding="utf-8-sig")
    try:
        loader = _Loader(text.expandtabs() if path.suffix == ".json" else text, str(path))
        config = loader.get_single_data()
    except yaml.MarkedYAMLError as error:
        cause, line = error.problem, error.problem_mark and error.problem_mark.line + 1
        if error.context_mark is not None:
            cause = f"{cause} ({error.context} from line {error.context_mark.line + 1})"
        if line and re.match(r"\s*(command|success):", [*text.splitlines(), ""][line - 1]):
            cause = f"{cause}: put the text in single quotes"
        raise ValueError(f"{path}, line {line}: {cause}") from error
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML: {' '.join(str(error).split())}") from error
    if not isinstance(config, dict):
        raise ValueError(f"{path} must begin with a key, such as `study:`")
    return config


def typed(given: Any, place: tuple[str, ...] = (), kind: str = "problem") -> Any:
    """A configuration, or its part at `place`, with numbers, truth values and text told apart."""
    if isinstance(given, list):
        return [typed(item, place, kind) for item in given]
    if isinstance(given, Mapping):
        if len(place) == 2:
            kind = next((key for key in ("function", "command") if key in given), kind)
        return {str(key): typed(v, (*place, str(key)), kind) for key, v in given.items()}
    is_users = kind != "problem" and place[2] in ("settings", "grid")  # and their own business
    if isinstance(given, yaml.ScalarNode):
        if is_users and kind == "command":  # the program gets `no` and `1.10` as they were typed
            number = parse_value(given.value)
            return (
                number if str(number) == given.value and type(number) is not bool else given.value
            )
        given = given.value if given.value and _is_name(place) else _value(given)
    if _is_name(place) or is_users:
        return given
    value = parse_value(given)  # `--config` leaves `no` and every nested value as text
    if isinstance(value, float) and math.isnan(value):
        return "nan"  # as a number it would slip through every limit of the schema
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_name(place: tuple[str, ...]) -> bool:
    match place:
        case ("archive_folder",):
            return True
        case ("study", _, "function" | "command" | "success" | "inputs" | "version" | "harmless"):
            return True
        case ("summary", option) if option in _SUMMARY:
            return "string" in _SUMMARY[option]["type"]
    return False


def _value(node: yaml.ScalarNode) -> Any:
    value = yaml.constructor.SafeConstructor().construct_object(node)
    if type(value) in (int, float) and re.fullmatch(r"[-+]?(0+[1-7][0-7_]+|.*:.*)", node.value):
        advice = "write a plain number, or put it in quotes to make it text"  # for 010 and 1:30
        raise _refusal(node, f"YAML would read {node.value} as {value}: {advice}")
    return value


def _check_keys(keys: list[yaml.Node]) -> None:
    lines: dict[str, int] = {}
    for key in keys:
        if not isinstance(key, yaml.ScalarNode):
            raise _refusal(key, "a key must be a plain name")
        if key.value in lines:
            first = lines[key.value]
            raise _refusal(key, f"{key.value!r} is given again, and would replace line {first}")
        lines[key.value] = key.start_mark.line + 1
        if key.tag != _TAG + "merge":
            key.tag = _TAG + "str"


def _refusal(node: yaml.Node, problem: str) -> ValueError:
    return ValueError(f"{node.start_mark.name}, line {node.start_mark.line + 1}: {problem}")
