"""End a group of processes, even after this process has been killed outright."""

import subprocess
from contextlib import suppress

# Its input ends when this process closes it, or dies in any way.
_SCRIPT = 'read group; read _; kill -s KILL -- "-$group" 2> /dev/null'


class Guard:
    """A shell that waits to kill a process group. It leads a new group, for others to join."""

    def __init__(self) -> None:
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", _SCRIPT], stdin=subprocess.PIPE, bufsize=0, process_group=0
        )
        self.group = self._shell.pid

    def watch(self, group: int) -> None:
        assert self._shell.stdin
        self._shell.stdin.write(b"%d\n" % group)

    def kill_group(self) -> None:
        assert self._shell.stdin
        with suppress(OSError):
            self._shell.stdin.close()
        self._shell.wait()
