"""Counts the findings of a run by tool, code, folder and file."""

import collections
import posixpath
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from msgspec.structs import replace

from lintkit.engine.result import Result
from lintkit.model.findings import Failure, Finding
from lintkit.report.text import plural

#: By name, the largest first.
type Counts = dict[str, int]
_NO_FILE = "(no file)"


class Point(NamedTuple):
    """Holds the count in one commit of the base."""

    commit: str
    date: str
    total: int
    by_tool: Counts
    failures: list[Failure]

    @classmethod
    def of(cls, commit: str, date: str, result: Result) -> Self:
        failures = [
            replace(one, message=f"in {commit[:10]}: {one.message}") for one in result.failures
        ]
        by_tool = _counts(finding.check for finding in result.problems)
        return cls(commit, date, len(result.problems), by_tool, failures)

    @property
    def label(self) -> str:
        return f"{self.date} {self.commit[:10]}{' (in part)' if self.failures else ''}"


class Debt(NamedTuple):
    errors: int
    warnings: int
    files: int
    by_tool: Counts
    by_code: Counts
    by_folder: Counts
    by_file: Counts
    fixable: int
    fix_command: str | None
    history: list[Point]
    #: Those of the history too.
    failures: list[Failure]

    @classmethod
    def of(cls, result: Result, fix_command: str, history: list[Point]) -> Self:
        findings = result.problems
        paths = [finding.path for finding in findings]
        files = set(paths) - {""}
        top = posixpath.commonpath([posixpath.dirname(path) for path in files] or [""])
        return cls(
            errors=result.count("error"),
            warnings=result.count("warning"),
            files=len(files),
            by_tool=_counts(finding.check for finding in findings),
            by_code=_counts(map(kind_of, findings)),
            by_folder=_counts(_folder(path, top) if path else _NO_FILE for path in paths),
            by_file=_counts(path or _NO_FILE for path in paths),
            fixable=_fixable(result.findings),
            fix_command=fix_command if result.fixes else None,
            history=history,
            failures=[*result.failures, *(one for point in history for one in point.failures)],
        )

    @property
    def total(self) -> int:
        return self.errors + self.warnings

    @property
    def headline(self) -> str:
        line = f"{plural(self.total, 'problem')} in {plural(self.files, 'file')}"
        if self.warnings:
            line += f" ({plural(self.errors, 'error')}, {plural(self.warnings, 'warning')})"
        if self.failures:
            return f"{line}, but {plural(len(self.failures), 'thing')} could not be judged"
        return line if self.total else "No problems"


def first_rows(counts: Counts, most: int) -> list[tuple[str, int]]:
    """Gives at most `most` rows with the same total, so the last may stand for several."""
    rows = list(counts.items())
    if len(rows) <= most:
        return rows
    rest = rows[most - 1 :]
    return [*rows[: most - 1], (f"({len(rest)} others)", sum(count for _, count in rest))]


def _counts(names: Iterable[str]) -> Counts:
    return dict(collections.Counter(sorted(names)).most_common())


def _fixable(findings: Sequence[Finding]) -> int:
    """Counts the formatters' edits, and the messages that are nearest to a linter's edit."""
    messages = collections.defaultdict(list)
    for index, one in enumerate(findings):
        if one.replacement is None:
            messages[one.check, one.path, one.code].append((index, one.line))
    mended = {index for index, one in enumerate(findings) if one.replacement is not None}
    for index, edit in enumerate(findings):
        if edit.mends:
            causes = messages[edit.check, edit.path, edit.code]
            distances = {at: max(edit.line - line, line - edit.end_line, 0) for at, line in causes}
            least = min(distances.values(), default=0)
            mended.remove(index)
            mended.update(at for at, distance in distances.items() if distance == least)
    return len(mended)


def kind_of(finding: Finding) -> str:
    """Names the tool, and its code for the problem."""
    code = finding.code or ("" if finding.replacement is None else "(edit)")
    return f"{finding.check} {code}".strip()


def _folder(path: str, top: str) -> str:
    """Names the folder just below `top` that holds `path`, or `top` for its own files."""
    below = posixpath.dirname(path).removeprefix(top).lstrip("/").partition("/")[0]
    return f"{posixpath.normpath(posixpath.join(top, below))}/"
