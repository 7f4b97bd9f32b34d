"""What differs between Linux, macOS and Windows."""

import contextlib
import os
import signal
import sys
import threading
from typing import IO

#: Elsewhere, a copy of a process may not be able to run.
HAS_FORK = sys.platform == "linux"


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_fork() -> bool:
    """Whether this process can be copied now. Another thread could hold a lock."""
    return HAS_FORK and threading.active_count() == 1


def kill_with_children(pid: int) -> None:
    """`pid` leads a session of its own."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def try_lock(file: IO[bytes]) -> bool:
    """Locks a file until it is closed, unless another process has. filelock is slow to import."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def longest_command() -> int:
    """How many bytes of file names one command can take, with room for its variables."""
    if sys.platform == "win32":
        return 24_000
    return min(os.sysconf("SC_ARG_MAX"), 2**21) // 2
