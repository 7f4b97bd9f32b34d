"""Decides which of a tool's changes to a file count as yours.

A difference is old when the base had the same one in text that the change left alone.
Every other difference is yours, even on a line that you did not edit.
"""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lintkit.attribution.align import Pair
from lintkit.attribution.earlier import Earlier
from lintkit.attribution.indentation import Indentation
from lintkit.attribution.languages.language import Language
from lintkit.attribution.links import Group, brackets, join, reworded_lines, tie_by_content
from lintkit.attribution.pieces import Piece, cut
from lintkit.attribution.sections import rigid_sections
from lintkit.model.edits import Edit


class Proposal(NamedTuple):
    """Holds the edits that lintkit offers for one text, in order. None of them needs another."""

    edits: list[Edit]
    #: No part could be cut out safely, so these are the tool's whole output, old problems too.
    whole: bool = False
    #: They take in an edit that the base needed too, so only a person may choose them.
    takes_in_old: bool = False


def own_edits(
    lines: Sequence[bytes],
    formatted: Sequence[bytes],
    language: Language,
    earlier: Iterable[Earlier] = (),
) -> Proposal:
    """Gives your edits towards `formatted`, with the old ones that they cannot do without."""
    pieces = cut(lines, formatted, language)
    indentation = Indentation(pieces)
    differing = {index for index, piece in enumerate(pieces) if piece.text != piece.replacement}
    old: set[int] = set()
    reworded: list[range] = []  # unchanged lines whose words the tool changes in a base too
    for base in earlier:
        if base.lines != base.formatted:
            base_pieces = cut(base.lines, base.formatted, language)
            line_map = {-1: -1, **base.line_map, len(lines): len(base.lines)}
            had = {mark for piece in base_pieces for mark in _marks(piece)}
            old.update(n for n in differing if not had.isdisjoint(_marks(pieces[n], line_map)))
            indentation.learn(Indentation(base_pieces), base.line_map)
            in_base = (span for piece in base_pieces for span in reworded_lines(piece))
            reworded += _unchanged(in_base, base.line_map)
    indentation.decide(language.indentation_matters)
    own = {n for n in differing - old if indentation.replacement(n) != pieces[n].text}
    if not own:
        return Proposal([])

    groups = tie_by_content(_blocks(pieces, indentation, language), pieces, language)
    texts: dict[int, bytes] = {}  # of the pieces that change
    spans = []
    for group in groups:
        if not own.isdisjoint(group):
            replacements = zip(group, map(indentation.replacement, group), strict=True)
            if changed := {n: text for n, text in replacements if text != pieces[n].text}:
                texts |= changed
                spans.append((min(changed), max(changed)))
    edits = [
        Edit(
            pieces[run[0]].start,
            pieces[run[-1]].end,
            b"".join(texts.get(n, pieces[n].text) for n in run),
        )
        for run in _runs(len(pieces), spans)
        if run[0] in texts
    ]
    # An old edit right beside one of yours may share its piece.
    rewritten = {line for n in texts for line in range(pieces[n].start, pieces[n].end)}
    takes_in_old = not old.isdisjoint(texts) or any(map(rewritten.issuperset, reworded))
    return Proposal(edits, takes_in_old=takes_in_old)


def _unchanged(in_base: Iterable[range], line_map: Mapping[int, int]) -> Iterator[range]:
    """Finds where the file has each of these runs of a base's lines that the change left alone."""
    places = {then: line for line, then in line_map.items()}
    for lines in in_base:
        start = places.get(lines.start, -1)
        span = range(start, start + len(lines))
        if span and list(map(places.get, lines)) == list(span):
            yield span


def _blocks(pieces: Sequence[Piece], indentation: Indentation, language: Language) -> list[Group]:
    """Puts the pieces into the groups that brackets and indentation hold together."""
    linked = list(brackets(pieces))
    rigid = []
    if language.indentation_matters:
        linked += indentation.moving_blocks()
        rigid = list(rigid_sections(pieces, indentation.indents, language))
    for section in rigid:
        indentation.release(section)
        linked.append((section[0], section[-1]))
    runs: list[Group] = list(_runs(len(pieces), linked))
    if language.margin_ends_blocks:
        return runs
    starts = {section[0] for section in rigid}
    return join(runs, [[n for n, run in enumerate(runs) if not starts.isdisjoint(run)]])


def _marks(piece: Piece, line_map: Mapping[int, int] | None = None) -> list[object]:
    """Lists the keys by which a difference is found in the base: what it is, and where.

    Code is placed by its first line. A gap is placed by the line before it, and by the one after.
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


def _runs(count: int, linked: Iterable[Pair]) -> Iterator[range]:
    """Splits `range(count)` into runs, so that each linked pair is within one run."""
    reach = list(range(count))
    for first, last in linked:
        reach[first] = max(reach[first], last)
    start = end = 0
    for index in range(count):
        end = max(end, reach[index])
        if index == end:
            yield range(start, end + 1)
            start = end + 1
