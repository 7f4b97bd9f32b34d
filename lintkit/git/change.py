"""What differs between a snapshot and one base, worked out from their listings.

No `git diff` is involved, so no user setting or attribute can hide a file.
"""

import collections
import functools
import itertools
import re
import zlib

from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import Refusal

_RENAME_SIZE_LIMIT = 4 * 2**20
# A phrase that more deleted files share says nothing of which one a new file came from.
_MOST_OWNERS = 20
_SAMPLE_SIZE = 64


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
        phrases = _phrases(self.snapshot, path)
        votes = collections.Counter(
            owner for phrase in _sample(phrases)
            for owner in self._deleted_by_phrase.get(phrase, ())
        )
        for owner, _ in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0]))[:3]:
            theirs = _phrases(self.base, owner)
            if 2 * len(phrases & theirs) >= max(len(phrases), len(theirs)):
                return owner
        return None

    @functools.cached_property
    def _deleted_by_phrase(self) -> dict[int, list[str]]:
        owners: dict[int, list[str]] = collections.defaultdict(list)
        for path in self.deleted:
            for phrase in _sample(_phrases(self.base, path)):
                owners[phrase].append(path)
        return {phrase: paths for phrase, paths in owners.items() if len(paths) <= _MOST_OWNERS}


def _phrases(snapshot: Snapshot, path: str) -> set[int]:
    """Hashes of its pairs of words. Not of lines, or a fix could make a renamed file look new."""
    try:
        words = re.findall(rb"[\w\x80-\xff]+", snapshot.text(path, _RENAME_SIZE_LIMIT) or b"")
    except Refusal:
        return set()
    return set(map(zlib.crc32, map(b" ".join, itertools.pairwise(words))))


def _sample(phrases: set[int]) -> list[int]:
    """Two files that share half of their phrases all but surely share one of these."""
    return sorted(phrases)[:_SAMPLE_SIZE]
