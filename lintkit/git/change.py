"""What differs between a snapshot and one base, worked out from their listings.

No `git diff` is involved, so no user setting or attribute can hide a file.
"""

import collections
import functools
from collections.abc import Iterable

from lintkit.errors import Refusal
from lintkit.git.snapshot import Snapshot

_RENAME_SIZE_LIMIT = 4 * 2**20
# A line that more deleted files share says nothing of which one a new file came from.
_MOST_OWNERS = 20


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
        others = (old.links.items() ^
                  new.links.items()) | (old.submodules.items() ^ new.submodules.items())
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
        return self._most_similar(path)

    @functools.cached_property
    def _deleted_by_id(self) -> dict[str, dict[str, str]]:
        by_id: dict[str, dict[str, str]] = collections.defaultdict(dict)
        for path in sorted(self.deleted):
            by_id[self.base.files[path]][path.rpartition("/")[2]] = path
        return by_id

    def _most_similar(self, path: str) -> str | None:
        """As in git, a rename keeps at least half of the larger file."""
        lines = _lines(self.snapshot, path)
        votes = collections.Counter(
            owner for line in lines for owner in self._deleted_by_line.get(hash(line), ())
        )
        for owner, _ in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0]))[:3]:
            theirs = _lines(self.base, owner)
            if 2 * _size(lines & theirs) >= max(_size(lines), _size(theirs)):
                return owner
        return None

    @functools.cached_property
    def _deleted_by_line(self) -> dict[int, list[str]]:
        owners: dict[int, list[str]] = collections.defaultdict(list)
        for path in self.deleted:
            for line in _lines(self.base, path):
                owners[hash(line)].append(path)
        return {line: paths for line, paths in owners.items() if len(paths) <= _MOST_OWNERS}


def _lines(snapshot: Snapshot, path: str) -> set[bytes]:
    try:
        text = snapshot.text(path, _RENAME_SIZE_LIMIT) or b""
    except Refusal:
        return set()
    # Without white space, or a fix could make a renamed file look new.
    return set(text.translate(None, b" \t\r").split())


def _size(lines: Iterable[bytes]) -> int:
    return sum(map(len, lines))
