"""The two kinds of check. Tools and rules implement these; the run knows nothing else of them."""

import abc
from collections.abc import Sequence

from msgspec import Struct

from lintkit.model.findings import Finding, Verdict
from lintkit.model.patterns import Scope


class File(Struct, frozen=True):
    path: str
    text: bytes


class FileCheck(abc.ABC):
    """Judges the text of one file at a time, on any thread."""

    #: The largest file that it takes, in bytes. The largest real sources are about half of this.
    size_limit = 16 * 2**20

    def __init__(self, name: str, scope: Scope) -> None:
        self.name = name
        self.scope = scope

    def covers(self, path: str) -> bool:
        return path in self.scope

    def why_not(self, path: str) -> str | None:
        """Why `covers` is false, in words."""
        return self.scope.why_not(path)

    def cost(self, has_base: bool) -> int:
        """Roughly the microseconds that it takes for a kilobyte. The slowest jobs start first."""
        return 1

    @abc.abstractmethod
    def cache_key(self, path: str) -> str:
        """Everything but the texts that decides a verdict, with the path if that matters."""

    @abc.abstractmethod
    def judge(self, file: File, earlier: Sequence[File]) -> Verdict:
        """The problems of `file` that none of its `earlier` versions had."""


class Tool(FileCheck):
    """A check that another program makes, with the settings of one snapshot."""
    @abc.abstractmethod
    def setting_files(self) -> frozenset[str]:
        """Names of the files that it reads settings from, in any folder."""

    def cost(self, has_base: bool) -> int:
        return 1500

    @abc.abstractmethod
    def settings(self, path: str) -> object:
        """Its own version and style for `path`. Where a change alters this, all text is new."""

    @abc.abstractmethod
    def settings_origin(self, path: str) -> str:
        """Where the style for `path` comes from, in words."""

    @abc.abstractmethod
    def version(self) -> str:
        """The version that runs, installed first if need be."""

    @abc.abstractmethod
    def origin(self) -> str:
        """Where the program that runs comes from, in words."""


class TreeCheck(abc.ABC):
    """Judges a selection as a whole: which files exist, or what is said about it."""

    name: str

    @abc.abstractmethod
    def judge(self) -> list[Finding]:
        """Its findings. Raises `Skipped` if there is nothing for it to judge."""


class Skipped(Exception):
    """A check does not apply to this run. The report says so, with this message."""
