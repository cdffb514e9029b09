"""Find the source files behind a module, without running any of them."""

import ast
import importlib
import sys
import sysconfig
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path

OUR_PACKAGES = ("success_rates", "gp_problems")
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
_FALSE_ON_IMPORT = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")


@contextmanager
def searching(folders: Iterable[str | Path]) -> Iterator[None]:
    """Let imports find modules in `folders` first."""
    before = sys.path.copy()
    sys.path[:0] = [str(Path(folder).absolute()) for folder in folders]
    try:
        yield
    finally:
        sys.path[:] = before


def source_files(modules: Collection[str]) -> dict[str, Path]:
    """By name: the modules' files, and those of the user's project that they lead to by imports."""
    importlib.invalidate_caches()
    for module in modules:
        if (spec := _find(module)) is None or not spec.has_location:
            hint = ": leave out the .py" if module.endswith(".py") else ""
            places = "in the working folder, beside the config file or installed"
            raise ValueError(f"no module {module!r} {places}{hint}")
    packages = {module.partition(".")[0] for module in modules}

    def locate(name: str) -> Path | None:
        spec = _find(name)
        if spec is None or not spec.has_location:
            return None
        path = Path(str(spec.origin))
        return path if name.partition(".")[0] in packages or is_users(name, path) else None

    return imported_files(modules, locate)


def imported_files(
    modules: Collection[str], locate: Callable[[str], Path | None]
) -> dict[str, Path]:
    """By name: the files of `modules`, and those with code that they lead to by imports.

    `locate` gives a module's file, or None for one that is not to be followed.
    """
    files, seen, waiting = {}, set(), list(modules)
    while waiting:
        name = waiting.pop()
        if not name or name in seen:
            continue
        seen.add(name)
        parent = name.rpartition(".")[0]
        waiting.append(parent)  # importing a module runs its package's __init__.py
        if path := locate(name):
            source = path.read_bytes()
            if statements(source) != [] or name in modules:
                files[name] = path
            waiting += _imports_of(source, name if path.stem == "__init__" else parent)
    return files


def is_users(module: str, path: Path) -> bool:
    """Whether a module is part of the user's project, and not of Python or an installed package."""
    is_ours = module.partition(".")[0] in OUR_PACKAGES
    return not (is_ours or _is_installed(path) or is_standard(path))


def is_standard(path: Path) -> bool:
    return path.resolve().is_relative_to(_STANDARD_LIBRARY) and not _is_installed(path)


def _is_installed(path: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & set(path.resolve().parts))


def _find(module: str) -> ModuleSpec | None:
    """What a new process would import.

    `importlib.util.find_spec` would run parent packages, and answer with the modules that this
    process has loaded, such as the workflow's own `figures`.
    """
    first, *rest = module.split(".")
    spec = next(filter(None, (finder.find_spec(first, None) for finder in sys.meta_path)), None)
    for part in rest:
        if spec is None or spec.submodule_search_locations is None:
            return None
        spec = PathFinder.find_spec(part, list(spec.submodule_search_locations))
    return spec


@lru_cache(maxsize=512)
def statements(source: bytes) -> list[ast.stmt] | None:
    """A file's code without its docstring. None if it is compiled, or importing it will fail."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    return tree.body[ast.get_docstring(tree) is not None :]


@lru_cache(maxsize=512)
def _imports_of(source: bytes, package: str) -> tuple[str, ...]:
    return tuple(_imported(statements(source) or [], package))


def _imported(nodes: Iterable[ast.AST], package: str) -> Iterator[str]:
    """Every name that may be a module which this code imports, inside functions too."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            try:
                origin = resolve_name("." * node.level + (node.module or ""), package)
            except ImportError:  # a relative import that has a fallback, or will fail
                continue
            yield from (f"{origin}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.If) and ast.unparse(node.test) in _FALSE_ON_IMPORT:
            yield from _imported(node.orelse, package)
        elif not isinstance(node, ast.expr):
            yield from _imported(ast.iter_child_nodes(node), package)
