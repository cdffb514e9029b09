"""Import a user's functions, and call one that is a whole algorithm."""

import copy
import importlib
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from success_rates.experiments import loaded
from success_rates.experiments.outcome import record_of
from success_rates.experiments.pickled import Pickled
from success_rates.experiments.record import Record
from success_rates.experiments.user_code import is_users, searching, source_files
from success_rates.experiments.versions import SOURCE, Code, input_files

_imported_by_users: set[str] = set()  # the modules that user code has added to this process


class RunError(ValueError):
    """A run gave no outcome. That is not the same as a failure."""


@contextmanager
def raising_the_users_error() -> Iterator[None]:
    """Let the exception behind a RunError through, so that a debugger stops where it arose."""
    try:
        yield
    except RunError as error:
        if not isinstance(original := error.__cause__, Exception):
            raise
    else:
        return
    # The command then shows its traceback, even if it is of a class that stands for bad input.
    vars(original)["raised_by_user"] = True
    raise original


class ImportedCode:
    """An experiment's modules, imported into this process. Get one from `imported`."""

    def __init__(self, code: Code, version: str) -> None:
        code.check(version)
        with searching(code.folders):
            sources = source_files(code.modules)
            self._path, self._folder = sys.path.copy(), Path.cwd()
        _forget_earlier_imports(sources)
        self._folders, self._examined = code.folders, set[str]()
        files = (sources | input_files(code.inputs)).values()
        self._covered = {path.resolve() for path in files} if version.startswith(SOURCE) else None
        self.loaded: dict[str, str] = {}
        with self.surroundings():
            for module in code.modules:
                try:
                    importlib.import_module(module)
                except (Exception, SystemExit) as error:
                    raise RunError(f"module {module!r} could not be imported: {error!r}") from error
            # Importing may have changed both, and the functions count on that.
            self._path, self._folder = sys.path, Path.cwd()

    def function(self, name: str, pickled: Pickled | None) -> Callable:
        module, _, attribute = name.partition(":")
        with self.surroundings():
            if pickled:
                return pickle.loads(pickled.content)
            function = getattr(importlib.import_module(module), attribute, None)
        if not callable(function):
            raise ValueError(f"module {module!r} has no function {attribute!r}")
        return function

    @contextmanager
    def surroundings(self) -> Iterator[None]:
        """The code's own import path and folder, which no run can change for the next."""
        if len(sys.modules) != len(self._examined):
            self._examined = set(sys.modules)
        outer_path, sys.path = sys.path, self._path
        try:
            with chdir(self._folder):
                yield
                if len(sys.modules) != len(self._examined) or not self.loaded:
                    self._note_imports()
        finally:
            sys.path = outer_path

    def _note_imports(self) -> None:
        """Reading the source shows no package's version, and no import by a computed name."""
        _imported_by_users.update(sys.modules.keys() - self._examined)
        names = loaded.names_of(_imported_by_users, self._folders, self._covered)
        self.loaded = self.loaded | loaded.states(names - self.loaded.keys(), self._folders)


# Imported once for all the cells that a worker serves.
imported = lru_cache(maxsize=1)(ImportedCode)


class OwnFunction:
    """A user's algorithm with its settings: from a run's number and seed to its record."""

    def __init__(
        self, code: ImportedCode, name: str, pickled: Pickled | None, settings: Mapping[str, Any]
    ) -> None:
        self._code, self._name, self._settings = code, name, settings
        self._function = code.function(name, pickled)
        self._takes_run = _takes_run(self._function)

    def __call__(self, run: int, seed: int) -> Record:
        where = f"in run {run}, seed {seed}"
        arguments = seed, copy.deepcopy(self._settings), run
        with self._code.surroundings():
            try:
                outcome = self._function(*arguments[: 3 if self._takes_run else 2])
            except (Exception, SystemExit) as error:
                raise RunError(f"{self._name} stopped {where}: {error!r}") from error
        return replace(checked_record(outcome, self._name, where), loaded=self._code.loaded)


def checked_record(outcome: Any, name: str, where: str) -> Record:
    try:
        return record_of(outcome)
    except ValueError as error:
        raise RunError(f"{name} gave a wrong outcome {where}: {error}") from None


def _takes_run(function: Any) -> bool:
    """A third parameter with a default is the function's own option, unless it is called `run`."""
    try:
        third = list(inspect.signature(function).parameters.values())[2]
    except (IndexError, ValueError):  # a compiled function may have no signature
        return False
    is_positional = third.kind <= third.POSITIONAL_OR_KEYWORD
    return is_positional and (third.default is third.empty or third.name == "run")


def _forget_earlier_imports(sources: Mapping[str, Path]) -> None:
    """Make the next import run the user's files as they are now."""
    earlier = {name: loaded.file_of(name) for name in _imported_by_users}
    users = {n: path for n, path in {**earlier, **sources}.items() if path and is_users(n, path)}
    packages = {name.partition(".")[0] for name in users} - {"__main__", "__mp_main__"}
    for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
        del sys.modules[name]
    # Python's cache misses an edit that keeps the file's size and falls in the same second.
    for source in users.values():
        bytecode = Path(cache_from_source(str(source)))
        with suppress(OSError):
            if bytecode.stat().st_mtime_ns <= source.stat().st_mtime_ns:
                bytecode.unlink()
