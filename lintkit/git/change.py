"""Works out from their listings what differs between a snapshot and one base.

`git diff` only helps to find renames, so no user setting or attribute can hide a file.
"""

import collections
import contextlib
import functools
from collections.abc import Callable
from posixpath import basename

from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import Refusal
lazy from lintkit.git.renames import Renames


class Change:
    def __init__(self, base: Snapshot, snapshot: Snapshot) -> None:
        self.base = base
        self.snapshot = snapshot
        before, after = base.files, snapshot.files
        #: Regular files that are new or have other content.
        self.changed = {
            path
            for path, blob in after.items()
            if before.get(path) != blob and not self._is_changed_back(path)
        }
        self.deleted = before.keys() - after.keys()
        old, new = base.listing, snapshot.listing
        others = (old.links.items() ^ new.links.items()) | (
            old.submodules.items() ^ new.submodules.items()
        )
        #: Every path that differs in any way.
        self.touched = self.changed | self.deleted | (old.executables ^ new.executables)
        self.touched.update(path for path, _ in others)

    def _is_changed_back(self, path: str) -> bool:
        try:
            return path in self.base.files and self.snapshot.blob_id(path) == self.base.files[path]
        except Refusal:
            return False  # the check that reads it will report that

    def earlier_path(self, path: str) -> str | None:
        """Gives the file's path in the base: its own, or the one that it was renamed from."""
        if path in self.base.files:
            return path
        return self._renamed.get(path) if self.deleted else None

    @functools.cached_property
    def _renamed(self) -> dict[str, str]:
        """Pairs new files with deleted ones. A deleted file is the history of one file at most."""
        by_id: dict[str, list[str]] = collections.defaultdict(list)
        for path in sorted(self.deleted):
            by_id[self.base.files[path]].append(path)
        ids = {}
        for path in sorted(self.changed.difference(self.base.files)):
            with contextlib.suppress(Refusal):  # the check that reads it will report that
                ids[path] = self.snapshot.blob_id(path)
        named = {(blob, basename(old)): old for blob in by_id for old in reversed(by_id[blob])}
        heirs: dict[str, str] = {}
        # Of a file's copies, the one that kept its name comes first, and an edited one last.
        finders: list[Callable[[str], str | None]] = [
            lambda path: named.get((ids[path], basename(path))),
            lambda path: next((old for old in by_id.get(ids[path], ()) if old not in heirs), None),
            lambda path: self._renames.source(path) if len(heirs) < len(self.deleted) else None,
        ]
        for find in finders:
            for path in list(ids):
                if (old := find(path)) and heirs.setdefault(old, path) == path:
                    del ids[path]
        return {path: old for old, path in heirs.items()}

    @functools.cached_property
    def _renames(self) -> Renames:
        return Renames(self.base, self.snapshot, self.deleted)
