"""Splits C, C++ and CUDA into preprocessing tokens, with the white space that has meaning."""

import bisect
import itertools
import re
from codecs import BOM_UTF8

_SPLICE = b"\\\n"
# Compilers and their options differ on these: a trigraph, white space after a splice's backslash,
# a carriage return that stands alone, and a null byte.
_DOUBTFUL = re.compile(rb"\?\?[=/'()!<>-]|\\[ \t\f\v]+\n|[\r\0]")
_TOKEN = re.compile(
    rb"""
      (?P<space> [ \t]+ )
    | (?P<line_end> \n )
    | (?P<comment> //[^\n]* | /\*.*?(?:\*/|\Z) )
    | (?P<raw> (?:u8|[uUL])?R"(?P<mark>[^()\\\s]{0,16})\(.*?(?:\)(?P=mark)"|\Z) WORD* )
    | (?:u8|[uUL])? (?: "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' ) WORD*
    | ["'][^\n]*                    # a quote that is not closed, as in: #error don't
    | \.?\d (?: [eEpP][+-] | '\w | \. | WORD )*+
    | WORD+
    | <::[:>]? | <<<=? | >>>=?      # what C++11 and CUDA do not split at the longest operator
    | %:%: | \.\.\. | <=> | ->\* | <<=? | >>=? | <[:%] | [:%]> | %: | :: | \.\* | -> | \#\#
    | \+\+ | -- | && | \|\| | [-+*/%^&|=!<>]=
    | .
    """.replace(b"WORD", rb"[\w$\\\x80-\xff]"),
    re.VERBOSE | re.DOTALL,
)
_HEADER_NAME = re.compile(rb'<[^>\n]*>|"[^"\n]*"')
_HASHES = (b"#", b"%:")
_INCLUDES = (b"include", b"include_next", b"import", b"embed")
_QUESTIONS = (b"__has_include", b"__has_include_next", b"__has_embed")
_MODULE_LINE = re.compile(rb'(export[ \t]+)?(import|module)\b[ \t]*[\w<":;]')


def cpp_tokens(text: bytes) -> list[object] | None:
    """Splits C++ so that only white space, between tokens or in comments, makes no difference.

    None if that cannot be told.
    """
    text = text.replace(b"\r\n", b"\n")
    if _DOUBTFUL.search(text):
        return None
    pieces = text.removeprefix(BOM_UTF8).split(_SPLICE)
    splices = list(itertools.accumulate(map(len, pieces[:-1])))
    source = b"".join(pieces)
    tokens: list[object] = [text.startswith(BOM_UTF8)]
    line: list[bytes] = []  # its tokens so far, less comments
    in_directive = after_space = False
    at = 0
    while at < len(source):
        found = _header_name(line, source, at) or _TOKEN.match(source, at)
        assert found
        kind, token, start, at = found.lastgroup, found[0], at, found.end()
        inner = splices[bisect.bisect_right(splices, start) : bisect.bisect_left(splices, at)]
        if kind == "raw" and inner:
            return None  # there it is no splice, so the string may not end where it seems to
        if kind == "line_end":
            if in_directive:
                tokens.append("end of directive")
            line, in_directive = [], False
        elif kind == "comment":
            tokens.append(token.translate(None, b" \t\n"))
        elif kind != "space":
            if not line and (token in _HASHES or _MODULE_LINE.match(source, start)):
                tokens.append("directive")
                in_directive = True
            if token == b"(" and len(line) == 3 and line[0] in _HASHES and line[1] == b"define":
                tokens.append("body" if after_space else "parameters")
            tokens.append((token, *(splice - start for splice in inner)))
            line.append(token)
        after_space = kind in ("space", "comment")
    return [*tokens, "end of directive"] if in_directive else tokens


def _header_name(line: list[bytes], source: bytes, at: int) -> re.Match[bytes] | None:
    """Reads a header's name, in which spaces count and there are no comments or escapes."""
    included = len(line) == 2 and line[0] in _HASHES and line[1] in _INCLUDES
    imported = line in ([b"import"], [b"export", b"import"])
    asked_for = len(line) > 1 and line[-2] in _QUESTIONS and line[-1] == b"("
    return _HEADER_NAME.match(source, at) if included or imported or asked_for else None
