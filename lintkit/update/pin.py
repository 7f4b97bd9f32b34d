"""Declares what `update` moves: a place in a config that holds a tool to one release."""

import abc
import codecs
from typing import NamedTuple

from lintkit.config.formats import decode
from lintkit.processes.context import Context

#: How many days old a release must be, unless the user says otherwise.
COOLDOWN = 7


class Bump(NamedTuple):
    """Names a newer release for a pin."""

    #: What goes into the config.
    value: str
    #: What people call it, which for a frozen revision is the tag.
    label: str
    note: str = ""


class Pin(abc.ABC):
    """Stands for the version of a package, or for the revision of a repository of hooks."""

    #: The config that it is in.
    path: str
    name: str
    #: What people call the release that it holds now.
    label: str
    #: The names that `--only` knows its tools by.
    tools: tuple[str, ...]

    @abc.abstractmethod
    def newer(self, context: Context, cooldown: int | None) -> Bump | None:
        """Looks for the newest release that is old enough. Raises `SetupError` if it cannot."""

    @abc.abstractmethod
    def _rewritten(self, text: str, bump: Bump) -> str:
        """Gives the config's text with the new release, and all else as it was."""

    def moved(self, content: bytes, bump: Bump) -> bytes:
        """Gives the config's bytes with the new release."""
        mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        return mark + self._rewritten(decode(content, self.path), bump).encode()
