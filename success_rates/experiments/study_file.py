"""Read a YAML file of experiments so that nothing typed in it is dropped or silently changed."""

import re
from pathlib import Path
from typing import Any

import yaml

# Their values are names, even those that look like a number or a truth value.
TEXT_KEYS = frozenset({"archive_folder", "baseline", "function", "inputs", "version"})
_USERS_OWN_KEYS = frozenset({"grid", "settings"})
_TAG = "tag:yaml.org,2002:"


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number, which YAML 1.1 takes for text."""


_Loader.add_implicit_resolver(
    _TAG + "float", re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)[eE][-+]?[0-9]+$"), "-+.0123456789"
)


def read_yaml(path: Path) -> dict[str, Any]:
    """The file's keys and values. Raises a ValueError that names the line at fault."""
    text = path.read_text(encoding="utf-8-sig")
    try:
        loader = _Loader(text.expandtabs() if path.suffix == ".json" else text)
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise ValueError(f"{path} must begin with a key, such as `study:`")
        _keep_as_typed(root, {root}, in_settings=False)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        cause, line = error.problem, error.problem_mark and error.problem_mark.line + 1
        if error.context_mark is not None:
            cause = f"{cause} ({error.context} from line {error.context_mark.line + 1})"
        raise ValueError(f"{path}, line {line}: {cause}") from error
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML: {' '.join(str(error).split())}") from error


def _keep_as_typed(node: yaml.Node, seen: set[yaml.Node], in_settings: bool) -> None:
    """Mark keys and names as text, and refuse what YAML would read otherwise than it looks."""
    if isinstance(node, yaml.ScalarNode):
        _refuse_other_bases(node)
        return
    if isinstance(node, yaml.MappingNode):
        _check_keys([key for key, _ in node.value])
        children = [(key.value, value) for key, value in node.value]
    else:
        children = [(None, item) for item in node.value]
    for key, child in children:
        if key in TEXT_KEYS and not in_settings:
            for item in child.value if isinstance(child, yaml.SequenceNode) else [child]:
                if isinstance(item, yaml.ScalarNode) and item.value:
                    item.tag = _TAG + "str"
        if child not in seen:  # an alias leads to a node again
            seen.add(child)
            _keep_as_typed(child, seen, in_settings or _holds_settings(key, child))


def _holds_settings(key: str | None, node: yaml.Node) -> bool:
    """An experiment may itself be called `grid`, but then it names a problem or a function."""
    inner = {key.value for key, _ in node.value} if isinstance(node, yaml.MappingNode) else set()
    return key in _USERS_OWN_KEYS and not ("function" in inner and inner & {"runs", "until"})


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


def _refuse_other_bases(node: yaml.ScalarNode) -> None:
    """YAML reads 010 as 8, and 1:30 as 90."""
    is_number = node.tag in (_TAG + "int", _TAG + "float")
    if is_number and re.fullmatch(r"[-+]?(0+[1-7][0-7_]+|.*:.*)", node.value):
        misread = yaml.safe_load(node.value)
        advice = "write a plain number, or put it in quotes to make it text"
        raise _refusal(node, f"YAML would read {node.value} as {misread}: {advice}")


def _refusal(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
