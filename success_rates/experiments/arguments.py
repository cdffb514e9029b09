"""The arguments of an experiment, checked, and as a bank's metadata can hold them."""

import ast
import json
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from success_rates.experiments.loaded import file_of
from success_rates.experiments.pickled import Pickled, name_of, pickled
from success_rates.experiments.user_code import is_users, statements
from success_rates.experiments.versions import located, once
from success_rates.stats.arguments import flag, whole_number

Paths = str | Path | Iterable[str | Path]


def common(
    seed: Any, history: Any, inputs: Paths, folders: Paths, repeatable: Any, harmless: Any
) -> dict[str, Any]:
    """The fields that every kind of experiment has."""
    searched = absolute(folders)
    return {
        "seed": seed if type(seed) is int else whole_number(seed, "seed"),  # an int may be negative
        "history": flag(history, "history"),
        "inputs": once(located, _paths(inputs), searched),
        "folders": searched,
        "repeatable": flag(repeatable, "repeatable"),
        "harmless": (harmless,) if isinstance(harmless, str) else tuple(map(str, harmless)),
    }


def settings(given: Any) -> dict[str, Any]:
    try:
        return dict(() if given is None else given)
    except (TypeError, ValueError):
        raise ValueError(f"settings must be a dictionary, not {given!r}") from None


def functions(
    given: Mapping[str, Any], folders: tuple[str, ...]
) -> tuple[dict[str, str], dict[str, Pickled], tuple[str, ...]]:
    """Their names, the pickles of those that no module holds, and the folders to import from."""
    names, pickles = {}, {}
    for role, function in given.items():
        if not callable(function):
            module, _, called = (name := str(function).strip()).partition(":")
            if not (called.isidentifier() and all(module.split("."))) or "/" in module:
                raise ValueError(
                    f"{function!r} is neither a function nor of the form module:function"
                )
            names[role] = name
        elif home := _home(function):
            _check_as_in_its_file(function.__module__)
            names[role] = f"{function.__module__}:{function.__name__}"
            if is_users(function.__module__, home):
                folders = tuple(dict.fromkeys([str(home), *folders]))
        else:
            names[role], pickles[role] = name_of(function), pickled(function)
            for module in pickles[role].modules:
                _check_as_in_its_file(module)
    return names, pickles, folders


def _home(function: Any) -> Path | None:
    """The folder from which another process can import the function by its name."""
    module, name = getattr(function, "__module__", "__main__"), getattr(function, "__name__", "")
    if module == "__main__" or getattr(sys.modules.get(module), name, None) is not function:
        return None
    file = file_of(module)
    return file and file.absolute().parents[module.count(".") + (file.stem == "__init__")]


def _check_as_in_its_file(module: str) -> None:
    """Runs import the module afresh, and would pass over `mine.RATE = 0.9` in a notebook."""
    if not (file := file_of(module)) or not is_users(module, file):
        return
    code = statements(file.read_bytes()) or []
    names = [node for line in code for node in ast.walk(line) if isinstance(node, ast.Name)]
    assigned = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    for line in code:
        match line:
            case ast.Assign([ast.Name(name)], ast.Constant(value)) if assigned.count(name) == 1:
                if repr(now := getattr(sys.modules[module], name, value)) != repr(value):
                    raise ValueError(
                        f"{module}.{name} is {now!r} here, but the runs would take {value!r} from "
                        f"{file.name}: put it among the settings, or edit and reload the module"
                    )


def absolute(paths: Paths) -> tuple[str, ...]:
    return tuple(str(path.absolute()) for path in _paths(paths))


def plain(value: Any) -> Any:
    """Python's own numbers and lists in place of NumPy's."""
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def as_stored(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings reach a user's code, and the bank's metadata, by way of JSON."""

    def listed(value: Any) -> Any:
        if hasattr(value, "tolist"):  # NumPy's numbers and arrays
            return value.tolist()
        raise ValueError(f"settings: JSON cannot hold {value!r}: give it as text, in quotes")

    return json.loads(json.dumps(dict(settings), default=listed))


def _paths(paths: Paths) -> tuple[Path, ...]:
    try:
        return tuple(map(Path, [paths] if isinstance(paths, str | Path) else paths))
    except TypeError:
        raise ValueError(f"inputs and folders must be lists of paths, not {paths!r}") from None
