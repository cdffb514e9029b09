"""Make runs, in other processes if that is needed to use several cores or keep user code apart.

No library's pool keeps our promises. `multiprocessing` would run the caller's script again in each
process, and cannot fix their hash seed. loky (3.7) can, but it does not notice a worker's death
while a process that the run has forked lives on. Nor can either hand over part of a batch, so to
name the run that crashed and keep those before it takes a task for each, at 0.7 ms apiece.
"""

import math
import pickle
import signal
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import PIPE, TimeoutExpired
from threading import Thread
from time import monotonic
from typing import Any, Self

from gp_problems.catalogue import ENGINES
from success_rates.experiments.experiment import Experiment
from success_rates.experiments.guard import GuardedProcess
from success_rates.experiments.own_function import RunError
from success_rates.experiments.versions import meanings
from success_rates.experiments.worker import READY, Finished, timed

MOST_CORES = 1024
PROCESSES_PER_CORE = 2  # the most, with idle ones that keep another module loaded
QUIET_SECONDS = 0.5  # the longest that `make` keeps its caller waiting
REQUEST_SECONDS = 0.2  # the work handed out at a time
EXIT_SECONDS = 10  # for a user's code to flush its files and end its threads
_CODE = str(Path(__file__).resolve().parents[2])
_START = """import sys
sys.path.insert(0, sys.argv.pop())
import gp_problems, success_rates
del sys.path[0]
from success_rates.experiments.worker import serve
serve()"""

Task = tuple[Experiment, Sequence[int]]  # with the numbers of the runs to make


class Workers:
    """Makes the runs of any experiments, up to `cores` at a time. Use it in a `with` block.

    User code always runs in other processes, where it cannot change this one's folder or end it,
    and where the hash seed is fixed. With `apart`, all runs do.
    """

    def __init__(self, engine: str = "compiled", cores: int = 1, *, apart: bool = False) -> None:
        if engine not in ENGINES:
            raise ValueError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
        if not 1 <= cores <= MOST_CORES:
            raise ValueError(f"the cores must number from 1 to {MOST_CORES:,}, not {cores}")
        self.engine, self._cores, self._apart = engine, cores, apart or cores > 1
        self._workers: list[_Worker] = []
        self._inbox: SimpleQueue[tuple[_Worker, Any]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def make(self, tasks: Sequence[Task]) -> Iterator[tuple[int, Finished] | None]:
        """Each run as it finishes, with the place of its task, and None while none does."""
        if self._apart or any(experiment.user_code for experiment, _ in tasks):
            yield from self._share_out(tasks)
            return
        for place, (experiment, runs) in enumerate(tasks):
            runner = experiment.runner(self.engine)
            yield from ((place, timed(runner, run)) for run in runs)

    def close(self) -> None:
        """End the processes. The next runs get new ones."""
        workers, self._workers, self._inbox = self._workers, [], SimpleQueue()
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            worker.wait()

    def _share_out(self, tasks: Sequence[Task]) -> Iterator[tuple[int, Finished] | None]:
        unsent = deque((place, runs) for place, (_, runs) in enumerate(tasks) if runs)
        left, busy = sum(len(runs) for _, runs in unsent), 0
        while unsent or busy:
            while unsent and busy < self._cores:
                place, runs = unsent.popleft()
                experiment, share = tasks[place][0], math.ceil(left / (2 * self._cores))
                taken = self._idle_worker(experiment).request(place, experiment, runs[:share])
                left, busy = left - taken, busy + 1
                if taken < len(runs):
                    unsent.appendleft((place, runs[taken:]))
            try:
                worker, answer = self._inbox.get(timeout=QUIET_SECONDS)
            except Empty:
                yield None
                continue
            if isinstance(answer, Finished):
                worker.finish_one()
                busy -= not worker.waiting
                yield worker.place, answer
            elif isinstance(answer, Exception):
                raise answer
            elif answer == READY:
                worker.is_ready = True
            elif worker in self._workers:  # its output has ended, though it was not dismissed
                raise RunError(worker.how_it_ended())

    def _idle_worker(self, experiment: Experiment) -> "_Worker":
        """A process serves one set of modules, since importing one may change what another does."""
        idle = [worker for worker in self._workers if not worker.waiting]
        for worker in idle:
            if _modules(worker.experiment) == _modules(experiment):
                return worker
        if len(self._workers) >= PROCESSES_PER_CORE * self._cores:
            self._workers.remove(idle[-1])
            idle[-1].dismiss()
            idle[-1].wait()
        self._workers.append(_Worker(experiment, self.engine, self._inbox))
        return self._workers[-1]


def _modules(experiment: Experiment) -> tuple[object, ...]:
    modules = experiment.modules
    return modules, modules and tuple(experiment.folders), bool(experiment.pickles)


class _Worker:
    """One process, and the runs that it has yet to answer for."""

    def __init__(self, experiment: Experiment, engine: str, inbox: SimpleQueue) -> None:
        self.experiment, self.place = experiment, 0  # of its latest request
        self.is_ready = False  # whether it has loaded that experiment
        self.waiting: deque[int] = deque()
        self._pace = 1  # how many runs it makes in REQUEST_SECONDS
        command = [sys.executable, "-P", "-c", _START, _CODE]
        self._process: Any = GuardedProcess(command, stdin=PIPE, stdout=PIPE)
        Thread(target=self._listen, args=(inbox,), daemon=True).start()
        self._send((engine, [str(Path(folder).absolute()) for folder in sys.path], meanings))

    def request(self, place: int, experiment: Experiment, runs: Sequence[int]) -> int:
        """Hand it the first of `runs`, as many as suit its pace, and return how many those are."""
        if experiment is not self.experiment:
            self.experiment, self.is_ready, self._pace = experiment, False, 1
        self.place, self.waiting = place, deque(runs[: self._pace])
        self._requested, self._requested_at = len(self.waiting), monotonic()
        self._send((None if self.is_ready else experiment, self.waiting))
        return self._requested

    def finish_one(self) -> None:
        self.waiting.popleft()
        if not self.waiting:
            seconds = max(monotonic() - self._requested_at, 1e-3)
            self._pace = math.ceil(self._requested * min(REQUEST_SECONDS / seconds, 4))

    def how_it_ended(self) -> str:
        experiment, status = self.experiment, self.wait()
        how = f"ended its process with status {status}"
        if status < 0:
            how = f"was stopped by signal {-status} ({signal.strsignal(-status)})"
        where = "between runs" if self.is_ready else "while it was being loaded"
        if self.is_ready and self.waiting:
            where = f"in run {self.waiting[0]}, seed {experiment.run_seed(self.waiting[0])}"
        hint = ": it may have run out of memory" if status == -9 else ""
        return f"{experiment.user_code or experiment.problem} {how} {where}{hint}"

    def dismiss(self) -> None:
        """An idle process ends by itself once its input is closed."""
        if self.waiting:
            self._process.kill()
        with suppress(OSError):
            self._process.stdin.close()

    def wait(self) -> int:
        with suppress(TimeoutExpired):
            self._process.wait(EXIT_SECONDS)
        return self._process.end()

    def _send(self, request: object) -> None:
        with suppress(OSError):  # it has ended, as `_listen` will report
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()

    def _listen(self, inbox: SimpleQueue) -> None:
        try:
            with self._process.stdout as answers, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    inbox.put((self, pickle.load(answers)))
        finally:
            inbox.put((self, None))
