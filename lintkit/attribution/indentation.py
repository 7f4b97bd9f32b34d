"""Decides the indentation that each piece is held to.

That is the formatter's, except in a block that was already indented wrongly: a new line there
can only follow its neighbours, so the block keeps what it has.
"""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from lintkit.attribution.align import Pair
from lintkit.attribution.pieces import Piece
from lintkit.model.edits import split_lines


class Indent(Struct):
    """The indentation of one piece of code."""

    index: int  # of the piece
    has: bytes
    wanted: bytes  # by the formatter
    held: bytes  # what it is held to
    header: "Indent | None" = None  # the piece that opens its block

    @property
    def block(self) -> tuple[int, bytes]:
        return self.header.index if self.header else -1, self.wanted


class Indentation:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        self._indents: list[Indent] = []
        self._old: dict[tuple[int, bytes], list[bytes]] = {}  # what the base had in each block
        self._old_nearby: set[object] = set()  # the same for the blocks under one block
        self._held: dict[int, bytes] = {}
        open_blocks: list[Indent] = []
        for index, piece in enumerate(pieces):
            if piece.structural:
                wanted = _leading(piece.formatted[0])
                while open_blocks and _width(open_blocks[-1].wanted) >= _width(wanted):
                    open_blocks.pop()
                header = open_blocks[-1] if open_blocks else None
                open_blocks.append(Indent(index, _leading(piece.text), wanted, wanted, header))
                self._indents.append(open_blocks[-1])

    def learn(self, base: "Indentation", line_map: Mapping[int, int]) -> None:
        """Notes the indentation that each block had in `base`, by its lines or by its header."""
        at_line = {base._line(indent): indent for indent in base._indents}
        under_line = {
            base._line(indent.header): indent
            for indent in reversed(base._indents) if indent.header
        }
        for indent in self._indents:
            earlier = [at_line.get(line_map.get(self._line(indent), -1))]
            if indent.header:
                earlier.append(under_line.get(line_map.get(self._line(indent.header), -1)))
            for old in earlier:
                if old and old.wanted == indent.wanted:
                    known = self._old.setdefault(indent.block, [])
                    if old.has not in known:
                        known.append(old.has)
                    if indent.header:
                        self._old_nearby.add((indent.header.block, indent.wanted, old.has))

    def decide(self, indentation_matters: bool) -> None:
        for indent in self._indents:
            indent.held = self._held_to(indent, indentation_matters)
            self._held[indent.index] = indent.held
        self._place_comments()

    def _held_to(self, indent: Indent, indentation_matters: bool) -> bytes:
        header = indent.header
        under_header = header.held + indent.wanted[len(header.wanted):] if header else indent.wanted
        if indentation_matters and header and header.held != header.has:
            return under_header
        old = self._old.get(indent.block, [])
        if indent.has == indent.wanted or indent.has in old:
            return indent.has
        if old and not indentation_matters:
            return indent.wanted if indent.wanted in old else old[0]
        if header and header.held != header.wanted:
            # A new block in wrongly indented code may take the same step as the code around it.
            # So may one that copies the block beside it, as a new `case` does.
            copies = (header.block, indent.wanted, indent.has) in self._old_nearby
            follows = _step(indent) == _step(header) or (copies and not indentation_matters)
            return indent.has if follows else under_header
        return indent.wanted

    def _place_comments(self) -> None:
        """A comment is held to the same as the code at its depth: the next, else the last."""
        following = iter(self._indents)
        after = next(following, None)
        last: dict[bytes, bytes] = {}
        for index, piece in enumerate(self._pieces):
            if after and after.index == index:
                last[after.wanted] = after.held
                after = next(following, None)
            elif not piece.is_gap and piece.formatted:
                wanted = _leading(piece.formatted[0])
                held = after.held if after and after.wanted == wanted else last.get(wanted, wanted)
                self._held[index] = wanted if _leading(piece.text) == wanted else held

    def replacement(self, index: int) -> bytes:
        """The formatted text of a piece, moved to the indentation that it is held to."""
        piece = self._pieces[index]
        if index not in self._held:
            return piece.replacement
        wanted, held = _leading(piece.formatted[0]), self._held[index]
        # Not a line that the formatter passed through: it would move again on every pass.
        as_it_was = set(split_lines(piece.text)[1:])
        lines = list(piece.formatted)
        for n, line in enumerate(lines):
            stays = n in piece.verbatim or (n and line in as_it_was) or not line.strip()
            if not stays and line.startswith(wanted):
                lines[n] = held + line[len(wanted):]
        return b"".join(lines)

    def moving_blocks(self) -> Iterator[Pair]:
        """Pairs of neighbouring pieces in a block that must be re-indented."""
        last: Indent | None = None
        outermost: Indent | None = None  # the first piece of the block that is moving
        for indent in self._indents:
            moves = indent.held != indent.has
            inside = outermost and _width(indent.wanted) >= _width(outermost.wanted)
            if last and inside and (indent.wanted or moves):
                yield last.index, indent.index
            else:
                outermost = indent if moves else None
            last = indent

    def _line(self, indent: Indent) -> int:
        return self._pieces[indent.index].start


def _leading(text: bytes) -> bytes:
    return text[:len(text) - len(text.lstrip(b" \t"))]


def _width(space: bytes) -> int:
    return len(space.expandtabs())


def _step(indent: Indent) -> int:
    return _width(indent.has) - (_width(indent.header.has) if indent.header else 0)
