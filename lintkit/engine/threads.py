"""Runs jobs on several threads. The work itself happens in the processes that they wait for.

`concurrent.futures` would do, but it takes 6 ms to import and waits for its threads on Ctrl-C.
"""

import collections
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[int, int], None]
_TICK = 0.1


def for_each(
    items: Sequence[T], work: Callable[[T], None], threads: int, progress: Progress | None
) -> None:
    """Starts the items in order, and calls `progress(done, total)` on this thread meanwhile."""
    waiting = collections.deque(items)
    crashes: list[BaseException] = []

    def drain() -> None:
        while not crashes:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            try:
                work(item)
            except BaseException as error:
                crashes.append(error)

    workers = [threading.Thread(target=drain, daemon=True) for _ in range(min(threads, len(items)))]
    try:
        for worker in workers:
            worker.start()
        for worker in workers:
            while worker.is_alive():
                worker.join(_TICK)
                if progress:
                    busy = sum(one.is_alive() for one in workers)
                    progress(len(items) - len(waiting) - busy, len(items))
    finally:
        waiting.clear()
    if crashes:
        raise crashes[0]
