"""Notices what changes a verdict without an edit: a branch, a base, a setting, the user's trust.

It polls, because many editors cannot watch files for a server, and most leave out `.git`.
"""

import os
import threading
from collections.abc import Iterable

from lintkit.config.settings import TOOL_CONFIGS
from lintkit.git.repository import Repository


class Watch:
    def __init__(self, root: str) -> None:
        self._root = root
        self._repo: Repository | None = None
        self._refs: str | None = None
        self._stamps: dict[str, tuple[int, int] | None] = {}
        self._lock = threading.Lock()

    def start(self, repo: Repository) -> None:
        """Starts watching. Call it before a run reads anything, so that no change is missed."""
        if self._repo is None:
            git_files = repo.git("rev-parse", "--git-path", "config", "--git-path", "MERGE_HEAD")
            self.add([*TOOL_CONFIGS, *git_files.split("\n")])
            self._refs, self._repo = _refs(repo), repo

    def add(self, paths: Iterable[str]) -> None:
        with self._lock:
            for path in set(paths) - self._stamps.keys():
                self._stamps[path] = self._stamp(path)

    def has_changed(self) -> bool:
        """Tells whether anything that is watched has changed since this was last asked."""
        if self._repo is None or not os.path.isdir(self._root):
            return False
        refs = _refs(self._repo)
        with self._lock:
            before = self._refs, self._stamps
            self._refs, self._stamps = refs, {path: self._stamp(path) for path in self._stamps}
            return before != (self._refs, self._stamps)

    def _stamp(self, path: str) -> tuple[int, int] | None:
        try:
            status = os.stat(os.path.join(self._root, path))
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size


def _refs(repo: Repository) -> str | None:
    return repo.ask("rev-parse", "HEAD", "--branches", "--remotes", "--")
