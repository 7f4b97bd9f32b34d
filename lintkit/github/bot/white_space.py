"""Tells whether a fix changes nothing but white space. When in doubt, it says no.

This guards pushes to forks, whose authors choose both texts. It shares no logic with what cuts
fixes into pieces.
"""

import ast
import os

from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.attribution.languages.python import parse
from lintkit.github.bot.cpp_tokens import cpp_tokens


def objection(path: str, before: bytes, after: bytes) -> str | None:
    """Says why the change from `before` to `after` is more than white space, if it is."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".py", ".pyi"):
        return _in_python(before, after)
    if suffix in CPP_SUFFIXES:
        return _in_cpp(before, after)
    return "it is neither Python nor C++"


def _in_python(before: bytes, after: bytes) -> str | None:
    if _printed(before) != _printed(after):
        return "the fix changes more than white space"
    if _interpreter(before) != _interpreter(after):
        return "the fix changes its #! line"
    try:
        same = ast.dump(parse(before)) == ast.dump(parse(after))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return "its syntax tree cannot be read"
    return None if same else "the fix changes its syntax tree"


def _in_cpp(before: bytes, after: bytes) -> str | None:
    tokens = cpp_tokens(before)
    if tokens is None:
        return "compilers may not agree on its tokens"
    return None if tokens == cpp_tokens(after) else "the fix changes its tokens"


def _printed(text: bytes) -> bytes:
    """Drops white space, but not a lone carriage return: Python ends a line there, a diff not."""
    return text.replace(b"\r\n", b"\n").translate(None, b" \t\n")


def _interpreter(text: bytes) -> bytes | None:
    return text.partition(b"\n")[0].rstrip(b" \t") if text.startswith(b"#!") else None
