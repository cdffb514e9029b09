"""One run of a user's command, from its start to its record."""

import json
import re
import shlex
import signal
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE
from threading import TIMEOUT_MAX, Thread
from time import monotonic
from typing import Any

from success_rates.experiments import loaded
from success_rates.experiments.command import CommandLine
from success_rates.experiments.guard import GuardedProcess
from success_rates.experiments.own_function import RunError, checked_record
from success_rates.experiments.record import Record
from success_rates.experiments.settings import parse_value

LONGEST_LINE = 2**24  # characters; a longer one is searched in overlapping pieces
SHOWN_LINES, SHOWN_WIDTH = 10, 300  # of each stream, in an error
FLUSH_SECONDS = 10  # after the program's end, for a helper such as `tee` to pass its output on
_STREAMS = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE}


def run_command(
    line: CommandLine, options: Mapping[str, Any], folder: str, run: int, seed: int
) -> Record:
    words, timeout, pattern = line.words(run, seed), options["timeout"], options["success"]
    name, where = shlex.join(words), f"in run {run}, seed {seed}"
    before = {path: _changed(path) for path in line.files_of_run(folder, run, seed)}
    try:
        process = GuardedProcess(words, cwd=folder, encoding="utf-8", errors="replace", **_STREAMS)
    except OSError as error:
        raise RunError(f"{name} could not be started {where}: {error.strerror}") from None
    started, has_finished = monotonic(), False
    try:
        outputs = _Output(process.stdout, pattern), _Output(process.stderr, pattern)
        # Popen.wait with a time limit polls, which would round the seconds.
        (waiting := Thread(target=process.wait, daemon=True)).start()
        timed_out, seconds = not _ends(waiting, timeout), round(monotonic() - started, 6)
        has_finished = not timed_out and all(_ends(output, FLUSH_SECONDS) for output in outputs)
    finally:
        status = process.end(has_finished)

    def refusal(what: str, remedy: str) -> RunError:
        end = "".join(f"\n  {text}" for output in outputs for text in list(output.end)) or " (none)"
        return RunError(f"{name} {what} {where}{remedy}. The end of its output:{end}")

    outcome: Any
    if timed_out:
        outcome = {"success": False}
    elif status < 0:
        raise refusal(f"was stopped by signal {-status} ({signal.strsignal(-status)})", "")
    elif status not in options["exit_codes"]:
        raise refusal(f"ended with code {status}", ": if that is no crash, add it to exit_codes")
    elif not has_finished:
        raise refusal("left a process running", ": wait for it, or send its output to /dev/null")
    elif pattern is not None:
        match = outputs[0].match or outputs[1].match
        groups = match.groupdict() if match else {}
        outcome = {"success": bool(match)} | {k: parse_value(v or None) for k, v in groups.items()}
    elif not isinstance(outcome := _json(outputs[0].last), dict):
        raise refusal("printed no JSON object last", ": print one, or give a success pattern")
    if timeout:
        outcome |= {"seconds": timeout if timed_out else seconds, "timed_out": timed_out}
    # A file that the run has written or removed is no input of it.
    read = [loaded.file_name(Path(p), [folder]) for p in before if _changed(p) == before[p]]
    return replace(checked_record(outcome, name, where), loaded=loaded.states(read, [folder]))


class _Output(Thread):
    """Reads a stream to its end, and keeps only what a record or an error needs."""

    def __init__(self, stream: Any, pattern: str | None) -> None:
        super().__init__(daemon=True)
        self._stream, self._pattern = stream, None if pattern is None else re.compile(pattern)
        self.match: re.Match[str] | None = None  # the first
        self.last = ""  # of the lines that are not blank
        self.end: deque[str] = deque(maxlen=SHOWN_LINES)
        self.start()

    def run(self) -> None:
        overlap = ""
        with self._stream:
            while piece := self._stream.readline(LONGEST_LINE):
                text = overlap + piece.removesuffix("\n")
                is_cut = len(piece) == LONGEST_LINE and not piece.endswith("\n")
                if self._pattern and not self.match:
                    found = self._pattern.search(text, bool(overlap))  # ^ matches only at 0
                    if found and not (is_cut and found.end() == len(text)):
                        self.match = found
                overlap = text[-LONGEST_LINE // 16 :] if is_cut else ""
                if text and not text.isspace():
                    self.last = text
                    self.end.append(text[-SHOWN_WIDTH:])


def _ends(thread: Thread, seconds: float | None) -> bool:
    thread.join(seconds and min(seconds, TIMEOUT_MAX))
    return not thread.is_alive()


def _changed(path: str) -> int | None:
    return Path(path).stat().st_mtime_ns if Path(path).exists() else None


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None
