"""Gives the search for moved code the texts of a change."""

import contextlib
import posixpath
from collections.abc import Callable

from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.attribution.moves import Revision, find_moves
from lintkit.git.change import Change
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import File, Source
from lintkit.model.errors import Refusal

# Past these, reading the change again would take longer than judging it.
_MOST_FILES = 2000
_LARGEST_FILE = 4 * 2**20


def kind_of(path: str) -> str:
    """Gives a file's kind. Code moves only between files of one kind."""
    suffix = posixpath.splitext(path)[1].lower()
    return CPP_SUFFIXES[0] if suffix in CPP_SUFFIXES else suffix


def moves_in(
    change: Change, kind: str, earlier_path: Callable[[str], str | None]
) -> dict[str, list[Source]]:
    changed, deleted = (
        sorted(path for path in paths if kind_of(path) == kind)
        for paths in (change.changed, change.deleted)
    )
    if len(changed) + len(deleted) > _MOST_FILES:
        return {}
    revisions = [
        Revision(_file(change.base, earlier_path(path)), after)
        for path in changed
        if (after := _file(change.snapshot, path))
    ]
    return find_moves([*revisions, *(Revision(_file(change.base, path), None) for path in deleted)])


def _file(snapshot: Snapshot, path: str | None) -> File | None:
    with contextlib.suppress(Refusal):
        if path and (text := snapshot.text(path, _LARGEST_FILE)) is not None:
            return File(path, text)
    return None
