"""Reads C, C++ and CUDA as far as cutting needs: macros, comments and literals."""

import re
from collections.abc import Sequence

from lintkit.attribution.languages.language import WHITE_SPACE, Language, Unit

CPP_SUFFIXES = (
    ".c",
    ".cc",
    ".cpp",
    ".cxx",
    ".c++",
    ".h",
    ".hh",
    ".hpp",
    ".hxx",
    ".h++",
    ".cu",
    ".cuh",
)
_RAW_STRING = rb'\b(?:u8|[uUL])?R"([^()\\\s"]{0,16})\('
COMMENT_OR_LITERAL = rb"""(?sx)
    (?P<comment> //[^\n]* | /\*.*?\*/ )
    | \b(?:u8|[uUL])?R"(?P<mark>[^()\\\s"]{0,16})\(.*?\)(?P=mark)"
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])'
    | (?P<number> \b\d[\w']* )
"""


class Cpp(Language):
    name = "C++"
    indentation_matters = False

    def units(self, lines: Sequence[bytes]) -> list[Unit]:
        """Makes a unit of each line, except that a macro or a raw string is one unit."""
        units = []
        start = 0
        while start < len(lines):
            end = _end_of_unit(lines, start)
            if first := lines[start].strip():
                structural = not first.startswith(b"#")
                units.append(Unit(start, end, structural, frozenset(range(start + 1, end))))
            start = end
        return units

    def tokens(self, text: bytes) -> bytes:
        return text.translate(None, WHITE_SPACE + b"\\") or super().tokens(text)

    def code(self, text: bytes) -> bytes:
        return re.sub(COMMENT_OR_LITERAL, _as_code, text)

    def remark(self, before: bytes, after: bytes) -> str | None:
        include = re.compile(rb'^\s*#\s*include\s*([<"][^>"\n]*)', re.MULTILINE)
        if include.findall(before) != include.findall(after):
            return "#include lines are moved or dropped, so check that it still builds"
        return None


def _as_code(found: re.Match[bytes]) -> bytes:
    if found["comment"]:
        return b" " + b"\n" * found[0].count(b"\n")
    return found[0].lower().replace(b"'", b"") if found["number"] else found[0]


def _end_of_unit(lines: Sequence[bytes], at: int) -> int:
    closing = b""  # what ends the raw string that is open
    while at < len(lines):
        rest = lines[at]
        at += 1
        while closing in rest:
            rest = rest[rest.index(closing) + len(closing) :]
            opened = re.search(_RAW_STRING, rest) if b'R"' in rest else None
            if not opened or b"//" in rest[: opened.start()]:
                closing = b""
                break
            closing, rest = b')%b"' % opened[1], rest[opened.end() :]
        if not closing and not rest.rstrip().endswith(b"\\"):
            break
    return at
