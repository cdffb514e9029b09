"""The source files behind a module, so that editing one remakes just what depends on it."""

from functools import cache
from pathlib import Path

from success_rates.experiments.user_code import imported_files
from success_rates.workflow.layout import CODE, HOME, PAPER_PACKAGES

PACKAGES = (*PAPER_PACKAGES, "success_rates")
# It names every target, so following it would tie each of them to all the others.
CATALOGUE = "figures.targets"


def code_inputs(*modules: str) -> list[str]:
    """These modules, and every module of ours that they import."""
    return sorted(map(str, imported_files(modules, _source).values()))


def page_inputs(*modules: str) -> list[str]:
    """As `code_inputs`, with the templates and styles in and under those modules' folders."""
    code = code_inputs(*modules)
    folders = {Path(file).parent for file in code} - {CODE / "success_rates"}
    files = {file for folder in folders for file in folder.rglob("*")}
    return code + sorted(str(file) for file in files if file.suffix in (".html", ".css"))


@cache
def _source(module: str) -> Path | None:
    package = module.partition(".")[0]
    if package not in PACKAGES or module == CATALOGUE:
        return None
    path = (HOME if package in PAPER_PACKAGES else CODE).joinpath(*module.split("."))
    return next(filter(Path.is_file, (path / "__init__.py", path.with_suffix(".py"))), None)
