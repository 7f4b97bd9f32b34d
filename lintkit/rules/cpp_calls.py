"""Finds calls in C++ that need not compile: macros are not expanded, and brackets may be open.

A parser would misread the macros that matter here, so this only tells code from comments and
literals, and pairs brackets.
"""

import bisect
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# Each branch starts with a fixed character, which lets the search skip ahead.
_TOKEN = re.compile(
    r"""
      //(?:[^\n\\]++|\\\n?)*+
    | /\*
    | "(?<=R")(?<!\w\w\wR")(?:(?<!\wR")|(?<=\b[uUL]R")|(?<=u8R"))(?P<delimiter>[^()\\\s"]{0,16})\(
    | "(?P<string>(?:[^"\\\n]++|\\.)*+)"
    | '(?:[^'\\\n]++|\\.)++'
    """,
    re.VERBOSE | re.DOTALL,
)
_OPEN_NUMBER = re.compile(r"(?<![\w'])\d[\w.']*\Z")
_CALL = re.compile(r"(?<![\w$])([^\W\d][\w$]*+(?:::\w++)*+)\s*+(?:<[\w\s:,*&<>]{0,200}>\s*+)?\(")
_ESCAPE = re.compile(r"\\(?:x[\da-fA-F]+|[0-7]{1,3}|u\w{4}|U\w{8}|.)")
_DEFINE = re.compile(r"#\s*define\s+\Z")


class Literal(NamedTuple):
    """Describes a string literal."""

    start: int
    end: int
    length: int  # an escape counts as one character


class Call(NamedTuple):
    name: str
    start: int
    arguments: int  # just past the opening bracket
    end: int  # at the closing one, or where the statement ends without it


class Source:
    """Holds a text, and two copies of it with spaces in place of some parts."""

    def __init__(self, text: str) -> None:
        text = text.replace("\r", "\n")  # to a compiler, a lone one ends a comment too
        self._literals: list[Literal] = []
        uncommented: list[str] = []
        bare: list[str] = []
        done = 0
        for start, end, length in _comments_and_literals(text):
            code, blank = text[done:start], " " * (end - start)
            is_comment = text[start] == "/"
            uncommented += code, blank if is_comment else text[start:end]
            bare += code, blank if is_comment else text[start] + blank[1:]
            if length is not None:
                self._literals.append(Literal(start, end, length))
            done = end
        #: Without comments, or the backslashes that continue a line.
        self.code = "".join((*uncommented, text[done:])).replace("\\\n", " \n")
        #: Also with only the opening quote of each literal.
        self.bare = "".join((*bare, text[done:])).replace("\\\n", " \n")

    def calls(self, is_wanted: Callable[[str], bool]) -> Iterator[Call]:
        """Gives the calls of `a::b::name` for which that, `b::name` or `name` is wanted."""
        for found in _CALL.finditer(self.bare):
            name, start = found[1], found.start()
            while "::" in name and not is_wanted(name):
                name = name.partition("::")[2]
            if is_wanted(name) and not _DEFINE.search(self.bare, max(start - 80, 0), start):
                yield Call(name, start, found.end(), self.closing(found.end()))

    def closing(self, start: int) -> int:
        """Finds where the bracket that is open at `start` closes.

        A statement's end closes it too.
        """
        depth = braces = 0
        for mark in re.compile(r"[(){};]").finditer(self.bare, start):
            depth += (mark[0] == "(") - (mark[0] == ")")
            braces += (mark[0] == "{") - (mark[0] == "}")
            if depth < 0 or braces < 0 or (mark[0] == ";" and not braces):
                return mark.start()
        return len(self.bare)

    def literals(self, start: int, end: int) -> list[Literal]:
        """Picks the literals that lie between `start` and `end`, in whole or in part."""
        first = bisect.bisect_right(self._literals, start, key=lambda literal: literal.end)
        last = bisect.bisect_left(self._literals, end, key=lambda literal: literal.start)
        return self._literals[first:last]


def _comments_and_literals(text: str) -> Iterator[tuple[int, int, int | None]]:
    """Yields the start, the end and a string's length. One that never closes is taken for code."""
    never_closed = set()
    at = 0
    while found := _TOKEN.search(text, at):
        start, at = found.span()
        if found["string"] is not None:
            yield start, at, len(_ESCAPE.sub("x", found["string"].replace("\\\n", "")))
        elif found[0] == "/*" or found["delimiter"] is not None:
            closer = "*/" if found[0] == "/*" else f'){found["delimiter"]}"'
            if closer in never_closed or (close := text.find(closer, at)) < 0:
                never_closed.add(closer)
                continue
            yield start, close + len(closer), None if found[0] == "/*" else close - at
            at = close + len(closer)
        elif text[start] == "'" and _OPEN_NUMBER.search(text, max(start - 200, 0), start):
            at = start + 1  # a digit separator, as in 1'000
        else:
            yield start, at, None
