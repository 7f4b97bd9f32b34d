"""Lays a report out in Markdown, for the job summary and the pull request's comment.

Text from the repository appears only as code, where GitHub makes no mention, link or markup of it.
"""

from collections.abc import Iterator, Sequence

from lintkit.github.report import FileFix, Report
from lintkit.model.edits import Edit
from lintkit.model.findings import Finding
from lintkit.report.escape import visible, visible_lines
from lintkit.report.markdown import code, fenced
from lintkit.report.text import diff_rows, plural

_EDITS_PER_BLOCK = 25
_ROOM_FOR_LEFT_OUT = 200
# One huge diff must not hide the small ones after it, but the search for those must end.
_MOST_MISFITS = 20


def command_block(introduction: str, command: str) -> str:
    return f"{introduction}\n\n" + fenced(f"{visible(command)}\n", "sh")


def document(head: Sequence[str], report: Report, foot: Sequence[str], size: int) -> str:
    """Puts the report's problems between two lists of paragraphs, in at most `size` bytes."""
    room = size - _ROOM_FOR_LEFT_OUT - sum(len(part.encode()) + 2 for part in (*head, *foot))
    left_out = report.left_out + len(report.remarks) + sum(len(fix.edits) for fix in report.fixes)
    body = []
    misfits = 0
    for block, count in _blocks(report):
        if (needed := len(block.encode()) + 2) <= room:
            body.append(block)
            room -= needed
            left_out -= count
        elif (misfits := misfits + 1) == _MOST_MISFITS:
            break
    if left_out:
        body.append(f"**Left out for lack of room: {plural(left_out, 'finding')}.** See the log.")
    return "\n\n".join((*head, *body, *foot)) + "\n"


def diff(text: bytes, edits: Sequence[Edit]) -> str:
    findings = [Finding("", "", e.start + 1, e.end, "", replacement=e.text) for e in edits]
    return "".join(f"{row}\n" for _, row in diff_rows(text, findings))


def _blocks(report: Report) -> Iterator[tuple[str, int]]:
    """Gives each block, with the number of findings that it shows."""
    for remark in report.remarks:
        numbers = (remark.line, remark.column) if remark.line else ()
        place = remark.path + "".join(f":{number}" for number in numbers if number)
        where = f" in {code(place)}" if remark.path else ""
        label = f"**{remark.level.capitalize()}**{where}, from {code(remark.check)}"
        yield f"{label}\n\n" + fenced(visible_lines(remark.message) + "\n"), 1
    for fix in report.fixes:
        for start in range(0, len(fix.edits), _EDITS_PER_BLOCK):
            yield _diff_block(fix, fix.edits[start : start + _EDITS_PER_BLOCK])


def _diff_block(fix: FileFix, edits: Sequence[Edit]) -> tuple[str, int]:
    label = f"**Error** in {code(f'{fix.path}:{edits[0].start + 1}')}: {code(fix.message)}"
    return f"{label}\n\n{fenced(diff(fix.text, edits), 'diff')}", len(edits)
