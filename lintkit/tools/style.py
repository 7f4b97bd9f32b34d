"""What the style resolvers of all tools share."""

import functools
import hashlib
import posixpath
from collections.abc import Iterator

from msgspec import Struct


class Style(Struct, frozen=True, dict=True):
    """A tool's settings for one folder, as read from a snapshot."""

    #: The file that they come from, or None for the config's `style` and for the default.
    path: str | None
    #: (name, value) pairs that the tool is run with: options, or files and their content.
    items: tuple[tuple[str, str], ...]
    #: Equal for two styles that differ only in comments, layout or other tools' sections.
    meaning: object

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(ascii(self.items).encode()).hexdigest()


def folders_above(folder: str) -> Iterator[str]:
    """`folder` and each one above it, ending with the root, which is the empty path."""
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""
