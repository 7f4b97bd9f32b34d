"""Keeps yapf worker processes ready, and replaces them before they grow."""

import functools
import marshal
import queue
import subprocess
import sys
import threading
import time
from typing import Any

from lintkit.execution import process
from lintkit.execution.context import Context
from lintkit.model.errors import LintkitError, Unfinished
from lintkit.tools.yapf import worker as program

# A worker never frees what it parsed: about 250 bytes for each byte of source.
_SOURCE_PER_WORKER = 300_000
_OVERHEAD = 50  # what even an empty file leaves behind, in bytes of source
# yapf formats this much in the time that another worker takes to start.
_SOURCE_WORTH_A_WORKER = 4000


class _Worker:
    def __init__(self, context: Context, folder: str, fork: bool) -> None:
        self._processes = context.processes
        scratch, folders = context.scratch_folder(), [folder, *_package_folders()]
        self.process: process.Process
        if fork:
            self.process = context.processes.fork(lambda: program.serve(scratch, folders))
        else:
            command = [sys.executable, "-I", "-S", program.__file__, scratch, *folders]
            self.process = context.processes.start(command, stderr=subprocess.DEVNULL)
        self.formatted = 0

    def wait_until_ready(self) -> None:
        """Waits until it has imported yapf, or has died: `ask` then says so."""
        assert self.process.stdout
        self.process.stdout.read(1)

    def ask(self, source: bytes, style: dict[str, str], timeout: float) -> Any:
        assert self.process.stdin and self.process.stdout
        self.formatted += len(source) + _OVERHEAD
        began = time.monotonic()
        try:
            marshal.dump((source, style, timeout), self.process.stdin)
            self.process.stdin.flush()
            return marshal.load(self.process.stdout)
        except (EOFError, OSError, ValueError):
            self._processes.stop(self.process)
        if time.monotonic() - began >= timeout:
            raise process.timed_out(timeout)
        raise Unfinished(
            f"yapf's process died (status {self.process.returncode}), perhaps for want of "
            "memory. Run lintkit again."
        )


class Pool:
    """A file goes to whichever worker is free first, so none waits for one that is starting."""
    def __init__(self, context: Context, folder: str) -> None:
        self._context = context
        self._folder = folder
        self._size = 0
        self._waiting: list[int] = []  # the sizes of the sources that are not answered yet
        self._free: queue.SimpleQueue[_Worker | Exception] = queue.SimpleQueue()
        self._lock = threading.Lock()

    def warm_up(self, fork: bool = False) -> None:
        """Starts the first worker. A fork is ready in half the time."""
        with self._lock:
            if not self._size:
                self._size = 1
                self._start(fork)

    def _start(self, fork: bool = False) -> None:
        try:
            worker = _Worker(self._context, self._folder, fork)
        except (LintkitError, OSError) as error:
            self._free.put(error)
        else:
            threading.Thread(target=self._add_when_ready, args=[worker], daemon=True).start()

    def _add_when_ready(self, worker: _Worker) -> None:
        worker.wait_until_ready()
        self._free.put(worker)

    def ask(self, source: bytes, style: dict[str, str], timeout: float) -> Any:
        self.warm_up()
        with self._lock:
            self._waiting.append(len(source))
            backlog = sum(self._waiting) / self._size
            if len(self._waiting) > self._size and backlog > _SOURCE_WORTH_A_WORKER:
                self._size += 1
                self._start()
        try:
            return self._ask_a_worker(source, style, timeout)
        finally:
            self._waiting.remove(len(source))

    def _ask_a_worker(self, source: bytes, style: dict[str, str], timeout: float) -> Any:
        worker = self._free.get()
        if isinstance(worker, Exception):
            self._free.put(worker)
            raise worker
        try:
            return worker.ask(source, style, timeout)
        finally:
            if worker.process.returncode is None and worker.formatted < _SOURCE_PER_WORKER:
                self._free.put(worker)
            else:
                self._start()
                self._context.processes.stop(worker.process)


def pool_for(context: Context, folder: str) -> Pool:
    """The workers for the yapf that is installed in `folder`."""
    return context.once(("yapf", folder), lambda: Pool(context, folder))


@functools.cache
def _package_folders() -> list[str]:
    """Where lintkit's own dependencies are, for those that yapf shares and for fissix."""
    return [folder for folder in sys.path if folder.endswith("-packages")]
