"""Holds what a run owns: its variables, processes, scratch folders and installed tools."""

import contextlib
import functools
import os
import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Self
lazy import tempfile

lazy import platformdirs

from lintkit import system
from lintkit.model.errors import SetupError
from lintkit.processes.process import Processes
from lintkit.system import core_count


class Context:
    """Lasts for one command. An editor's server keeps it, and its warm tools, from run to run."""

    def __init__(self, environ: Mapping[str, str] = os.environ) -> None:
        self.environ = dict(environ)
        #: How many processes may work at once.
        self.cores = core_count()
        #: Caches, excerpts, warm starts, triggers and running all at once change only the time
        #: that a run takes. Turning them off shows whether that is so.
        self.takes_shortcuts = not self.environ.get("LINTKIT_NO_SHORTCUTS")
        #: What pre-commit would tell a hook about the push that is being judged.
        self.push_variables: dict[str, str] = {}
        self.processes = Processes(self.environ)
        self._lock = threading.Lock()
        self._locks: dict[Hashable, threading.Lock] = {}
        self._made: dict[Hashable, Any] = {}
        self._scratch: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @functools.cached_property
    def cache_folder(self) -> str:
        if chosen := self.environ.get("LINTKIT_CACHE_DIR"):
            return os.path.abspath(os.path.expanduser(chosen))
        return platformdirs.user_cache_dir("lintkit", appauthor=False)

    def scratch_folder(self) -> str:
        """Makes an empty folder outside the repository, which `close` removes."""
        with self._lock:
            if self._scratch is None:
                self._scratch = os.path.realpath(tempfile.mkdtemp(prefix="lintkit-"))
            return tempfile.mkdtemp(dir=self._scratch)

    def once[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Calls `make` once for `key` in all threads, and then repeats its answer or error."""
        with self._lock:
            lock = self._locks.setdefault(key, threading.Lock())
        with lock:
            if key not in self._made:
                try:
                    self._made[key] = make()
                except SetupError as error:
                    self._made[key] = error
            made: T = self._made[key]
        if isinstance(made, SetupError):
            raise made
        return made

    def close(self) -> None:
        self.processes.stop_all()
        with self._lock:
            if self._scratch:
                with contextlib.suppress(OSError):
                    system.remove(self._scratch)
