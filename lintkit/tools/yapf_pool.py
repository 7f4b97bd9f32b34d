"""Keeps yapf worker processes ready, and replaces them before they grow."""

import functools
import marshal
import os
import subprocess
import sys
import threading
import time
from typing import Any

from lintkit.errors import Unfinished
from lintkit.folders import scratch_folder
from lintkit.tools import process

# A worker never frees what it parsed: about 400 bytes for each byte of source.
_SOURCE_PER_WORKER = 200_000


class _Worker:
    def __init__(self, folder: str) -> None:
        script = os.path.join(os.path.dirname(__file__), "yapf_worker.py")
        # -I and -S: nothing in the checkout can shadow a module, and start-up is shorter.
        command = [sys.executable, "-I", "-S", script, scratch_folder(), folder]
        self.process = process.start([*command, *_package_folders()], stderr=subprocess.DEVNULL)
        self.formatted = 0

    def ask(self, source: bytes, style: dict[str, str], timeout: float) -> Any:
        assert self.process.stdin and self.process.stdout
        self.formatted += len(source)
        began = time.monotonic()
        try:
            marshal.dump((source, style, timeout), self.process.stdin)
            self.process.stdin.flush()
            return marshal.load(self.process.stdout)
        except (EOFError, OSError, ValueError):
            process.stop(self.process)
        if time.monotonic() - began >= timeout:
            raise process.timed_out(timeout)
        raise Unfinished(
            f"yapf's process died (status {self.process.returncode}), perhaps for want of "
            "memory. Run lintkit again."
        )


class Pool:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def warm_up(self, count: int) -> None:
        with self._lock:
            while len(self._idle) < count:
                self._idle.insert(0, _Worker(self._folder))

    def ask(self, source: bytes, style: dict[str, str], timeout: float) -> Any:
        with self._lock:
            worker = self._idle.pop() if self._idle else None
        if worker and worker.formatted and worker.formatted + len(source) > _SOURCE_PER_WORKER:
            process.stop(worker.process)
            worker = None
        worker = worker or _Worker(self._folder)
        answer = worker.ask(source, style, timeout)
        with self._lock:
            self._idle.append(worker)
        return answer


_pools: dict[str, Pool] = {}


def pool_for(folder: str) -> Pool:
    """The workers for the yapf that is installed in `folder`."""
    return _pools.setdefault(folder, Pool(folder))


@functools.cache
def _package_folders() -> list[str]:
    """Where lintkit's own dependencies are, for those that yapf shares and for fissix."""
    return [folder for folder in sys.path if folder.endswith("-packages")]
