"""What a check can say. Every report, `fix` and GitHub read these types."""

from typing import Literal

from msgspec import Struct

Level = Literal["error", "warning"]
#: "redefinition of 'x' from line 3" is the same message when line 3 has moved.
LINE_NUMBER_IN_MESSAGE = r"(?<=\bline )\d+"


class Finding(Struct, frozen=True):
    """A problem on lines `line` to `end_line` of a file, counted from 1, both included.

    The line is 0 for a tool that failed and gave no place.
    """

    check: str
    path: str  # from the repository's root; empty when the finding is not about a file
    line: int
    end_line: int
    message: str
    level: Level = "error"
    replacement: bytes | None = None  # what those lines should be, with their line ends
    link: str | None = None
    remedy: tuple[str, ...] = ()  # a command that solves it, once given the path
    column: int | None = None
    code: str | None = None  # the tool's own name for this kind of problem


class Failure(Struct, frozen=True):
    """Something that a check could not judge."""

    check: str
    path: str | None
    message: str
    line: int | None = None


class Verdict(Struct, frozen=True):
    """One check's answer for one file."""

    findings: tuple[Finding, ...] = ()
    skipped: bool = False  # the file is not text
    plain: bool = False  # one plain run of the formatter gives the same bytes as these findings
    cacheable: bool = True
    whole: bool = False  # the findings are the formatter's whole output: no part was safe alone
