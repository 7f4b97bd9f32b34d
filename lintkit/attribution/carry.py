"""Takes the edits of one version of a file over to another, such as from the index to the disk."""

from collections.abc import Sequence

from lintkit.attribution.align import line_map
from lintkit.attribution.languages.language import Language
from lintkit.model.edits import Edit, apply, split_lines
from lintkit.model.errors import Refusal


def carried(edits: list[Edit], judged: bytes, other: bytes, language: Language,
            same_meaning: bool) -> list[Edit]:
    """The edits of `judged` that are safe in `other`, at their places there, with its line ends."""
    if other == judged:
        return edits
    old, lines = split_lines(judged), split_lines(other)
    place = line_map(old, lines)
    # The other version can give the same lines another meaning: a string, or a longer block.
    quoted = {line for unit in language.units(lines) for line in unit.verbatim}
    moved = []
    for edit in edits:
        places = [place.get(n) for n in range(edit.start, edit.end)]
        start = places[0]
        if start is None or start in quoted or places != list(range(start, start + len(places))):
            continue
        edit = Edit(start, start + len(places), edit.text)
        moved.append(_with_line_ends_of(lines, edit, was_crlf=old[0].endswith(b"\r\n")))
    if other.replace(b"\r\n", b"\n") == judged:
        return moved
    try:
        return [] if language.damage(other, apply(lines, moved), same_meaning) else moved
    except Refusal:
        return []


def _with_line_ends_of(lines: Sequence[bytes], edit: Edit, was_crlf: bool) -> Edit:
    # The last line may have no line end to go by.
    sample = lines[edit.start] if lines[edit.start].endswith(b"\n") else lines[0]
    line_end = b"\r\n" if sample.endswith(b"\r\n") else b"\n"
    text = edit.text
    if line_end == b"\r\n" and not was_crlf:
        text = text.replace(b"\r\n", b"\n").replace(b"\n", line_end)
    if text and not text.endswith(b"\n") and edit.end < len(lines):
        text += line_end
    return Edit(edit.start, edit.end, text)
