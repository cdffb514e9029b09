"""Ctrl-C, and the signals with which schedulers and terminals end a job."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

ENDINGS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def stop_at_once_on_ctrl_c() -> None:
    """Python would wait for a kernel to return, which at extreme settings can take minutes."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def ending_by_signal() -> Iterator[None]:
    """A signal that would kill the process at once first lets the block clean up."""
    received: list[int] = []

    def unwind(number: int) -> None:
        if not received:  # a closing terminal sends two
            received.append(number)
            raise SystemExit(128 + number)

    with _handling((n for n in ENDINGS if signal.getsignal(n) is signal.SIG_DFL), unwind, received):
        yield


@contextmanager
def postponing_signals() -> Iterator[list[int]]:
    """The signals that have come so far. They take effect once the block has ended."""
    received: list[int] = []
    heeded = (n for n in ENDINGS if signal.getsignal(n) not in (signal.SIG_IGN, None))
    with _handling(heeded, received.append, received):
        yield received


@contextmanager
def _handling(
    numbers: Iterable[int], handle: Callable[[int], None], received: list[int]
) -> Iterator[None]:
    """Afterwards, the signals in `received` go to the handlers that were there before."""
    if threading.current_thread() is not threading.main_thread():  # only that gets signals
        numbers = ()
    before = {n: signal.signal(n, lambda number, _frame: handle(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)
