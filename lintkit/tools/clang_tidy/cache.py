"""Remembers what clang-tidy said of a source, for as long as all that it read stays the same.

As in ccache, there are two steps. A command leads to the lists of files that its last runs
read, and the present content of such a list leads to the diagnostics.
"""

import os
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from lintkit.cache import Cache, key_of
from lintkit.tools.clang_tidy.diagnostics import Diagnostic
from lintkit.tools.clang_tidy.overlay import IncludedNames, Overlay

#: Branches and bases give one source a few sets of includes.
_MOST_LISTS = 8


class Dependencies(msgspec.Struct, frozen=True):
    """Holds what one run of the compiler looked at."""

    #: The files that it read, and the places where it looked for settings.
    files: tuple[str, ...]
    #: It may have looked for any of these names in any of these folders. So a file that appears
    #: there can hide a header, or be one that was missing.
    folders: tuple[str, ...]
    names: tuple[str, ...]

    def findable(self, overlay: Overlay) -> list[str]:
        """Lists the files that have one of the names in one of the folders."""
        names = IncludedNames(self.names)
        return sorted(file for folder in self.folders for file in overlay.find(folder, names))


class Answer(NamedTuple):
    """Holds what clang-tidy said of a source, and the real names of the files that it read."""

    diagnostics: list[Diagnostic]
    files: Sequence[str] = ()


class SourceCache:
    """Keeps the answers for one source and command."""

    def __init__(self, cache: Cache, overlay: Overlay, command: Sequence[str]) -> None:
        """`command` is all that decides the answer, but for files."""
        self._cache = cache
        self._overlay = overlay
        self._start = key_of("clang-tidy", *command)

    def look_up(self) -> Answer | None:
        """Gives the answer of an earlier run that looked at the same files as a run would now."""
        for read in map(_unpack, self._lists()):
            key = self._key(read)
            self._cache.load([key], list[Diagnostic])
            if (found := self._cache.get(key, list[Diagnostic])) is not None:
                return Answer(found, list(map(self._overlay.real, read.files)))
        return None

    def remember(self, read: Dependencies, diagnostics: list[Diagnostic]) -> None:
        """Stores the diagnostics of a run that looked at `read`."""
        lists = list(dict.fromkeys([_pack(read), *self._lists()]))
        self._cache.put(self._start, lists[:_MOST_LISTS], lasts=True)
        self._cache.put(self._key(read), diagnostics, lasts=True)

    def _lists(self) -> list[bytes]:
        self._cache.load([self._start], list[bytes])
        return self._cache.get(self._start, list[bytes]) or []

    def _key(self, read: Dependencies) -> bytes:
        overlay = self._overlay
        contents = (f"{overlay.real(name)} {overlay.digest(name)}" for name in read.files)
        return key_of(self._start.hex(), *contents, *read.findable(overlay))


def _pack(dependencies: Dependencies) -> bytes:
    parts = ("\0".join(part) for part in msgspec.structs.astuple(dependencies))
    return zlib.compress(msgspec.msgpack.encode(list(map(os.fsencode, parts))))


def _unpack(packed: bytes) -> Dependencies:
    parts = map(os.fsdecode, msgspec.msgpack.decode(zlib.decompress(packed)))
    return Dependencies(*(tuple(filter(None, part.split("\0"))) for part in parts))
