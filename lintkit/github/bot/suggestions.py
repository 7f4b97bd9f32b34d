"""Makes one-click suggestions of the edits that GitHub can apply byte for byte."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lintkit.github.bot.pulls import ChangedFile
from lintkit.github.report import FileFix
from lintkit.model.edits import Edit, split_lines
from lintkit.report import markdown
from lintkit.report.escape import visible_lines

_HUNK_HEADER = re.compile(r"^@@ -[\d,]+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_LONGEST = 20_000


class Suggestion(NamedTuple):
    path: str
    start_line: int
    line: int
    body: str


def suggest(fix: FileFix, changed: ChangedFile) -> Iterator[tuple[Edit, Suggestion]]:
    if changed.sha != fix.blob:
        return
    lines = split_lines(fix.text)
    hunks = []
    for first, count in _HUNK_HEADER.findall(changed.patch or ""):
        start = int(first) - 1
        hunks.append(range(start, start + int(count or 1)))
    taken = {n for edit in fix.edits for n in range(edit.start, edit.end)}
    for edit in fix.edits:
        for form in _forms(edit, lines, taken):
            # One range outside a hunk would have the whole review rejected.
            inside = any(form.start in hunk and form.end - 1 in hunk for hunk in hunks)
            if (
                inside
                and _is_plain(b"".join(lines[form.start : form.end]))
                and _is_plain(form.text)
            ):
                taken.update(range(form.start, form.end))
                block = markdown.fenced(form.text.decode(), "suggestion")
                body = f"{markdown.code(fix.message)}\n\n{block}"
                yield edit, Suggestion(fix.path, form.start + 1, form.end, body)
                break


def _forms(edit: Edit, lines: list[bytes], taken: set[int]) -> Iterator[Edit]:
    """Lists ways to suggest an edit. Blank lines alone would delete, so they take a neighbour."""
    if edit.text.strip() or not edit.text:
        yield edit
        return
    if edit.end < len(lines) and edit.end not in taken:
        yield Edit(edit.start, edit.end + 1, edit.text + lines[edit.end])
    if edit.start and edit.start - 1 not in taken:
        yield Edit(edit.start - 1, edit.end, lines[edit.start - 1] + edit.text)


def _is_plain(content: bytes) -> bool:
    """Tells whether Markdown can carry the text: it has no encoding, line ends or BOM to name."""
    text = content.decode(errors="surrogateescape")
    whole_lines = not text or text.endswith("\n")
    shown_as_is = visible_lines(text) == text and "\ufeff" not in text
    return whole_lines and shown_as_is and len(content) <= _LONGEST and markdown.fits_a_fence(text)
