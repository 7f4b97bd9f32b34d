"""What differs between a snapshot and one base, worked out from their listings.

`git diff` only helps to find renames, so no user setting or attribute can hide a file.
"""

import collections
import functools
from typing import TYPE_CHECKING

from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import Refusal

if TYPE_CHECKING:
    from lintkit.git.renames import Renames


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
        """The file's path in the base: its own, or the one that it was renamed from."""
        if path in self.base.files:
            return path
        if not self.deleted:
            return None
        if same := self._deleted_by_id.get(self.snapshot.blob_id(path)):
            return same.get(path.rpartition("/")[2]) or next(iter(same.values()))
        return self._renames.source(path)

    @functools.cached_property
    def _deleted_by_id(self) -> dict[str, dict[str, str]]:
        by_id: dict[str, dict[str, str]] = collections.defaultdict(dict)
        for path in sorted(self.deleted):
            by_id[self.base.files[path]][path.rpartition("/")[2]] = path
        return by_id

    @functools.cached_property
    def _renames(self) -> "Renames":
        from lintkit.git.renames import Renames

        return Renames(self.base, self.snapshot, self.deleted)
