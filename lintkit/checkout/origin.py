"""Reads the developer's folder, as far as a private checkout takes it over."""

import contextlib
import functools
import os
from collections.abc import Collection
from typing import Literal

from lintkit.checkout import environments
from lintkit.checkout.ignored import Ignored
from lintkit.git.filters import Filters, filter_names
from lintkit.git.private import GitState
from lintkit.git.repository import GitError
from lintkit.git.snapshot import Snapshot
lazy from lintkit.checkout.generated import made_from

#: Each side keeps a checkout of its own, so that no tool's cache goes back and forth.
Side = Literal["change", "base"]


class Origin:
    """Finds, once in a run, what the developer has besides the files that are judged."""

    def __init__(self, snapshot: Snapshot, changed: Collection[str] = ()) -> None:
        """`snapshot` is what is judged, and `changed` are its paths that differ from the base."""
        self.snapshot = snapshot
        self.repo = snapshot.repo
        self.git = GitState(self.repo)
        self._changed = changed

    @property
    def state(self) -> str:
        """Gives what a tool can learn from git here that no tree tells."""
        return self.git.state

    @functools.cached_property
    def ignored(self) -> Ignored:
        return Ignored(self.snapshot)

    @functools.cached_property
    def filters(self) -> Filters:
        return Filters(
            self.git, filter_names(self.snapshot, {*self.snapshot.files, *self._changed})
        )

    @functools.cached_property
    def environments(self) -> dict[str, str]:
        """Gives the full name of each environment, by its path in a checkout."""
        return environments.find(self.snapshot, self.ignored, os.environ)

    def modules(self, side: Side) -> dict[str, str]:
        """Gives a stamp for each generated module that this side gets.

        The base lacks those that a changed file may have generated. With the new `api_pb2.py`,
        what a changed `api.proto` breaks would be broken there too, and so count as old.
        """
        modules = self.ignored.modules
        left_out = self.made_from_change if side == "base" else ()
        return {path: stamp for path, stamp in modules.items() if path not in left_out}

    @functools.cached_property
    def made_from_change(self) -> set[str]:
        """Gives the generated modules that a changed file may have had a part in."""
        parts = {path: self.ignored.parts_of(path) for path in self.ignored.modules}
        return made_from(self.snapshot, parts, self._changed) if parts else set()

    @functools.cached_property
    def edited(self) -> list[str]:
        """Lists the files that the developer changed, the most recently saved last."""
        paths = self._changed
        if not paths:  # there is no base
            listed = self.repo.ask("diff-index", "--name-only", "-z", "HEAD", "--") or ""
            paths = {*listed.split("\0"), *self.snapshot.untracked}

        def saved(path: str) -> tuple[int, str]:
            try:
                return os.lstat(self.repo.on_disk(path)).st_mtime_ns, path
            except OSError:
                return 0, path

        return sorted(filter(self.snapshot.files.__contains__, paths), key=saved)

    @functools.cached_property
    def submodules(self) -> dict[str, str]:
        """Gives the commit that the developer has in each submodule that is checked out."""
        folders = {
            path: self.repo.on_disk(f"{path}/.git") for path in self.snapshot.listing.submodules
        }
        calls = {
            path: self.repo.start(f"--git-dir={folder}", "rev-parse", "HEAD")
            for path, folder in folders.items()
            if os.path.exists(folder)
        }
        commits = {}
        for path, call in calls.items():
            with contextlib.suppress(GitError):
                commits[path] = call.output().strip()
        return commits
