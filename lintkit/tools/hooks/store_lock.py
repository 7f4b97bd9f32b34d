"""Holds the lock on pre-commit's store for all the threads of this process at once.

pre-commit takes the lock for each clone and install, so they wait for each other. Here the first
thread takes it and the last one gives it back, which still keeps other processes out.
"""

import collections
import contextlib
import os
import threading
from collections.abc import Iterator

from pre_commit import file_lock

_GUARD = threading.Lock()
_HOLDERS = collections.Counter[str]()
_LOCKS: dict[str, contextlib.ExitStack] = collections.defaultdict(contextlib.ExitStack)


@contextlib.contextmanager
def store_lock(store: str) -> Iterator[None]:
    """Waits until no other process changes the store in the folder `store`."""
    with _GUARD:
        if not _HOLDERS[store] and os.access(store, os.W_OK):  # nobody changes a read-only store
            _LOCKS[store].enter_context(file_lock.lock(os.path.join(store, ".lock"), lambda: None))
        _HOLDERS[store] += 1
    try:
        yield
    finally:
        with _GUARD:
            _HOLDERS[store] -= 1
            if not _HOLDERS[store]:
                _LOCKS[store].close()
