"""Clones the repositories of hooks into pre-commit's store, side by side."""

import contextlib
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from pre_commit.store import Store

from lintkit.tools.hooks.store_lock import store_lock

#: A URL, a revision and the additional dependencies. pre-commit keeps a clone for each.
type Source = tuple[str, str, tuple[str, ...]]
_AT_ONCE = 8  # sshd starts to refuse connections at ten


class ParallelStore(Store):
    """Makes pre-commit's store safe for several threads."""

    def __init__(self) -> None:
        super().__init__()
        self._clones: dict[Source, Future[str]] = {}

    def exclusive_lock(self) -> contextlib.AbstractContextManager[None]:  # type: ignore[override]
        return store_lock(self.directory)

    def clone_all(self, sources: Iterable[Source]) -> None:
        """Clones those that the store lacks. A failure is kept for `clone` to raise."""
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for source in sources:
                if source not in self._clones:
                    self._clones[source] = pool.submit(super().clone, *source)

    def clone(self, repo: str, ref: str, deps: Sequence[str] = ()) -> str:
        source = repo, ref, tuple(deps)
        self.clone_all([source])
        return self._clones[source].result()
