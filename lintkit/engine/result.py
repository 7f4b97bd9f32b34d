"""Holds what a run found. Reports, `fix` and GitHub work from this alone."""

from msgspec import Struct

from lintkit.model.edits import Edit, apply, split_lines
from lintkit.model.findings import Failure, Finding
from lintkit.selection.selection import Selection


class PlainCommand(Struct, frozen=True):
    """Holds a formatter's own command, less the paths."""

    tool: str
    words: tuple[str, ...]
    program: str | None  # where the right version of `words[0]` is on this machine


class Fix(Struct, frozen=True):
    """Holds one file's fix, which the guard has passed. Every way of fixing derives from it."""

    #: The text that was judged. None for a file that the fix creates.
    before: bytes | None
    #: They are in order, and leave no formatter with anything to say about your lines.
    edits: list[Edit]
    #: For each edit, the names of the tools that made it.
    authors: list[tuple[str, ...]]
    keeps_meaning: bool = False  # the edits were shown to leave the syntax tree as it is
    plain: PlainCommand | None = None  # if it gives the same bytes
    #: Some of the edits mend old problems, so a hook or an editor leaves the fix to a person.
    takes_in_old: bool = False
    whole: bool = False  # no part was safe alone, so the edits are the tools' whole output
    executable: bool = False  # of a file that the fix creates

    @property
    def after(self) -> bytes:
        """Gives the fixed text."""
        return apply(split_lines(self.before or b""), self.edits)


class Result(Struct):
    """Holds the findings and fixes of one run, and what it could not judge."""

    selection: Selection
    findings: list[Finding] = []
    failures: list[Failure] = []
    fixes: dict[str, Fix] = {}
    #: The text that was judged, for each file that has a finding.
    texts: dict[str, bytes] = {}
    #: How many files each tool judged.
    checked: dict[str, int] = {}
    versions: dict[str, str] = {}
    #: How long each tool's calls took, added up.
    seconds: dict[str, float] = {}
    #: The problems that were left out because a base had them too.
    old: list[Finding] = []
    notes: list[str] = []
    #: The files that `fix` has just written.
    fixed: list[str] = []
    #: The tools that did not run, because only the fixes were wanted. This is then no verdict.
    left_out: set[str] = set()
    #: Nothing at all differs from the base.
    unchanged: bool = False

    @property
    def problems(self) -> list[Finding]:
        """Lists the findings, with a linter's message and the edit that mends it as one."""
        said = {
            (one.check, one.path, one.code, one.level) for one in self.findings if not one.mends
        }
        return [
            one
            for one in self.findings
            if not one.mends or (one.check, one.path, one.code, one.level) not in said
        ]

    def count(self, level: str) -> int:
        return sum(problem.level == level for problem in self.problems)

    @property
    def exit_status(self) -> int:
        return 2 if self.failures else 1 if self.count("error") else 0
