"""Finds the changes that are only right together, by what they move, add and drop.

Say that ruff and a formatter make these four changes to a file:

    1  from typing import List    ->  (nothing)
    2  from os.path import join   ->  (nothing)
    3  size=1                     ->  size = 1
    4  names: List[str] = []      ->  names: list[str] = []

Change 1 without change 4 would break the file. lintkit does not know which name needs which, so
all changes that add or drop words form one group, which is applied whole or not at all. Change 3
is layout, and stands alone. So does change 2: nothing used `join`, so no other change needs it.

Changes are also tied when they are the two ends of a moved line, or of a pair of brackets.
"""

import collections
import itertools
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lintkit.attribution.align import Pair
from lintkit.attribution.languages import python_imports
from lintkit.attribution.languages.language import Language
from lintkit.attribution.languages.python import Python
from lintkit.attribution.pieces import Piece
from lintkit.model.edits import split_lines

#: The indices of pieces that are applied all or none. Other pieces may lie between them.
Group = Sequence[int]
_WORD = rb"[\w\x80-\xff]+"
# Formatters add and remove the other signs at will.
_WORD_OR_SIGN = _WORD + rb"""|[^\s,;'"()\\]"""


class _Rewrite(NamedTuple):
    """Holds a piece's lines as the file has them, and as the tool leaves them."""

    before: Sequence[bytes]
    after: Sequence[bytes]


type _Features = Callable[[bytes], Iterable[Hashable]]


def brackets(pieces: Sequence[Piece]) -> Iterator[Pair]:
    """Pairs each piece that adds or drops a bracket with the piece that has its other end."""
    depth = opened = 0
    for index, piece in enumerate(pieces):
        if not piece.same_tokens:
            if depth:
                yield opened, index
            depth += _nesting(piece.replacement) - _nesting(piece.text)
            opened = index


def _nesting(text: bytes) -> int:
    return sum(map(text.count, b"([{")) - sum(map(text.count, b")]}"))


def tie_by_content(groups: list[Group], pieces: Sequence[Piece], language: Language) -> list[Group]:
    """Joins the groups that change more than layout and may depend on each other."""
    texts = {
        index: _Rewrite([piece.text], [piece.replacement])
        for index, piece in enumerate(pieces)
        if _differ(piece.text, piece.replacement)
    }
    if not texts:
        return groups
    code = _code(pieces, texts, language)
    if code is None:
        return join(groups, [[n for n, one in enumerate(groups) if any(i in texts for i in one)]])
    groups = join(groups, _in_one_paragraph(groups, code, pieces))
    # Both ends of a move. Whole lines come first, as unrelated moves have words in common.
    groups = join(groups, _exchanges(groups, code, _whole_line))
    groups = join(groups, _exchanges(groups, code, _word_pairs))
    # A name that goes from one place may be needed in any other.
    rewording = [n for n, one in enumerate(groups) if _gains(one, code, _words)]
    if len(rewording) > 1 and isinstance(language, Python):
        rewording = _without_unused_imports(rewording, groups, pieces)
    groups = join(groups, [rewording])
    # What is left is in comments, where only a word that moves must not be lost.
    return join(groups, _exchanges(groups, texts, _words))


def _without_unused_imports(
    places: Sequence[int], groups: Sequence[Group], pieces: Sequence[Piece]
) -> list[int]:
    """Leaves out the groups that only drop imports which nothing used, as no edit needs those."""

    def texts(indices: Iterable[int]) -> tuple[bytes, bytes]:
        some = [pieces[index] for index in sorted(indices)]
        return b"".join(one.text for one in some), b"".join(one.replacement for one in some)

    if not (unused := python_imports.dropped_unused(*texts(range(len(pieces))))):
        return list(places)
    return [n for n in places if not python_imports.only_drops(*texts(groups[n]), unused)]


def join(groups: Sequence[Group], ties: Iterable[Sequence[int]]) -> list[Group]:
    """Merges the groups that are tied. Each tie lists indices into `groups`."""
    leaders = list(range(len(groups)))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = leaders[leaders[place]]  # keeps the way short
            place = leaders[place]
        return place

    for tie in ties:
        for place in tie[1:]:
            leaders[leader(place)] = leader(tie[0])
    joined: dict[int, list[int]] = collections.defaultdict(list)
    for place, group in enumerate(groups):
        joined[leader(place)] += group
    return list(joined.values())


