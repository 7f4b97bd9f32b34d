"""Finds the deleted file that a new one was, before it was moved and edited."""

import array
import collections
import functools
import itertools
import re
import zlib
from collections.abc import Collection

from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.errors import Refusal

_SIZE_LIMIT = 4 * 2**20
# Of each deleted file, this many phrases are counted, and the rarest of them stand for it.
_COUNTED = 1024
_RAREST = 64
_MOST_OWNERS = 20


class Renames:
    """Finds renames: those that git sees, and untracked or reformatted files that are alike."""

    def __init__(self, base: Snapshot, snapshot: Snapshot, deleted: Collection[str]) -> None:
        self._base = base
        self._snapshot = snapshot
        self._deleted = deleted

    def source(self, path: str) -> str | None:
        by_git = None if path in self._snapshot.untracked else self._found_by_git.get(path)
        return by_git if by_git in self._deleted else self._most_similar(path)

    @functools.cached_property
    def _found_by_git(self) -> dict[str, str]:
        if not isinstance(self._base, Commit) or not (
            diff := self._snapshot.diff_from(self._base.id)
        ):
            return {}
        options = "-M", "-l1000", "--diff-filter=R", "--name-status", "-z", "--ignore-submodules"
        fields = (self._base.repo.ask(diff[0], *options, *diff[1:], "--") or "").split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def _most_similar(self, path: str) -> str | None:
        """Picks the most similar file.

        As in git, a rename keeps at least half of the larger one.
        """
        phrases = _phrases(self._snapshot, path)
        votes: dict[str, float] = collections.defaultdict(float)
        for owners in filter(None, map(self._owners.get, phrases)):
            for owner in owners[:_MOST_OWNERS]:
                votes[owner] += 1 / len(owners)

        def likeness(owner: str) -> float:
            theirs = _phrases(self._base, owner)
            return len(phrases & theirs) / max(len(phrases), len(theirs))

        likely = sorted(votes, key=lambda owner: (-votes[owner], owner))[:3]
        best = max(likely, key=likeness, default=None)
        return best if best and likeness(best) >= 0.5 else None

    @functools.cached_property
    def _owners(self) -> dict[int, list[str]]:
        """Indexes deleted files by their rarest phrases, as many share a licence header."""
        samples = {
            path: array.array("L", sorted(_phrases(self._base, path))[:_COUNTED])
            for path in sorted(self._deleted)
        }
        counts = collections.Counter(itertools.chain.from_iterable(samples.values()))
        owners = collections.defaultdict(list)
        for path, sample in samples.items():
            for phrase in sorted(sample, key=counts.__getitem__)[:_RAREST]:
                owners[phrase].append(path)
        return owners


def _phrases(snapshot: Snapshot, path: str) -> set[int]:
    """Hashes of its pairs of words. Not of lines, or a fix could make a renamed file look new."""
    try:
        words = re.findall(rb"[\w\x80-\xff]+", snapshot.text(path, _SIZE_LIMIT) or b"")
    except Refusal:
        return set()
    return set(map(zlib.crc32, map(b" ".join, itertools.pairwise(words))))
