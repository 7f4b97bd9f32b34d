"""Cuts a file and its formatted form into matching pieces.

A plain line diff pairs unrelated lines, and half of such a hunk can drop code. Here a cut is
made only where both texts have used up the same tokens, so either side of a piece fits between
either side of its neighbours. Pieces that are only right together are found in `links`.
"""

import itertools
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from lintkit.attribution.align import Pair, anchors
from lintkit.attribution.languages.language import Language, Unit


class Piece(Struct):
    """Holds some code, or a gap: the blank lines between code, of which there may be none."""

    start: int
    end: int
    text: bytes
    formatted: Sequence[bytes]
    formatted_start: int
    is_gap: bool = False
    structural: bool = False
    verbatim: frozenset[int] = frozenset()  # indices into `formatted`
    same_tokens: bool = True
    one_level: bool = True  # in each text, its units are all indented alike

    @property
    def replacement(self) -> bytes:
        return b"".join(self.formatted)


def cut(lines: Sequence[bytes], formatted: Sequence[bytes], language: Language) -> list[Piece]:
    """Cuts both texts into gaps and code in turn, with a gap at each end. Nothing is left out."""
    ours, theirs = language.units(lines), language.units(formatted)
    if not ours or not theirs:
        return [Piece(0, len(lines), b"".join(lines), formatted, 0, is_gap=not ours)]
    our_tokens, their_tokens = _tokens(lines, ours, language), _tokens(formatted, theirs, language)
    pieces = []
    at = their_at = 0
    for (i, j), (i_end, j_end) in itertools.pairwise(_cuts(our_tokens, their_tokens)):
        start, their_start = ours[i].start, theirs[j].start
        gap = b"".join(lines[at:start])
        pieces.append(Piece(at, start, gap, formatted[their_at:their_start], their_at, is_gap=True))
        at, their_at = ours[i_end - 1].end, theirs[j_end - 1].end
        pieces.append(
            Piece(
                start,
                at,
                b"".join(lines[start:at]),
                formatted[their_start:their_at],
                their_start,
                structural=ours[i].structural and theirs[j].structural,
                verbatim=frozenset(n - their_start for u in theirs[j:j_end] for n in u.verbatim),
                same_tokens=b"".join(our_tokens[i:i_end]) == b"".join(their_tokens[j:j_end]),
                one_level=_one_level(lines, ours[i:i_end])
                and _one_level(formatted, theirs[j:j_end]),
            )
        )
    last = Piece(at, len(lines), b"".join(lines[at:]), formatted[their_at:], their_at, is_gap=True)
    return [*pieces, last]


def leading_space(text: bytes) -> bytes:
    return text[: len(text) - len(text.lstrip(b" \t"))]


def _one_level(lines: Sequence[bytes], units: Sequence[Unit]) -> bool:
    return len(units) == 1 or len({leading_space(lines[unit.start]) for unit in units}) == 1


def _tokens(lines: Sequence[bytes], units: Sequence[Unit], language: Language) -> list[bytes]:
    return [language.tokens(b"".join(lines[unit.start : unit.end])) for unit in units]


def _cuts(a: Sequence[bytes], b: Sequence[bytes]) -> list[Pair]:
    """Finds where to cut both lists, from start to end. Every part has a unit on both sides."""
    end = len(a), len(b)
    found = [(0, 0), *_agreement(a, b, 0, 0)]
    if found[-1] != end:
        # The formatter changed the tokens. Resume at the next unit that surely is the same one,
        # and work back from there, to leave as little as possible in one piece.
        for x, y in (*anchors(a, b), end):
            i, j = found[-1]
            if x >= i and y >= j:
                back = list(_agreement(_reversed(a[i:x]), _reversed(b[j:y]), 0, 0))
                found += [(x - m, y - n) for m, n in reversed(back)]
                found += [(x, y), *_agreement(a, b, x, y)]
    cuts = [(0, 0)]
    for i, j in found:
        if cuts[-1][0] < i < end[0] and cuts[-1][1] < j < end[1]:
            cuts.append((i, j))
    finer = [(0, 0)]
    for (i, j), (x, y) in itertools.pairwise([*cuts, end]):
        if x - i == y - j > 1 and all(map(_is_respelt, a[i:x], b[j:y], strict=False)):
            finer += zip(range(i + 1, x), range(j + 1, y), strict=True)
        finer.append((x, y))
    return finer


def _is_respelt(unit: bytes, other: bytes) -> bool:
    """Tells whether only letters differ. Such units are old or new one by one."""
    return re.sub(rb"\w", b"", unit) == re.sub(rb"\w", b"", other)


def _reversed(units: Sequence[bytes]) -> list[bytes]:
    return [unit[::-1] for unit in reversed(units)]


def _agreement(a: Sequence[bytes], b: Sequence[bytes], i: int, j: int) -> Iterator[Pair]:
    """Finds the places from (i, j) on where both lists end a unit, while their tokens agree."""
    x = y = 0  # how much of a[i] and of b[j] is used up
    while i < len(a) and j < len(b):
        size = min(len(a[i]) - x, len(b[j]) - y)
        if a[i][x : x + size] != b[j][y : y + size]:
            return
        i, x = (i + 1, 0) if x + size == len(a[i]) else (i, x + size)
        j, y = (j + 1, 0) if y + size == len(b[j]) else (j, y + size)
        if x == y == 0:
            yield i, j