def _differ(before: bytes, after: bytes, token: bytes = _WORD + rb"|\S") -> bool:
    """Tells whether two texts differ in more than layout."""
    before, after = before.removeprefix(BOM_UTF8), after.removeprefix(BOM_UTF8)
    return before != after and re.findall(token, before) != re.findall(token, after)


def _code(
    pieces: Sequence[Piece], changed: Iterable[int], language: Language
) -> dict[int, _Rewrite] | None:
    """Gives the pieces whose code changes, without comments, or None in an unknown language."""
    before = language.code(b"".join(piece.text for piece in pieces))
    after = language.code(b"".join(piece.replacement for piece in pieces))
    if before is None or after is None:
        return None
    lines, formatted = (split_lines(text.removeprefix(BOM_UTF8)) for text in (before, after))
    code = {}
    for index in changed:
        piece = pieces[index]
        old = lines[piece.start : piece.end]
        new = formatted[piece.formatted_start : piece.formatted_start + len(piece.formatted)]
        if _differ(b"".join(old), b"".join(new), _WORD_OR_SIGN):
            code[index] = _Rewrite(old, new)
    return code


def _in_one_paragraph(
    groups: Sequence[Group], code: Mapping[int, _Rewrite], pieces: Sequence[Piece]
) -> Iterable[list[int]]:
    """Ties the groups that move words between the same two blank lines, as one sort does."""
    paragraph = list(itertools.accumulate(piece.is_gap and bool(piece.text) for piece in pieces))
    moving = {
        index
        for index, (before, after) in code.items()
        if _differ(b"".join(before), b"".join(after), _WORD)
    }
    places = collections.defaultdict(list)
    for place, group in enumerate(groups):
        for index in moving.intersection(group):
            places[paragraph[index]].append(place)
    return places.values()


def _exchanges(
    groups: Sequence[Group], rewrites: Mapping[int, _Rewrite], features: _Features
) -> Iterator[list[int]]:
    """Ties the groups that lose a feature, such as a line or a word, to those that gain it."""
    gainers: dict[Hashable, list[int]] = collections.defaultdict(list)
    losers: dict[Hashable, list[int]] = collections.defaultdict(list)
    for place, group in enumerate(groups):
        for feature, gain in _gains(group, rewrites, features).items():
            (gainers if gain > 0 else losers)[feature].append(place)
    return (gainers[feature] + losers[feature] for feature in gainers.keys() & losers)


def _gains(
    group: Group, rewrites: Mapping[int, _Rewrite], features: _Features
) -> dict[Hashable, int]:
    """Counts how much more often a group has each feature after the tool. A loss is negative."""
    gains: dict[Hashable, int] = {}
    for rewrite in filter(None, map(rewrites.get, group)):
        for lines, step in ((rewrite.before, -1), (rewrite.after, 1)):
            for feature in itertools.chain.from_iterable(map(features, lines)):
                gains[feature] = gains.get(feature, 0) + step
    return {feature: gain for feature, gain in gains.items() if gain}


def reworded_lines(piece: Piece) -> list[range]:
    """Finds where the tool adds or drops words, beyond moving them.

    That is the piece as a whole, and each line of it that has a word which is dropped.
    """
    if piece.same_tokens:
        return []
    before, after = (collections.Counter(_words(one)) for one in (piece.text, piece.replacement))
    if before == after:
        return []
    dropped, lines = (before - after).keys(), enumerate(split_lines(piece.text), piece.start)
    losing = [range(n, n + 1) for n, line in lines if not dropped.isdisjoint(_words(line))]
    return [range(piece.start, piece.end), *losing]


def _words(text: bytes) -> list[bytes]:
    return re.findall(_WORD, text.removeprefix(BOM_UTF8))


def _word_pairs(line: bytes) -> Iterable[Hashable]:
    return itertools.pairwise(_words(line))


def _whole_line(line: bytes) -> Iterable[Hashable]:
    return [tuple(re.findall(_WORD_OR_SIGN, line))] if _words(line) else []
