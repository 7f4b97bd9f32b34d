"""Relates the edits of one version of a file to another version, such as the one on the disk."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence

from lintkit.attribution.align import line_map
from lintkit.model.edits import Edit, split_lines


def carried(edits: Sequence[Edit], text: bytes, other: bytes) -> Iterator[Edit]:
    """Moves edits of `text` to the same lines of `other`, with its line ends and byte order mark.

    An edit whose lines `other` lacks is left out. The rest may mean something else there, which
    only the tool can tell.
    """
    old, lines = split_lines(text), split_lines(other)
    place = line_map(old, lines)
    for edit in edits:
        start = place.get(edit.start, -1)
        span = range(start, start + edit.end - edit.start)
        if [place.get(n) for n in range(edit.start, edit.end)] == list(span):
            yield Edit(span.start, span.stop, _saved_as(lines, span, old[edit.start], edit.text))


def shared(edits: Sequence[Edit], proposed: Sequence[Edit]) -> list[Edit]:
    """Keeps the `edits` that are `proposed` too, line ends and byte order mark aside."""

    def plain(edit: Edit) -> tuple[int, int, bytes]:
        return edit.start, edit.end, edit.text.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")

    known = set(map(plain, proposed))
    return [edit for edit in edits if plain(edit) in known]


def _saved_as(lines: Sequence[bytes], span: range, old: bytes, text: bytes) -> bytes:
    """Fits `text` to `span` of `lines`. It was made for lines of which `old` was the first."""
    first = lines[span.start]
    if old.startswith(BOM_UTF8) != first.startswith(BOM_UTF8):
        mark = BOM_UTF8 if first.startswith(BOM_UTF8) else b""
        text = mark + text.removeprefix(BOM_UTF8)
    # The last line may have no line end to go by.
    line_end = _line_end(first) or _line_end(lines[0])
    if line_end and line_end != _line_end(old):
        text = text.replace(b"\r\n", b"\n").replace(b"\n", line_end)
    if text and not text.endswith(b"\n"):
        text += _line_end(lines[span[-1]])
    return text


def _line_end(line: bytes) -> bytes:
    return b"\r\n" if line.endswith(b"\r\n") else b"\n" if line.endswith(b"\n") else b""
