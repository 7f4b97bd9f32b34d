"""Shares the cores among a run's jobs. The work happens in the processes that threads wait for.

`concurrent.futures` would do, but it takes 6 ms to import and waits for its threads on Ctrl-C.
"""

import collections
import functools
import threading
from collections.abc import Callable, Sequence

type Progress = Callable[[int, int], None]
_TICK = 0.1


class _FairSemaphore:
    """Serves its threads in order, so that no list of jobs holds up another."""

    def __init__(self, count: int) -> None:
        self._lock = threading.Lock()
        self._free = count
        self._waiting: collections.deque[threading.Event] = collections.deque()

    def __enter__(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._waiting.append(turn := threading.Event())
        turn.wait()

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1


class Scheduler:
    """Runs no more jobs at once than there are cores. A job may start jobs of its own."""

    def __init__(self, cores: int, progress: Progress | None = None) -> None:
        """`progress(done, total)` is called on the thread that makes this, while it waits."""
        self.cores = cores
        self._free = _FairSemaphore(cores)
        self._progress = progress
        self._owner = threading.current_thread()
        self._done = self._total = 0
        self._has_failed = False
        self._thread = threading.local()
        #: The seconds that each tool's calls took, added up.
        self.seconds: dict[str, float] = collections.defaultdict(float)

    def spent(self, tool: str, seconds: float) -> None:
        """Adds the time of one call to its tool's."""
        self.seconds[tool] += seconds

    def each[T](self, items: Sequence[T], work: Callable[[T], None]) -> None:
        """Starts the items in order, each when a core is free, and waits for them all."""
        if self._has_a_core():
            for item in items:
                work(item)
            return
        waiting = collections.deque(items)
        self._total += len(items)

        def drain() -> None:
            self._thread.has_a_core = True
            while waiting and not self._has_failed:
                with self._free:
                    try:
                        item = waiting.popleft()
                    except IndexError:
                        return
                    work(item)
                self._done += 1

        self._together(*[drain] * min(self.cores, len(items)))
        if waiting:
            raise KeyboardInterrupt  # another thread has the cause

    def map[T, R](self, work: Callable[[T], R], items: Sequence[T], lead: float = 0) -> list[R]:
        """Works on all items at once. That takes no core, but for what it passes to `each`.

        Each item has `lead` seconds to itself. Quick ones would only get in each other's way.
        """
        if len(items) < 2 or self._has_a_core():
            return list(map(work, items))
        results: dict[int, R] = {}

        def keep(number: int) -> None:
            results[number] = work(items[number])

        jobs = (functools.partial(keep, number) for number in range(len(items)))
        self._together(*jobs, lead=lead)
        return [results[number] for number in range(len(items))]

    def _has_a_core(self) -> bool:
        return hasattr(self._thread, "has_a_core")

    def _together(self, *works: Callable[[], None], lead: float = 0) -> None:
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
                thread.join(lead)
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
