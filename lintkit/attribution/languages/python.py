"""Reads Python as far as cutting needs: logical lines, comments and literals."""

import ast
import re
import threading
import tokenize
import warnings
from codecs import BOM_UTF8
from collections.abc import Sequence

from lintkit.attribution.languages.language import WHITE_SPACE, Language, Unit

# `catch_warnings` changes global state.
_parsing = threading.Lock()
_LAYOUT = (tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_COMMENT_OR_LITERAL = rb"""(?sxi)
    (?P<comment> \#[^\n]* )
    | (?P<prefix> \b[rbuft]{1,2} )?
      (?P<string> (?P<triple>"{3}|'{3}) (?:\\.|[^\\])*? (?P=triple)
                | (?P<quote>["']) (?:\\\r?.|[^\\\n])*? (?P=quote) )
    | (?P<number> (?<!\w) (?: 0[xob]\w+ | \.?\d[\d_.]* (?:e[-+]?[\d_]+)? j? ) )
"""


def parse(text: bytes, version: tuple[int, int] | None = None) -> ast.Module:
    """Parses a module without printing warnings, or raises one of `UNPARSABLE`."""
    with _parsing, warnings.catch_warnings(action="ignore"):
        return ast.parse(text, feature_version=version)


class Python(Language):
    name = "Python"
    has_plain_blocks = True
    margin_ends_blocks = True

    def units(self, lines: Sequence[bytes]) -> list[Unit]:
        """Makes a unit of each logical line, and of each comment that stands alone."""
        try:
            return _logical_lines(lines)
        except tokenize.TokenError, SyntaxError:
            return [Unit(0, len(lines))]

    def tokens(self, text: bytes) -> bytes:
        return text.translate(None, WHITE_SPACE + b"\\;,'\"()").lower() or b"()"

    def code(self, text: bytes) -> bytes:
        return re.sub(_COMMENT_OR_LITERAL, _as_code, text)


def without_prose(text: bytes) -> bytes:
    """Leaves out the comments and the literals."""
    return re.sub(_COMMENT_OR_LITERAL, b" ", text)


def _as_code(found: re.Match[bytes]) -> bytes:
    if string := found["string"]:
        prefix = bytes(sorted((found["prefix"] or b"").lower().replace(b"u", b"")))
        string = re.sub(rb"\\[xuU][0-9a-fA-F]+", lambda escape: escape[0].lower(), string)
        # A word in a string is not the same word in code: `-> "A"` needs no `A` yet, `-> A` does.
        return prefix + re.sub(rb"\w+", b"\\g<0>\xff", string)
    try:
        return repr(complex(found[0].decode())).encode() if found["number"] else b""
    except ValueError:
        return found[0].lower()  # not decimal


def _logical_lines(lines: Sequence[bytes]) -> list[Unit]:
    # Only ASCII decides where a line ends, so any other byte can pass as a letter. So does NUL,
    # which the tokenizer refuses.
    letters = b"x" + bytes(range(1, 128)).replace(b"\r", b" ") + b"x" * 128
    source = (
        line.removeprefix(BOM_UTF8).rstrip(b"\r\n").translate(letters).decode() + "\n"
        for line in lines
    )
    units = []
    done = 0  # lines that are accounted for
    starts: set[int] = set()  # lines of the open statement that follow a free line break
    is_open = False
    for token in tokenize.generate_tokens(source.__next__):
        row = token.end[0]
        if token.type == tokenize.NL and is_open:
            starts.add(row)
        elif token.type in (tokenize.NL, tokenize.NEWLINE):
            if is_open:
                units.append(Unit(done, row, True, frozenset(range(done + 1, row)) - starts))
            elif any(line.strip() for line in lines[done:row]):
                units.append(Unit(done, row, structural=False))
            done, starts, is_open = row, set(), False
        elif token.type not in _LAYOUT and token.type != tokenize.COMMENT:
            is_open = True
    return [*units, Unit(done, len(lines))] if done < len(lines) else units
