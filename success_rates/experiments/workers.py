"""Make runs in other processes: to use several cores, and to keep a user's function apart.

`multiprocessing` would run the caller's script again in each process, and can neither fix their
hash seed nor tell which run a process died in.
"""

import logging
import math
import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any

from success_rates.experiments.experiment import Experiment
from success_rates.experiments.own_function import RunError
from success_rates.experiments.record import Record
from success_rates.experiments.worker import Message

log = logging.getLogger("success_rates")

# The order of a set of strings follows their hashes, which Python otherwise varies by process.
FIXED_HASHES = {"PYTHONHASHSEED": "0"}
REQUEST_SECONDS = 0.2  # the work handed out at a time
EXIT_SECONDS = 10  # for a user's code to flush its files and end its threads
_CODE = str(Path(__file__).resolve().parents[2])
_START = """import sys
sys.path.insert(0, sys.argv.pop())
import gp_problems, success_rates
del sys.path[0]
from success_rates.experiments.worker import serve
serve()"""


class Workers:
    """Up to `cores` processes, started as they are needed. Call `close` when done."""

    def __init__(self, experiment: Experiment, engine: str, cores: int) -> None:
        self.cpu_seconds = 0.0  # of all the runs so far
        self._experiment, self._engine, self._cores = experiment, engine, cores
        self._workers: list[_Worker] = []
        self._inbox: SimpleQueue[tuple[_Worker, Message, Any]] = SimpleQueue()
        self._warned: set[str] = set()

    def records(self, runs: Sequence[int]) -> Iterator[Record]:
        """The records of `runs`, in order."""
        while len(self._workers) < min(self._cores, len(runs)):
            self._workers.append(_Worker(self._experiment, self._engine, self._inbox))
        finished: dict[int, Record] = {}
        handed_out = 0
        for place in range(len(runs)):
            while place not in finished:
                for worker in self._workers:
                    if worker.is_ready and not worker.waiting and handed_out < len(runs):
                        share = math.ceil((len(runs) - handed_out) / (2 * self._cores))
                        places = range(handed_out, handed_out + min(share, worker.pace))
                        worker.request({place: runs[place] for place in places})
                        handed_out = places.stop
                finished |= self._receive()
            yield finished.pop(place)

    def close(self) -> None:
        """End the processes. The next runs get new ones."""
        workers, self._workers, self._inbox = self._workers, [], SimpleQueue()
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            worker.wait()

    def _receive(self) -> dict[int, Record]:
        worker, message, content = self._inbox.get()
        match message:
            case Message.READY:
                worker.is_ready = True
            case Message.RECORD:
                record, seconds = content
                self.cpu_seconds += seconds
                return {worker.finish_one(): record}
            case Message.WARNING if content not in self._warned:
                self._warned.add(content)
                log.warning(content)
            case Message.ERROR:
                raise content
            case Message.ENDED:
                raise RunError(self._how_it_ended(worker))
        return {}

    def _how_it_ended(self, worker: "_Worker") -> str:
        status = worker.wait()
        how = f"ended its process with status {status}"
        if status < 0:
            how = f"was stopped by signal {-status} ({signal.strsignal(-status)})"
        where = "between runs" if worker.is_ready else "while it was being loaded"
        if worker.waiting:
            run = worker.waiting[0][1]
            where = f"in run {run}, seed {self._experiment.run_seed(run)}"
        hint = ": it may have run out of memory" if status == -9 else ""
        return f"{self._experiment.problem} {how} {where}{hint}"


class _Worker:
    """One process, and the runs that it has yet to answer for."""

    def __init__(self, experiment: Experiment, engine: str, inbox: SimpleQueue) -> None:
        self.is_ready = False
        self.waiting: deque[tuple[int, int]] = deque()  # each run's place in the order, and number
        self.pace = 1  # how many runs it makes in REQUEST_SECONDS
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, _CODE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | FIXED_HASHES,
        )
        Thread(target=self._listen, args=(inbox,), daemon=True).start()
        self._send((experiment, engine, [str(Path(folder).absolute()) for folder in sys.path]))

    def request(self, runs: dict[int, int]) -> None:
        self.waiting.extend(runs.items())
        self._requested, self._requested_at = len(runs), monotonic()
        self._send(list(runs.values()))

    def finish_one(self) -> int:
        """The place of the run that it has just answered for."""
        place, _ = self.waiting.popleft()
        if not self.waiting:
            seconds = max(monotonic() - self._requested_at, 1e-3)
            self.pace = math.ceil(self._requested * min(REQUEST_SECONDS / seconds, 4))
        return place

    def dismiss(self) -> None:
        """An idle process ends by itself once its input is closed."""
        if self.waiting or not self.is_ready:
            self._process.kill()
        with suppress(OSError):
            self._process.stdin.close()

    def wait(self) -> int:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)
        self._process.kill()
        return self._process.wait()

    def _send(self, request: object) -> None:
        with suppress(OSError):  # it has ended, as `_listen` will report
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()

    def _listen(self, inbox: SimpleQueue) -> None:
        try:
            with self._process.stdout as answers, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    inbox.put((self, *pickle.load(answers)))
        finally:
            inbox.put((self, Message.ENDED, None))
