"""A user's command line: the words of each run, and the files that they name."""

import json
import math
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

PREFIX = "command: "  # of an experiment's problem, before the line as it was typed
_FIELD = re.compile(r"\{(\{[\w.-]+\})\}|\{([^\W\d][\w.-]*)\}")  # {{as it is}} or {filled}
_OF_A_SHELL = re.compile(r"\|\|?|&&?|;|<|[12&]?>.*")
_AROUND_A_PATH = re.compile(r"""[\s=:,;@<>|'"]+""")  # as in --in=a.txt, -cp a.jar:b.jar or sh -c
_OF_A_RUN = {"seed", "run"}
_READ_BY_SUMMARY = {"population", "generations", "evaluations"}
_TAKEN = {"run", "success", "timed_out", "best_by_generation"}


def checked_options(success: Any, exit_codes: Any, timeout: Any) -> dict[str, Any]:
    """How a run is judged, as JSON can hold it."""
    codes = list(exit_codes) if isinstance(exit_codes, list | tuple | set | range) else [exit_codes]
    if not codes or not all(type(code) is int and 0 <= code < 256 for code in codes):
        raise ValueError(f"exit_codes must be whole numbers from 0 to 255, not {exit_codes!r}")
    is_number = isinstance(timeout, int | float) and not isinstance(timeout, bool)
    if timeout is not None and not (is_number and 0 < timeout < math.inf):
        raise ValueError(f"timeout must be a number of seconds above 0, not {timeout!r}")
    if success is not None:
        try:
            pattern = re.compile(success)
        except (re.error, TypeError) as error:
            raise ValueError(f"success is no regular expression: {error}") from None
        success = pattern.pattern
        if pattern.flags & re.DOTALL or re.search(r"\n|(?<![\\^])\\n", success):
            raise ValueError("success is looked for in one line at a time, and cannot span two")
        if taken := pattern.groupindex.keys() & (_TAKEN | ({"seconds"} if timeout else set())):
            raise ValueError(f"success cannot have a group named {min(taken)}: rename it")
    return {"success": success, "exit_codes": codes, "timeout": timeout and float(timeout)}


class CommandLine:
    def __init__(self, line: str, settings: Mapping[str, Any]) -> None:
        try:
            self._words = shlex.split(line)
        except ValueError as error:
            raise ValueError(f"the command cannot be split into words: {error}") from None
        self._line, self._settings = line, settings

    def check(self, repeatable: bool) -> None:
        fields = {found[2] for word in self._words for found in _FIELD.finditer(word) if found[2]}
        if os.name != "posix":
            raise ValueError("commands need Linux or macOS")
        if not self._words:
            raise ValueError("the command is empty")
        for word in shlex.split(self._line, posix=False):  # which keeps the quotes
            if _OF_A_SHELL.fullmatch(word):
                raise ValueError(f"no shell sees the command's {word}: use a script, or sh -c '…'")
        if taken := _OF_A_RUN & self._settings.keys():
            raise ValueError(f"{{{min(taken)}}} is filled in for each run: rename that setting")
        if unknown := fields - _OF_A_RUN - self._settings.keys():
            raise ValueError(
                f"the command's {{{min(unknown)}}} is neither seed, run nor a setting: add the "
                "setting, or double the braces to keep them"
            )
        if unused := self._settings.keys() - fields - _READ_BY_SUMMARY:
            raise ValueError(f"the command has no {{{min(unused)}}}, so that setting does nothing")
        if repeatable and not fields & _OF_A_RUN:
            raise ValueError(
                "the command has neither {seed} nor {run}, so its runs would be all alike: add "
                "one, or say repeatable: false if the program seeds itself"
            )

    def words(self, run: int | str = "{run}", seed: int | str = "{seed}") -> list[str]:
        values = {**self._settings, "run": run, "seed": seed}

        def filled(found: re.Match[str]) -> str:
            value = found[1] or values[found[2]]
            return value if isinstance(value, str) else json.dumps(value)

        return [_FIELD.sub(filled, word) for word in self._words]

    def folder_among(self, folders: Sequence[str]) -> str:
        """Where to run it: the first of the folders that hold the most of what it names."""
        parts = list(_parts(self.words(0)))
        return max(
            folders, key=lambda at: sum(os.access(Path(at, part), os.F_OK) for part in parts)
        )

    def files(self, folder: str) -> tuple[str, ...]:
        """The programs and other files that every run names."""
        words = self.words()
        if not shutil.which(Path(folder, words[0]) if "/" in words[0] else words[0]):
            hint = "check its name, and the PATH"
            if _files_among(folder, words[:1]):
                hint = "chmod +x it" if "/" in words[0] else f"write ./{words[0]}"
            elif "=" in words[0]:
                hint = "to set a variable, start the command with env"
            raise ValueError(f"there is no program {words[0]!r} to run in {folder}: {hint}")
        parts = list(_parts(words))
        programs = [shutil.which(part) for part in parts if "/" not in part]  # as after `nice`
        return _files_among(folder, [*filter(None, programs), *parts])

    def files_of_run(self, folder: str, run: int, seed: int) -> tuple[str, ...]:
        """The further files that one run names, through its number or seed."""
        common = set(_parts(self.words()))
        return _files_among(folder, [p for p in _parts(self.words(run, seed)) if p not in common])


def _parts(words: Sequence[str]) -> Iterator[str]:
    for word in words:
        yield from dict.fromkeys(
            filter(None, [word, word.partition("=")[2], *_AROUND_A_PATH.split(word)])
        )


def _files_among(folder: str, names: Sequence[str]) -> tuple[str, ...]:
    paths = (os.path.normpath(Path(folder, name)) for name in names)
    # /dev/stdout is whatever file this process happens to write to.
    files = (path for path in paths if not path.startswith(("/dev/std", "/dev/fd/", "/proc/")))
    return tuple(dict.fromkeys(filter(os.path.isfile, files)))
