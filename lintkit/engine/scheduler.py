"""Shares the cores among a run's jobs. The work happens in the processes that threads wait for.

`concurrent.futures` would do, but it takes 6 ms to import and waits for its threads on Ctrl-C.
"""

import collections
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[int, int], None]
_TICK = 0.1


class Scheduler:
    def __init__(self, cores: int, progress: Progress | None = None) -> None:
        """`progress(done, total)` is called on the thread that makes this, while it waits."""
        self.cores = cores
        self._free = threading.Semaphore(cores)
        self._progress = progress
        self._owner = threading.current_thread()
        self._done = self._total = 0
        self._has_failed = False

    def each(self, items: Sequence[T], work: Callable[[T], None]) -> None:
        """Starts the items in order, each when a core is free, and waits for them all."""
        waiting = collections.deque(items)
        self._total += len(items)

        def drain() -> None:
            while waiting and not self._has_failed:
                with self._free:
                    try:
                        item = waiting.popleft()
                    except IndexError:
                        return
                    work(item)
                self._done += 1

        self.together(*[drain] * min(self.cores, len(items)))
        if waiting:
            raise KeyboardInterrupt  # another thread has the cause

    def together(self, *works: Callable[[], None]) -> None:
        """Runs them at once. They take no core, but for what they pass to `each`."""
        crashes: list[BaseException] = []

        def attempt(work: Callable[[], None]) -> None:
            try:
                work()
            except BaseException as error:
                crashes.append(error)
                self._has_failed = True

        threads = [threading.Thread(target=attempt, args=[work], daemon=True) for work in works]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                while thread.is_alive():
                    thread.join(_TICK)
                    if self._progress and threading.current_thread() is self._owner:
                        self._progress(self._done, self._total)
        except BaseException:
            self._has_failed = True
            raise
        if crashes:
            raise crashes[0]
