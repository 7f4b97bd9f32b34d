"""Finds the top-level parts of a file in which no block may keep its old indentation."""

import itertools
import re
from collections.abc import Iterator, Sequence

from lintkit.attribution.indentation import Indent, headers_of
from lintkit.attribution.languages.language import Language
from lintkit.attribution.pieces import Piece


def rigid_sections(
    pieces: Sequence[Piece], indents: Sequence[Indent], language: Language
) -> Iterator[range]:
    """Finds each section that can be re-indented only whole, and only as the tool does it."""
    starts = [n for n, one in enumerate(indents) if n and _starts_section(pieces[one.index])]
    for first, end in itertools.pairwise([0, *starts, len(indents)]):
        inside = indents[first:end]
        if any(indent.has != indent.wanted for indent in inside):
            # The gaps at its two ends are no part of it.
            start = inside[0].index if first else 1
            stop = (indents[end].index if end < len(indents) else len(pieces)) - 1
            if not (language.has_plain_blocks and _keeps_blocks(pieces[start:stop], inside)):
                yield range(start, stop)


def _starts_section(piece: Piece) -> bool:
    """Tells whether a word stays at the margin here. A sign may start a comment, in any block."""
    start = rb"""(?:- +)?["']?(\w+)"""
    before, after = (re.match(start, text) for text in (piece.text, piece.formatted[0]))
    return bool(before and after and before[1] == after[1])


def _keeps_blocks(pieces: Sequence[Piece], indents: Sequence[Indent]) -> bool:
    """Tells whether the tool leaves every piece in the block where it was."""
    if not all(piece.same_tokens or piece.one_level for piece in pieces):
        return False
    return headers_of([one.has for one in indents]) == headers_of([one.wanted for one in indents])
