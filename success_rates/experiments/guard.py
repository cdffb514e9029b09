"""A process that ends with all that it has started, even if its parent is killed outright."""

import os
from collections.abc import Sequence
from subprocess import PIPE, Popen
from typing import Any

# The second `read` returns when the parent says so, or dies in any way. Wrappers such as `timeout`
# make a group of their own, which only the slower search of the session finds.
_GUARD = """exec 2> /dev/null
read leader || exit
read has_finished || others=$(pgrep -s "$leader")
kill -s KILL -- "-$leader" $others"""


class GuardedProcess(Popen):
    """It leads a new session, which a waiting shell ends. Its hash seed is fixed."""

    def __init__(self, words: Sequence[str], **options: Any) -> None:
        self._guard: Any = None
        if os.name == "posix":
            self._guard = Popen(["/bin/sh", "-c", _GUARD], stdin=PIPE, start_new_session=True)
        # Python otherwise varies the hashes of strings by process, and so the order of a set.
        environment = os.environ | {"PYTHONHASHSEED": "0"}
        try:
            super().__init__(words, env=environment, start_new_session=True, **options)
        except BaseException:
            self._release_guard()
            raise
        if self._guard:
            os.write(self._guard.stdin.fileno(), b"%d\n" % self.pid)

    def end(self, has_finished: bool = False) -> int:
        """Kill whatever is left of it, and return its exit status."""
        self._release_guard(b"yes\n" if has_finished else b"")
        self.kill()
        return self.wait()

    def _release_guard(self, last_words: bytes = b"") -> None:
        guard, self._guard = self._guard, None
        if guard:
            guard.communicate(last_words)
