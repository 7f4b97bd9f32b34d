"""A formatter's settings, as read from a snapshot."""

import functools
import hashlib

from msgspec import Struct


class Style(Struct, frozen=True, dict=True):
    """What holds for the files of one folder."""

    #: The file that they come from, or None for the config's `style` and for the default.
    path: str | None
    #: (name, value) pairs that the tool is run with: options, or files and their content.
    items: tuple[tuple[str, str], ...]
    #: Equal for two styles that differ only in comments, layout or other tools' sections.
    meaning: object

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(ascii(self.items).encode()).hexdigest()
