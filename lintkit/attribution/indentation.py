"""Decides the indentation that each piece is held to.

That is the formatter's, except in a block that was already indented wrongly. Say that the style
asks for four spaces, the base has the first two of these lines, and you add the third:

    def area(w, h):
      size = w * h
      return size+1

The formatter wants both inner lines at four spaces. Moving your line alone would break the block,
and moving both would rewrite old code. So two spaces are a habit of this block, your line is held
to them, and its fix is `  return size + 1`.

Each piece of code thus has three indentations: the one that it `has`, the one `wanted` by the
formatter, and the one that it is `held` to.
"""

import collections
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from lintkit.attribution.align import Pair
from lintkit.attribution.pieces import Piece, leading_space
from lintkit.model.edits import split_lines


class Indent(Struct):
    """Describes the indentation of one piece of code."""

    index: int  # of the piece
    has: bytes
    wanted: bytes  # by the formatter
    held: bytes  # what it is held to
    header: Indent | None = None  # the piece that opens its block

    @property
    def block(self) -> tuple[int, bytes]:
        return self.header.index if self.header else -1, self.wanted


class Indentation:
    """Holds the indentation of a file's pieces. Call `learn` for each base, and then `decide`."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        self.indents: list[Indent] = []
        self._old: dict[int, list[bytes]] = {}  # the base's habits that each piece may follow
        self._old_nearby: set[object] = set()  # the habits of the blocks under one block
        self._held: dict[int, bytes] = {}
        code = [index for index, piece in enumerate(pieces) if piece.structural]
        spaces = [leading_space(pieces[index].formatted[0]) for index in code]
        for index, wanted, above in zip(code, spaces, headers_of(spaces), strict=True):
            header = None if above is None else self.indents[above]
            has = leading_space(pieces[index].text)
            self.indents.append(Indent(index, has, wanted, wanted, header))

    def learn(self, base: Indentation, line_map: Mapping[int, int]) -> None:
        """Notes the habits of `base`: those of each piece's old neighbours, or of its block."""
        habits = base._habits()
        at_line = {base._line(indent): indent for indent in base.indents}
        first_under = {base._line(one.header): one for one in reversed(habits) if one.header}
        is_habit = {indent.index for indent in habits}
        for indents in (self.indents, self.indents[::-1]):
            neighbours: dict[tuple[int, bytes], Indent] = {}  # the last old piece of each block
            for indent in indents:
                same = at_line.get(line_map.get(self._line(indent), -1))
                if same and same.wanted == indent.wanted:
                    self._old.setdefault(indent.index, []).append(same.has)
                    if same.index in is_habit:
                        neighbours[indent.block] = same
                old = neighbours.get(indent.block)
                if indent.header and not old:
                    old = first_under.get(line_map.get(self._line(indent.header), -1))
                if old and old.wanted == indent.wanted:
                    self._old.setdefault(indent.index, []).append(old.has)
                    if indent.header:
                        self._old_nearby.add((indent.header.block, indent.wanted, old.has))

    def _habits(self) -> list[Indent]:
        """Lists the pieces whose indentation a new line may follow.

        One stray line is no habit, unless it is a whole inner block or a label.
        """
        alike = collections.Counter((indent.block, indent.has) for indent in self.indents)
        sizes = collections.Counter(indent.block for indent in self.indents)

        def is_habit(indent: Indent) -> bool:
            is_label = self._pieces[indent.index].text.rstrip().endswith(b":")
            stands_alone = is_label or (indent.header is not None and sizes[indent.block] == 1)
            return stands_alone or alike[indent.block, indent.has] > 1

        return list(filter(is_habit, self.indents))

    def decide(self, indentation_matters: bool) -> None:
        """Settles what each piece is held to, from the top of the file down."""
        for indent in self.indents:
            indent.held = self._held_to(indent, indentation_matters)
            self._held[indent.index] = indent.held
        self._place_comments()

    def _held_to(self, indent: Indent, indentation_matters: bool) -> bytes:
        header = indent.header
        under_header = (
            header.held + indent.wanted[len(header.wanted) :] if header else indent.wanted
        )
        if indentation_matters and header and header.held != header.has:
            return under_header
        old = self._old.get(indent.index, [])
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
        """Holds each comment to the same as the next code at its depth, or else the last."""
        following = iter(self.indents)
        after = next(following, None)
        last: dict[bytes, bytes] = {}
        for index, piece in enumerate(self._pieces):
            if after and after.index == index:
                last[after.wanted] = after.held
                after = next(following, None)
            elif not piece.is_gap and piece.formatted:
                wanted = leading_space(piece.formatted[0])
                held = after.held if after and after.wanted == wanted else last.get(wanted, wanted)
                self._held[index] = wanted if leading_space(piece.text) == wanted else held

    def replacement(self, index: int) -> bytes:
        """Gives the formatted text of a piece, moved to the indentation that it is held to."""
        piece = self._pieces[index]
        if index not in self._held:
            return piece.replacement
        wanted, held = leading_space(piece.formatted[0]), self._held[index]
        # Not a line that the formatter passed through: it would move again on every pass.
        as_it_was = set(split_lines(piece.text)[1:])
        lines = list(piece.formatted)
        for n, line in enumerate(lines):
            stays = n in piece.verbatim or (n and line in as_it_was) or not line.strip()
            if not stays and line.startswith(wanted):
                lines[n] = held + line[len(wanted) :]
        return b"".join(lines)

    def moving_blocks(self) -> Iterator[Pair]:
        """Pairs the neighbouring pieces of each block that must be re-indented."""
        last: Indent | None = None
        outermost: Indent | None = None  # the first piece of the block that is moving
        for indent in self.indents:
            moves = indent.held != indent.has
            inside = outermost and _width(indent.wanted) >= _width(outermost.wanted)
            if last and inside and (indent.wanted or moves):
                yield last.index, indent.index
            else:
                outermost = indent if moves else None
            last = indent

    def release(self, section: range) -> None:
        """Gives these pieces the tool's own indentation."""
        for index in section:
            self._held.pop(index, None)

    def _line(self, indent: Indent) -> int:
        return self._pieces[indent.index].start


def headers_of(spaces: Sequence[bytes]) -> list[int | None]:
    """Finds the header of each indentation: the index of the last smaller one before it."""
    headers: list[int | None] = []
    open_blocks: list[int] = []
    for place, space in enumerate(spaces):
        while open_blocks and _width(spaces[open_blocks[-1]]) >= _width(space):
            open_blocks.pop()
        headers.append(open_blocks[-1] if open_blocks else None)
        open_blocks.append(place)
    return headers


def _width(space: bytes) -> int:
    return len(space.expandtabs())


def _step(indent: Indent) -> int:
    return _width(indent.has) - (_width(indent.header.has) if indent.header else 0)
