"""Says what has to be known of a formatter to cut a file for it."""

import abc
import ast
import io
import tokenize

from lintkit.attribution.languages.python import UNPARSABLE
from lintkit.tools.excerpts.newer_syntax import newer_syntax
from lintkit.tools.excerpts.source import STAND_IN, Source

# These end a line for a formatter, but not for git.
_OTHER_LINE_ENDS = (
    *(bytes([byte]) for byte in b"\f\v\x1c\x1d\x1e"),
    *map(str.encode, "\x85\u2028\u2029"),
)


class Rules(abc.ABC):
    #: How many statements on either side of a change it can reach.
    neighbours = 1

    @abc.abstractmethod
    def text_acts_far(self, text: bytes) -> bool:
        """Tells whether the formatter may lay out a line of it by something far from that line."""

    def statements_act_far(self, source: Source) -> bool:
        """Tells the same as `text_acts_far`, for what only a syntax tree shows."""
        return False

    def always_kept(self, source: Source) -> list[ast.stmt]:
        return newer_syntax(source)

    def signature(self, source: Source) -> object:
        """Gives what the formatter makes of a file as a whole.

        A change must leave this as it is.
        """
        return None

    def admits(self, text: bytes) -> bool:
        return STAND_IN not in text and _is_plain(text) and not self.text_acts_far(text)

    def read(self, lines: list[bytes]) -> Source | None:
        """Parses the lines, or gives None if they cannot be cut."""
        try:
            source = Source(lines)
        except UNPARSABLE:
            return None
        return None if self.statements_act_far(source) else source


def _is_plain(text: bytes) -> bool:
    """Formatters give every line the same end, and take the encoding from the first lines."""
    crlf = text.count(b"\r\n")
    if text.count(b"\r") != crlf or crlf not in (0, text.count(b"\n")) or not text.endswith(b"\n"):
        return False
    if any(end in text for end in _OTHER_LINE_ENDS):
        return False
    try:
        return tokenize.detect_encoding(io.BytesIO(text).readline)[0] == "utf-8"
    except SyntaxError:
        return False
