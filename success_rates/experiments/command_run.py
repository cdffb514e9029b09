"""One run of a user's command, from its start to its record."""

import json
import os
import re
import shlex
import signal
import subprocess
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import TIMEOUT_MAX, Thread
from time import monotonic
from typing import IO, Any

from success_rates.experiments import loaded
from success_rates.experiments.command import CommandLine
from success_rates.experiments.guard import Guard
from success_rates.experiments.own_function import FIXED_HASHES, RunError, checked_record
from success_rates.experiments.record import Record
from success_rates.experiments.settings import parse_value

LONGEST_LINE = 2**24  # characters; a longer one is searched in overlapping pieces
SHOWN_LINES, SHOWN_WIDTH = 10, 300  # of each stream, in an error


def run_command(
    line: CommandLine, options: Mapping[str, Any], folder: str, run: int, seed: int
) -> Record:
    words, timeout = line.words(run, seed), options["timeout"]
    name, where = shlex.join(words), f"in run {run}, seed {seed}"
    before = {path: _changed(path) for path in line.files_of_run(folder, run, seed)}
    pattern = None if options["success"] is None else re.compile(options["success"])
    try:
        status, seconds, outputs = _execute(words, folder, pattern, timeout)
    except OSError as error:
        raise RunError(f"{name} could not be started {where}: {error.strerror}") from None

    def refusal(what: str, remedy: str) -> RunError:
        end = "".join(f"\n  {text}" for output in outputs for text in output.end) or " (none)"
        return RunError(f"{name} {what} {where}{remedy}. The end of its output:{end}")

    outcome: Any = {"success": False}
    if status is not None:
        if status < 0:
            raise refusal(f"was stopped by signal {-status} ({signal.strsignal(-status)})", "")
        if status not in options["exit_codes"]:
            raise refusal(
                f"ended with code {status}", ": if that is no crash, add it to exit_codes"
            )
        if pattern is None:
            if not isinstance(outcome := _json(outputs[0].last), dict):
                raise refusal(
                    "printed no JSON object last", ": print one, or give a success pattern"
                )
        elif (
            groups := next((o.groups for o in outputs if o.groups is not None), None)
        ) is not None:
            outcome = {"success": True} | groups
    if timeout:
        outcome |= {"seconds": timeout if status is None else seconds, "timed_out": status is None}
    # A file that the run has written or removed is no input of it.
    read = [loaded.file_name(Path(p), [folder]) for p in before if _changed(p) == before[p]]
    return replace(checked_record(outcome, name, where), loaded=loaded.states(read, [folder]))


class _Output(Thread):
    """Reads a stream to its end, and keeps only what a record or an error needs."""

    def __init__(self, stream: IO[str] | None, pattern: re.Pattern[str] | None) -> None:
        super().__init__(daemon=True)
        self._stream: Any = stream
        self._pattern = pattern
        self.groups: dict[str, Any] | None = None  # of the first match
        self.last = ""  # of the lines that are not blank
        self.end: deque[str] = deque(maxlen=SHOWN_LINES)
        self.start()

    def run(self) -> None:
        overlap = ""
        with self._stream:
            while piece := self._stream.readline(LONGEST_LINE):
                text = overlap + piece.removesuffix("\n")
                is_cut = len(piece) == LONGEST_LINE and not piece.endswith("\n")
                if self._pattern and self.groups is None:
                    found = self._pattern.search(text, bool(overlap))  # ^ matches only at 0
                    if found and not (is_cut and found.end() == len(text)):
                        self.groups = {
                            k: parse_value(v or None) for k, v in found.groupdict().items()
                        }
                overlap = text[-LONGEST_LINE // 16 :] if is_cut else ""
                if text and not text.isspace():
                    self.last = text
                    self.end.append(text[-SHOWN_WIDTH:])


def _execute(
    words: Sequence[str], folder: str, pattern: re.Pattern[str] | None, timeout: float | None
) -> tuple[int | None, float, list[_Output]]:
    """The exit status, which is None at the time limit, the seconds taken, and both outputs."""
    guard, started = Guard(), monotonic()

    def finishes(thread: Thread) -> bool:
        thread.join(timeout and min(started + timeout - monotonic(), TIMEOUT_MAX))
        return not thread.is_alive()

    try:
        process = subprocess.Popen(
            words,
            cwd=folder,
            env=os.environ | FIXED_HASHES,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        guard.watch(process.pid)
        outputs = [_Output(process.stdout, pattern), _Output(process.stderr, pattern)]
        # Popen.wait with a time limit polls, which would round the seconds.
        (waiting := Thread(target=process.wait, daemon=True)).start()
        is_in_time, seconds = finishes(waiting), monotonic() - started
    finally:
        guard.kill_group()  # also whatever it has left running
    waiting.join()
    started = monotonic()  # the rest of the output gets time of its own
    is_in_time = is_in_time and all(map(finishes, outputs))
    return process.returncode if is_in_time else None, round(seconds, 6), outputs


def _changed(path: str) -> int | None:
    return Path(path).stat().st_mtime_ns if Path(path).exists() else None


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None
