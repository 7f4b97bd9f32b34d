"""The kinds of check. Rules are file checks and tree checks; tools have a contract of their own."""

import abc
from collections.abc import Sequence

from msgspec import Struct

from lintkit.model.findings import Finding, Verdict
from lintkit.model.patterns import Scope


class File(Struct, frozen=True):
    path: str
    text: bytes


class Source(File, frozen=True):
    """An earlier file that some lines were moved from."""

    #: For each of those lines, its index here.
    moved: dict[int, int]


class Check(abc.ABC):
    """A tool or a rule that applies to some of the files."""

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

    @abc.abstractmethod
    def cache_key(self, path: str) -> str:
        """Everything but the texts that decides a verdict, with the path if that matters."""


class FileCheck(Check):
    """Judges the text of one file at a time, on any thread."""

    @abc.abstractmethod
    def judge(self, file: File, earlier: Sequence[File]) -> Verdict:
        """The problems of `file` that none of its `earlier` versions had."""


class TreeCheck(abc.ABC):
    """Judges a selection as a whole: which files exist, or what is said about it."""

    name: str

    @abc.abstractmethod
    def judge(self) -> list[Finding]:
        """Its findings. Raises `Skipped` if there is nothing for it to judge."""


class Skipped(Exception):
    """A check does not apply to this run. The report says so, with this message."""
