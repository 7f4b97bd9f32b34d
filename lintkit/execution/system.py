"""What differs between Linux, macOS and Windows."""

import contextlib
import os
import signal
import sys
import threading


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_fork() -> bool:
    """Elsewhere, or beside other threads, a copy of a process may not be able to run."""
    return sys.platform == "linux" and threading.active_count() == 1


def kill_with_children(pid: int) -> None:
    """`pid` leads a session of its own."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)
