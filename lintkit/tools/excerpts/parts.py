"""Cuts a long Python file into excerpts that cover it, and joins what a formatter makes of them."""

import bisect
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.attribution.languages.python import UNPARSABLE
from lintkit.attribution.languages.python_statements import DEFINITIONS
from lintkit.model.edits import split_lines
from lintkit.tools.excerpts.rules import Rules
from lintkit.tools.excerpts.source import Source, without


class Part(NamedTuple):
    #: Its own lines, with their neighbours and headers.
    lines: list[bytes]
    #: Where its own lines begin and end, each at the start of a statement. None is the file's edge.
    edges: tuple[int | None, int | None]

    def own(self, formatted: bytes) -> bytes | None:
        """Gives what became of its own lines, or None if they cannot be told from the others."""
        lines = split_lines(formatted)
        if lines == self.lines:
            return b"".join(lines[slice(*self.edges)])
        try:
            before, after = Source(self.lines), Source(lines)
        except UNPARSABLE:
            return None
        if before.depths != after.depths:
            return None
        start, end = (
            None if edge is None else after.starts[before.starts.index(edge)] for edge in self.edges
        )
        return b"".join(lines[start:end])


def cut(text: bytes, count: int, rules: Rules) -> Sequence[Part]:
    """Cuts a file into up to `count` parts of about the same size, or into none if it cannot."""
    lines = split_lines(text)
    if not rules.admits(text) or not (source := rules.read(lines)):
        return ()
    if not (cuts := _cuts(source, count)):
        return ()
    parts = []
    for start, end in itertools.pairwise([None, *cuts, None]):
        own = range(start or 0, len(lines) if end is None else end + 1)
        short, origins = without(lines, source.left_out(own, rules.neighbours))
        first, last = (None if edge is None else origins.index(edge) for edge in (start, end))
        parts.append(Part(short, (first, last)))
    return parts


def _cuts(source: Source, count: int) -> list[int]:
    """Finds the lines that start a definition or an outermost statement. None is joined."""
    offsets = [0, *itertools.accumulate(map(len, source.lines))]
    places = [
        start
        for start, depth, one in zip(source.starts, source.depths, source.statements, strict=True)
        if (not depth or isinstance(one, DEFINITIONS)) and source.starts_its_line(one)
    ]
    wanted = (offsets[-1] * n // count for n in range(1, count))
    found = {bisect.bisect(places, offset, key=offsets.__getitem__) for offset in wanted}
    return [places[n] for n in sorted(found) if 0 < n < len(places)]
