"""Works with paths from the root of a repository, with forward slashes."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
lazy import unicodedata

_MOST_NAMED = 5


def folders_above(folder: str) -> Iterator[str]:
    """Yields `folder` and each one above it, ending with the root, which is the empty path."""
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


def folded(path: str) -> str:
    """Gives one text for all the spellings that a disk which ignores case takes for one."""
    if path.isascii():
        return path.lower()
    return unicodedata.normalize("NFC", path).lower()


def within(paths: Iterable[str], named: Collection[str] | None) -> list[str]:
    """Picks the paths that are named, or are in a named folder, in order. None names them all."""
    if named is None:
        return sorted(paths)
    wanted = named if isinstance(named, Set) else set(named)
    return sorted(path for path in paths if not wanted.isdisjoint(folders_above(path)))


def some_of(paths: Sequence[str]) -> str:
    """Lists a few of the paths for a message, and counts the rest."""
    more = f" and {len(paths) - _MOST_NAMED} more" if paths[_MOST_NAMED:] else ""
    return ", ".join(paths[:_MOST_NAMED]) + more
