"""Turns new messages and fixes into the findings of a report."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from lintkit.engine.result import Fix, Result
from lintkit.model.edits import split_lines
from lintkit.model.errors import Refusal
from lintkit.model.findings import Failure, Finding, Message
from lintkit.tools.contract import FixIts, Tool
lazy from lintkit.engine.passes import language_for

_LONGEST_MESSAGE = 20_000
_CONFLICT = rb"(?m)^<{7}(?: .*)?\r?\n(?s:.*?)^={7}\r?\n(?s:.*?)^>{7}"
_MARKER = rb"([<=>|])\1{6}(?!\1)"
_CONFLICT_MESSAGE = "A merge conflict is not resolved here. Keep one side, and remove the markers."


def findings_of(tool: Tool, messages: Sequence[Message]) -> list[Finding]:
    """Makes a finding of each message. A line joins the problem above it, or the other lines."""
    groups: list[list[Message]] = []
    loose: list[Message] = []
    for message in messages:
        if message.kind != "line":
            groups.append([message])
        else:
            (groups[-1] if groups and groups[-1][0].level == "error" else loose).append(message)
    return [_finding(tool, group) for group in (*groups, loose) if group]


def _finding(tool: Tool, group: Sequence[Message]) -> Finding:
    first = group[0]
    text = "\n".join(message.text for message in group)
    if len(group) > 1 and len(text) > _LONGEST_MESSAGE:
        text = (
            f"{text[:_LONGEST_MESSAGE]}\n[{len(text) - _LONGEST_MESSAGE} characters are left out]"
        )
    # Line 0 means the whole file, but a report can only point at a line.
    line = first.line or int(bool(first.path))
    return Finding(
        tool.name,
        first.path,
        line,
        max(first.end_line, line),
        text,
        first.level if tool.traits.level == "error" else "warning",
        link=first.link,
        column=first.column,
        code=first.code,
    )


def findings_of_fix(
    path: str, fix: Fix, tools: Mapping[str, Tool], said: Sequence[Finding]
) -> Iterator[Finding]:
    """Makes a finding of each edit. `said` are the file's messages, which a linter's edit mends."""
    lines = split_lines(fix.before or b"")
    for edit, authors in zip(fix.edits, fix.authors, strict=True):
        own = [tools[name] for name in authors]
        worst = min(own, key=lambda tool: tool.traits.level != "error")
        finding = Finding(
            worst.name, path, edit.start + 1, edit.end, "", worst.traits.level, edit.text
        )
        causes = [one for one in said if one.check in authors and tools[one.check].fixer]
        if fix.before is None:
            yield replace(finding, message=f"{worst.name} creates this file")
        elif causes:
            cause = min(
                causes, key=lambda one: max(edit.start + 1 - one.line, one.line - edit.end, 0)
            )
            message = f"{cause.check} can mend this"
            yield replace(finding, message=message, check=cause.check, code=cause.code, mends=True)
        elif isinstance(worst.fixer, FixIts):
            yield replace(finding, message=f"{worst.name} mends a warning of another file here")
        else:
            verb = "formats" if len(authors) == 1 else "format"
            message = f"{' and '.join(authors)} {verb} this differently"
            remark = language_for(path, own).remark(
                b"".join(lines[edit.start : edit.end]), edit.text
            )
            yield replace(finding, message=f"{message}: {remark}" if remark else message)


def find_conflict(text: bytes) -> re.Match[bytes] | None:
    """Finds the first merge conflict."""
    return re.search(_CONFLICT, text) if b"<" * 7 in text else None


def collapse_conflicts(result: Result) -> None:
    """Puts one message in place of all that tools say about a file's conflict markers."""
    snapshot = result.selection.snapshot
    named = {one.path for one in result.findings} | {one.path or "" for one in result.failures}
    for path in sorted(named & snapshot.files.keys()):
        text = b""
        with contextlib.suppress(Refusal):
            text = snapshot.text(path) or b""
        if not (conflict := find_conflict(text)):
            continue
        lines = [b"", *split_lines(text)]
        failures = [one for one in result.failures if one.path == path]
        on_markers = [
            one
            for one in result.findings
            if one.path == path and one.replacement is None
            if re.match(_MARKER, b"".join(lines[one.line : one.line + 1]))
        ]
        if not failures and not on_markers:
            continue
        line = text.count(b"\n", 0, conflict.start()) + 1
        errors = [one for one in result.findings if one.path == path and one.level == "error"]
        result.findings = [one for one in result.findings if one.path != path]
        result.failures = [one for one in result.failures if one.path != path]
        result.fixes.pop(path, None)
        if failures:
            result.failures.append(Failure(failures[0].check, path, _CONFLICT_MESSAGE, line))
        else:
            level = "error" if errors else on_markers[0].level
            result.findings.append(
                Finding(on_markers[0].check, path, line, line, _CONFLICT_MESSAGE, level)
            )
