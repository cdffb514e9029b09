"""The source files behind a module, so that editing one remakes just what depends on it."""

import ast
from functools import cache
from pathlib import Path

from success_rates.workflow.layout import CODE, HOME, PAPER_PACKAGES

PACKAGES = (*PAPER_PACKAGES, "success_rates")
# It names every target, so following it would tie each of them to all the others.
CATALOGUE = "figures.targets"


def code_inputs(*modules: str) -> list[str]:
    """These modules, and every module of ours that they import."""
    found: set[Path] = set()
    waiting = list(modules)
    while waiting:
        path = _source(waiting.pop())
        if path and path not in found:
            found.add(path)
            waiting += _imports(path)
    return sorted(map(str, found))


def page_inputs(*modules: str) -> list[str]:
    """As `code_inputs`, with the templates and styles in and under those modules' folders."""
    code = code_inputs(*modules)
    folders = {Path(file).parent for file in code} - {CODE / "success_rates"}
    files = {file for folder in folders for file in folder.rglob("*")}
    return code + sorted(str(file) for file in files if file.suffix in (".html", ".css"))


@cache
def _source(module: str) -> Path | None:
    root = HOME if module.startswith(PAPER_PACKAGES) else CODE
    path = root.joinpath(*module.split(".")).with_suffix(".py")
    return path if module != CATALOGUE and path.is_file() else None


@cache
def _imports(path: Path) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [name for name in names if name.partition(".")[0] in PACKAGES]
