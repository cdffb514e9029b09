"""Ctrl-C while compiled code is running."""

import signal


def stop_at_once_on_ctrl_c() -> None:
    """Python would wait for a kernel to return, which at extreme settings can take minutes.

    There is nothing to clean up, because files appear whole or not at all.
    """
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
