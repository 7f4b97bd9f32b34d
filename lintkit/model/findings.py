"""Declares what a check can say. Every report, `fix` and GitHub read these types."""

from typing import Literal

from msgspec import Struct

Level = Literal["error", "warning"]
#: "redefinition of 'x' from line 3" is the same message when line 3 has moved.
LINE_NUMBER_IN_MESSAGE = r"(?<=\bline )\d+"


class Message(Struct, frozen=True, omit_defaults=True):
    """Holds something that a tool said. It becomes a finding unless the base had it too."""

    text: str
    path: str = ""  # from the repository's root; empty if it is about no file there
    line: int = 0  # 0 is the file as a whole
    end_line: int = 0
    column: int | None = None
    code: str | None = None  # the tool's own name for this kind of problem
    level: Level = "error"
    link: str | None = None
    #: The number in it that says how bad the problem is, such as a function's complexity.
    measure: int | None = None
    #: A problem is one whose form lintkit knows. A line is any other line of a failing call, and
    #: is old if the base printed it too. A failure has nothing to tell it by, and is never old.
    kind: Literal["problem", "line", "failure"] = "problem"


class Finding(Struct, frozen=True):
    """Describes a problem on lines `line` to `end_line` of a file, counted from 1, both included.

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
    mends: bool = False  # it is a linter's fix for a message that is a finding too


class Failure(Struct, frozen=True):
    """Describes something that a check could not judge."""

    check: str
    path: str | None
    message: str
    line: int | None = None
