"""Lines, and replacing some of them."""

import io
from collections.abc import Iterable, Sequence

from msgspec import Struct

from lintkit.model.findings import Finding


class Edit(Struct, frozen=True):
    """Replaces `lines[start:end]` with `text`."""

    start: int
    end: int
    text: bytes


def split_lines(text: bytes) -> list[bytes]:
    """Splits as git does: after each line feed, and nowhere else."""
    return io.BytesIO(text).readlines()


def edits_of(findings: Iterable[Finding]) -> list[Edit]:
    """Gives the edits that these findings of one file show, in the order of their lines."""
    edits = (
        Edit(finding.line - 1, finding.end_line, finding.replacement)
        for finding in findings
        if finding.replacement is not None
    )
    return sorted(edits, key=lambda edit: edit.start)


def apply(lines: Sequence[bytes], edits: Iterable[Edit]) -> bytes:
    """Applies edits. Raises `ValueError` unless they are in order and do not overlap."""
    parts: list[bytes] = []
    done = 0
    for edit in edits:
        if not done <= edit.start <= edit.end:
            raise ValueError(f"the edit at line {edit.start + 1} is out of order")
        parts += lines[done : edit.start]
        parts.append(edit.text)
        done = edit.end
    parts += lines[done:]
    return b"".join(parts)


def anchored(lines: Sequence[bytes], edits: Iterable[Edit]) -> list[Edit]:
    """Gives each insertion a neighbouring line, since a report can only point at lines."""
    result: list[Edit] = []
    for edit in edits:
        if (
            result
            and result[-1].end == edit.start
            and (result[-1].start == edit.start or edit.start == edit.end == len(lines))
        ):
            last = result.pop()
            edit = Edit(last.start, edit.end, last.text + edit.text)
        result.append(edit)
    return [_widened(lines, edit) if edit.start == edit.end else edit for edit in result]


def _widened(lines: Sequence[bytes], insertion: Edit) -> Edit:
    at = insertion.start
    if at < len(lines) or not lines:
        return Edit(at, at + 1, insertion.text + b"".join(lines[at : at + 1]))
    return Edit(at - 1, at, lines[-1] + insertion.text)
