"""A process that makes runs for another, which is the `Workers` of workers.py.

It reads pickles from standard input: the engine, the import path and the user code's versions,
then experiments with run numbers. It answers on standard output: `READY` once it has loaded an
experiment, then each run as `Finished`, or else an exception.
"""

import faulthandler
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Mapping
from time import monotonic, process_time
from typing import IO, Any, NamedTuple

from success_rates.experiments.own_function import RunError
from success_rates.experiments.record import Record
from success_rates.experiments.versions import meanings
from success_rates.interrupts import stop_at_once_on_ctrl_c

READY = "ready"


class Finished(NamedTuple):
    row: dict[str, Any]  # the run's number and record, by column
    cpu_seconds: float
    seconds: float
    ended: float  # by `monotonic`, whose clock all processes share
    loaded: Mapping[str, str] = {}  # see loaded.py


def timed(runner: Callable[[int], Record], run: int) -> Finished:
    cpu_started, started = _cpu_seconds(), monotonic()
    record = runner(run)
    row, ended = {"run": run, **record.by_column()}, monotonic()
    return Finished(row, _cpu_seconds() - cpu_started, ended - started, ended, record.loaded)


def _cpu_seconds() -> float:
    times = os.times()
    return process_time() + times.children_user + times.children_system


def serve() -> None:
    stop_at_once_on_ctrl_c()
    faulthandler.enable()
    requests, answers = _private_streams()

    def send(answer: object) -> None:
        try:
            answers.write(pickle.dumps(answer))
            answers.flush()
        except OSError:  # nobody is listening any more
            os._exit(1)

    try:
        engine, sys.path[:], known = pickle.load(requests)
        meanings.update(known)
        while requests.peek(1):
            experiment, runs = pickle.load(requests)
            if experiment is not None:  # or else it is that of the last request
                runner = experiment.runner(engine)
                send(READY)
            for run in runs:
                send(timed(runner, run))
    except Exception as error:
        send(_portable(error))


def _private_streams() -> tuple[Any, IO[bytes]]:
    """Take standard input and output away from the user's code. What it prints goes to stderr."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":  # a forked child that kept the pipe would hide this process's end
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, answers.fileno()))
    return requests, answers


def _portable(error: Exception) -> Exception:
    """The error as a class that the other process knows. A RunError has its traceback as a note."""
    for kind in (MemoryError, OSError, ValueError):
        if isinstance(error, kind) and not isinstance(error, RunError):
            return kind(str(error))
    expected = isinstance(error, RunError)
    portable = RunError(str(error) if expected else repr(error))
    if cause := error.__cause__ if expected else error:
        portable.add_note("".join(traceback.format_exception(cause)).rstrip())
    return portable
