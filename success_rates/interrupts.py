"""Ctrl-C, and the signals with which schedulers and terminals end a job."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from time import monotonic

ENDINGS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def stop_at_once_on_ctrl_c() -> None:
    """Python would wait for a kernel to return, which at extreme settings can take minutes."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def ending_by_signal() -> Iterator[None]:
    """A signal that would kill the process at once first lets the block clean up."""
    with _deferring([n for n in ENDINGS if signal.getsignal(n) is signal.SIG_DFL], unwind=True):
        yield


def postponing_signals() -> AbstractContextManager[dict[int, float]]:
    """The signals so far, each with its `monotonic` time. They take effect after the block."""
    return _deferring([n for n in ENDINGS if signal.getsignal(n) not in (signal.SIG_IGN, None)])


@contextmanager
def _deferring(numbers: Sequence[int], unwind: bool = False) -> Iterator[dict[int, float]]:
    """After the block, the signals go to the handlers that were there before."""
    received: dict[int, float] = {}

    def receive(number: int, _frame: object) -> None:
        is_first = not received  # a closing terminal sends two
        received.setdefault(number, monotonic())
        if unwind and is_first:
            raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()  # only that gets signals
    before = {number: signal.signal(number, receive) for number in numbers if is_main}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)
