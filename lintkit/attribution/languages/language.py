"""Says what cutting assumes of an unknown language. The known ones refine it."""

from collections.abc import Sequence

from msgspec import Struct

WHITE_SPACE = b" \t\r\n\f\v"


class Unit(Struct):
    """Names `lines[start:end]`, the least text that can be replaced alone."""

    start: int
    end: int
    structural: bool = True  # its indentation tells which block it is in
    verbatim: frozenset[int] = frozenset()  # lines whose leading space is not indentation


class Language:
    name = "text"
    #: Whether re-indenting part of a block can change its meaning.
    indentation_matters = True
    #: Whether leading space alone says which block a unit is in. In YAML, `-   key:` does too.
    has_plain_blocks = False
    #: Whether no block goes on past a unit at the margin. A string might, in an unknown language.
    margin_ends_blocks = False

    def units(self, lines: Sequence[bytes]) -> list[Unit]:
        """Splits a file into units, leaving out the blank lines between them."""
        return [Unit(n, n + 1) for n, line in enumerate(lines) if line.strip()]

    def tokens(self, text: bytes) -> bytes:
        """Strips a unit of what formatters add and remove. The result is never empty."""
        return text.translate(None, WHITE_SPACE)

    def code(self, text: bytes) -> bytes | None:
        """Gives a file less its comments, line for line, with one spelling for each literal.

        Gives None if lintkit cannot read the language, so that any character may count.
        """
        return None

    def remark(self, before: bytes, after: bytes) -> str | None:
        """Says what a person should know before accepting this replacement."""
        return None
