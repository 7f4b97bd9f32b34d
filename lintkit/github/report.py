"""Holds what a check hands to the steps that post and push, so that those run no tool.

It may come from a fork's job, where anyone can have written it. Reading checks its shape and its
size, and whatever shows its text escapes it.
"""

import os
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from lintkit.engine.result import Result
from lintkit.git.snapshot import Commit
from lintkit.github.actions.event import Sha
from lintkit.model.edits import Edit, apply, split_lines
from lintkit.model.errors import LintkitError
from lintkit.model.findings import Finding
from lintkit.report.commands import Audience, fix_command, with_paths
from lintkit.report.escape import visible, visible_lines
from lintkit.report.fingerprint import rule_of
from lintkit.report.json import Verdict, verdict

SIZE_LIMIT = 64 * 2**20
_LONGEST_MESSAGE = 2000


class FileFix(Struct, frozen=True):
    """Holds one file as it was judged, and the edits that `lintkit fix` makes to it."""

    name: bytes  # a path need not be UTF-8
    blob: str  # empty for a file that the fix creates
    text: bytes
    message: str
    edits: list[Edit]
    executable: bool = False  # of a file that the fix creates

    def __post_init__(self) -> None:
        done = 0
        for edit in self.edits:
            if not done <= edit.start < edit.end:
                raise ValueError("edits are out of order")
            done = edit.end
        if done > max(len(split_lines(self.text)), 1):
            raise ValueError("an edit is outside its file")

    @property
    def path(self) -> str:
        return os.fsdecode(self.name)

    def fixed(self) -> bytes:
        return apply(split_lines(self.text), self.edits)


class Remark(Struct, frozen=True):
    """Holds a finding that has no fix, or something that was not judged."""

    level: Literal["error", "warning", "not judged"]
    check: str
    path: str
    line: int
    message: str
    column: int | None = None


class Report(Struct, frozen=True):
    verdict: Verdict
    commit: Sha | None = None  # None if the work tree was judged
    fix_command: str = "lintkit fix"
    remarks: list[Remark] = []
    fixes: list[FileFix] = []
    left_out: Annotated[int, Meta(ge=0, lt=10**9)] = 0  # to keep within `SIZE_LIMIT`


def of_result(result: Result, audience: Audience) -> Report:
    snapshot = result.selection.snapshot
    remarks = [
        _remark("not judged", failure.check, failure.path or "", failure.line or 0, failure.message)
        for failure in result.failures
    ]
    messages: dict[str, set[str]] = {path: set() for path in result.fixes}
    for finding in sorted(result.findings, key=lambda finding: finding.level != "error"):
        if finding.replacement is not None and finding.path in messages:
            messages[finding.path].add(visible(f"{finding.message} [{finding.check}]"))
        else:
            message = explain(finding, result, audience)
            remark = _remark(finding.level, rule_of(finding), finding.path, finding.line, message)
            remarks.append(replace(remark, column=finding.column))
    fixes = [
        FileFix(
            os.fsencode(path),
            "" if fix.before is None else snapshot.blob_id(path),
            fix.before or b"",
            max(sorted(messages[path]), key=len, default=""),
            fix.edits,
            fix.executable,
        )
        for path, fix in result.fixes.items()
    ]
    kept_remarks = remarks[: _how_many_fit(remarks, SIZE_LIMIT // 4)]
    kept_fixes = fixes[: _how_many_fit(fixes, SIZE_LIMIT // 2)]
    return Report(
        verdict(result),
        snapshot.id if isinstance(snapshot, Commit) else None,
        fix_command(result, audience),
        kept_remarks,
        kept_fixes,
        len(remarks) - len(kept_remarks) + sum(len(fix.edits) for fix in fixes[len(kept_fixes) :]),
    )


def of_error(message: str) -> Report:
    """Makes the report of a run that could not start."""
    return Report("error", remarks=[_remark("not judged", "lintkit", "", 0, message)])


def explain(finding: Finding, result: Result, audience: Audience) -> str:
    """Gives a finding's message, with its link and its remedy."""
    lines = [finding.message]
    if finding.link:
        lines.append(f"See {finding.link}")
    if finding.remedy:
        lines.append(with_paths(finding.remedy, [finding.path], result, audience))
    return "\n".join(lines)


def _remark(
    level: Literal["error", "warning", "not judged"], check: str, path: str, line: int, message: str
) -> Remark:
    message = visible_lines(message[:_LONGEST_MESSAGE])
    return Remark(level, visible(check), visible(path), line, message)


def _how_many_fit(items: list[Remark] | list[FileFix], room: int) -> int:
    for count, item in enumerate(items):
        room -= len(msgspec.json.encode(item))
        if room < 0:
            return count
    return len(items)


def dump(report: Report) -> bytes:
    return msgspec.json.encode(report)


def read(path: str) -> Report:
    try:
        with open(path, "rb") as file:
            content = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise LintkitError(f"cannot read the report {path}: {error.strerror}") from None
    if len(content) > SIZE_LIMIT:
        raise LintkitError(f"the report {path} is past the limit of {SIZE_LIMIT // 2**20} MiB")
    try:
        return msgspec.json.decode(content, type=Report)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise LintkitError(
            f"{path} is not a report from the `report` output of `lintkit check`: {error}"
        ) from None
