"""Declares the files that checks read, and the checks that judge a selection as a whole."""

import abc

from msgspec import Struct

from lintkit.model.findings import Finding


class File(Struct, frozen=True):
    path: str
    text: bytes


class Source(File, frozen=True):
    """Holds an earlier file that some lines were moved from."""

    #: For each of those lines, its index here.
    moved: dict[int, int]


class TreeCheck(abc.ABC):
    """Judges a selection as a whole: which files exist, or what is said about it."""

    name: str

    @abc.abstractmethod
    def judge(self) -> list[Finding]:
        """Returns its findings. Raises `Skipped` if there is nothing for it to judge."""


class Skipped(Exception):
    """A check does not apply to this run. The report says so, with this message."""
