"""Which of a formatter's changes to a file count as yours.

A difference is old when the base had the same one in text that the change left alone.
Every other difference is yours, even on a line that you did not edit.
"""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lintkit.attribution.align import Pair
from lintkit.attribution.indentation import Indentation
from lintkit.attribution.languages.language import Language
from lintkit.attribution.pieces import Piece, cut, links
from lintkit.model.edits import Edit


class Earlier(NamedTuple):
    """A base version of the file."""

    lines: Sequence[bytes]
    formatted: Sequence[bytes]
    line_map: Mapping[int, int]  # from the file's unchanged lines to these


def own_edits(
    lines: Sequence[bytes],
    formatted: Sequence[bytes],
    language: Language,
    earlier: Iterable[Earlier] = ()
) -> list[Edit]:
    """Edits towards `formatted`, in order. Any subset of them leaves a valid file."""
    pieces = cut(lines, formatted, language)
    indentation = Indentation(pieces)
    own = {index for index, piece in enumerate(pieces) if piece.text != piece.replacement}
    for base in earlier:
        if base.lines != base.formatted:
            base_pieces = cut(base.lines, base.formatted, language)
            line_map = {-1: -1, **base.line_map, len(lines): len(base.lines)}
            had = {mark for piece in base_pieces for mark in _marks(piece)}
            own = {index for index in own if had.isdisjoint(_marks(pieces[index], line_map))}
            indentation.learn(Indentation(base_pieces), base.line_map)
    indentation.decide(language.indentation_matters)
    own = {index for index in own if indentation.replacement(index) != pieces[index].text}

    linked = list(links(pieces))
    if language.indentation_matters:
        linked += indentation.moving_blocks()
    edits = []
    for group in _groups(len(pieces), linked):
        if not own.isdisjoint(group):
            text = b"".join(map(indentation.replacement, group))
            edits.append(Edit(pieces[group[0]].start, pieces[group[-1]].end, text))
    return edits


def _marks(piece: Piece, line_map: Mapping[int, int] | None = None) -> list[object]:
    """What identifies a difference in the base: what it is, and where. None if it is no difference.

    Code is placed by its first line; a gap by the line before it, or by the line after it.
    """
    if piece.text == piece.replacement:
        return []
    difference = _with_plain_ends(piece.text), _with_plain_ends(piece.replacement)
    places = {"at": piece.start}
    if piece.is_gap:
        places = {"after": piece.start - 1, "before": piece.end}
    return [
        (side, line if line_map is None else line_map.get(line), difference)
        for side, line in places.items()
    ]


def _with_plain_ends(text: bytes) -> bytes:
    text = text.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
    return text + b"\n" if text and not text.endswith(b"\n") else text


def _groups(count: int, linked: Iterable[Pair]) -> Iterator[range]:
    """Splits `range(count)` everywhere but between linked pieces."""
    reach = list(range(count))
    for first, last in linked:
        reach[first] = max(reach[first], last)
    start = end = 0
    for index in range(count):
        end = max(end, reach[index])
        if index == end:
            yield range(start, end + 1)
            start = end + 1
