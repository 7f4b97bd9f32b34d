"""What a run found. Reports, `fix` and GitHub work from this alone."""

from msgspec import Struct

from lintkit.model.edits import Edit
from lintkit.model.findings import Failure, Finding
from lintkit.selection.selection import Selection


class PlainCommand(Struct, frozen=True):
    """A formatter's own command, less the paths."""

    tool: str
    words: tuple[str, ...]
    program: str | None  # where the right version of `words[0]` is on this machine


class Fix(Struct, frozen=True):
    """The edits that leave no formatter with anything to say about one file."""

    edits: list[Edit]
    keeps_meaning: bool  # they were shown to leave the syntax tree as it is
    plain: PlainCommand | None = None  # if it gives the same bytes
    whole: bool = False  # no part was safe alone, so they take in old problems too


class Result(Struct):
    selection: Selection
    findings: list[Finding] = []
    failures: list[Failure] = []
    fixes: dict[str, Fix] = {}
    #: The text that was judged, for each file that has a finding.
    texts: dict[str, bytes] = {}
    #: How many files each tool judged.
    checked: dict[str, int] = {}
    versions: dict[str, str] = {}
    notes: list[str] = []
    #: The files that `fix` has just written.
    fixed: list[str] = []
    #: Nothing at all differs from the base.
    unchanged: bool = False

    def count(self, level: str) -> int:
        return sum(finding.level == level for finding in self.findings)

    @property
    def exit_status(self) -> int:
        return 2 if self.failures else 1 if self.count("error") else 0
