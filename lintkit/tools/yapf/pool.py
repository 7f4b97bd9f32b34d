"""Keeps yapf worker processes ready, and replaces them before they grow."""

import contextlib
import marshal
import queue
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor

from lintkit import system
from lintkit.model.errors import Unfinished
from lintkit.processes.context import Context
from lintkit.processes.process import Process, timed_out
from lintkit.tools.yapf import worker as program
lazy from lintkit.processes.warm import Server

# A worker never frees what it parsed: about 250 bytes for each byte of source.
_SOURCE_PER_WORKER = 300_000
_OVERHEAD = 50  # what even an empty file leaves behind, in bytes of source


class Pool:
    """Workers are forks of one process that has imported yapf, so another costs next to nothing."""

    def __init__(self, context: Context, folder: str) -> None:
        self._context = context
        self._folders = [folder, *_package_folders()]
        self._scratch = context.scratch_folder()
        self._command = [
            sys.executable,
            "-I",
            "-S",
            program.__file__,
            self._scratch,
            *self._folders,
        ]
        self._free: queue.SimpleQueue[tuple[Process, int]] = queue.SimpleQueue()
        self._busy: set[int] = set()
        self._server = None
        if system.HAS_FORK:
            self._server = Server(context, self._launch_server)

    def _launch_server(self, stdin: int) -> None:
        if system.can_fork():  # a copy of lintkit is ready in half the time
            self._context.processes.fork(lambda: program.main(self._scratch, self._folders), stdin)
        else:
            self._context.processes.start(self._command, stdin=stdin)

    def _start_worker(self) -> Process:
        if self._server:
            with contextlib.suppress(OSError):
                return self._server.fork(None)
        return self._context.processes.start(self._command)

    def idle_cores(self) -> int:
        """Counts the cores that yapf is not using."""
        return self._context.cores - len(self._busy)

    def ask_all(self, sources: Sequence[bytes], style: dict[str, str], timeout: float) -> list[Any]:
        """Formats them all at once, as far as there are cores."""
        threads = ThreadPoolExecutor(self._context.cores)
        try:
            return list(threads.map(lambda source: self.ask(source, style, timeout), sources))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def ask(self, source: bytes, style: dict[str, str], timeout: float) -> Any:
        """Gives a worker's answer for one source, once a core is free."""
        cores = self._context.cores  # not known when the pool is made
        with self._context.once(("yapf turns", cores), lambda: threading.Semaphore(cores)):
            self._busy.add(threading.get_ident())
            try:
                return self._ask(source, style, timeout)
            finally:
                self._busy.remove(threading.get_ident())

    def _ask(self, source: bytes, style: dict[str, str], timeout: float) -> Any:
        try:
            worker, formatted = self._free.get_nowait()
        except queue.Empty:
            worker, formatted = self._start_worker(), 0
        assert worker.stdin and worker.stdout
        began = time.monotonic()
        try:
            marshal.dump((source, style, timeout), worker.stdin)
            worker.stdin.flush()
            answer = marshal.load(worker.stdout)
        except EOFError, OSError, ValueError:
            self._context.processes.stop(worker)
            if time.monotonic() - began >= timeout:
                raise timed_out(timeout) from None
            raise Unfinished(
                f"yapf's process died (status {worker.returncode}), perhaps for want of memory. "
                "Run lintkit again."
            ) from None
        formatted += len(source) + _OVERHEAD
        if formatted < _SOURCE_PER_WORKER:
            self._free.put((worker, formatted))
        else:
            self._context.processes.stop(worker)
        return answer


def pool_for(context: Context, folder: str) -> Pool:
    """Gives the workers for the yapf that is installed in `folder`. yapf starts to load at once."""
    return context.once(("yapf", folder), lambda: Pool(context, folder))


def _package_folders() -> list[str]:
    """Lists the folders of lintkit's dependencies, for those that yapf shares and for fissix."""
    return [folder for folder in sys.path if folder.endswith("-packages")]
