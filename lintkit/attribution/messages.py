"""Which messages of a linter or a rule count as yours."""

import collections
import re
from collections.abc import Callable, Sequence

from lintkit.attribution.align import line_map
from lintkit.check import File
from lintkit.edits import split_lines
from lintkit.findings import Finding


def own_findings(find: Callable[[File], list[Finding]], file: File,
                 earlier: Sequence[File]) -> tuple[Finding, ...]:
    """What `find` says of `file`, less what it said of the same, unchanged lines in a base."""
    findings = find(file)
    for base in earlier:
        if findings:
            mapped = line_map(split_lines(file.text), split_lines(base.text))
            findings = _not_in(find(base), findings, mapped)
    return tuple(findings)


def _not_in(old: list[Finding], findings: list[Finding], mapped: dict[int, int]) -> list[Finding]:
    def in_base(line: int) -> int | None:
        return mapped[line - 1] + 1 if line - 1 in mapped else None

    # Counted, so that a second message of a kind on a line is new.
    had = collections.Counter(_mark(finding, lambda line: line) for finding in old)
    new = []
    for finding in findings:
        mark = _mark(finding, in_base)
        had[mark] -= 1
        if had[mark] < 0:
            new.append(finding)
    return new


def _mark(finding: Finding, in_base: Callable[[int], int | None]) -> object:
    """A finding in the base's terms. Line 0, the file as a whole, is in every version."""
    lines = tuple(line and in_base(line) for line in range(finding.line, finding.end_line + 1))
    # "redefinition of 'x' from line 3" is the same message when line 3 has moved.
    return lines, re.sub(r"\bline \d+", "line", finding.message)
