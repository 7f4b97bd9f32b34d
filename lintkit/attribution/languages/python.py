"""Python: logical lines, and the guard that keeps a fix from changing what a file means."""

import ast
import sys
import threading
import tokenize
import warnings
from codecs import BOM_UTF8
from collections.abc import Sequence

from lintkit.attribution.languages.language import WHITE_SPACE, Language, Unit
from lintkit.model.errors import Refusal

# `catch_warnings` changes global state, and so does `ast.parse` in Python 3.11.
_parsing = threading.Lock()
_LAYOUT = (tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse(text: bytes, version: tuple[int, int] | None = None) -> ast.Module:
    """Raises one of `UNPARSABLE`."""
    with _parsing, warnings.catch_warnings(action="ignore"):
        return ast.parse(text, feature_version=version)


class Python(Language):
    def units(self, lines: Sequence[bytes]) -> list[Unit]:
        """Logical lines, and comments that stand alone."""
        try:
            return _logical_lines(lines)
        except (tokenize.TokenError, SyntaxError):
            return [Unit(0, len(lines))]

    def tokens(self, text: bytes) -> bytes:
        return text.translate(None, WHITE_SPACE + b"\\;,'\"()").lower() or b"()"

    def damage(self, before: bytes, after: bytes, same_meaning: bool) -> str | None:
        try:
            tree = parse(before)
        except UNPARSABLE as error:
            python = "Python {}.{}".format(*sys.version_info)
            raise Refusal(
                f"{python} cannot parse this ({getattr(error, 'msg', error)}), so lintkit cannot "
                "tell that reformatting is safe. Correct the line, run lintkit on a newer Python, "
                "or exclude the file.", getattr(error, "lineno", None)
            ) from None
        try:
            changed = parse(after)
        except UNPARSABLE:
            return "would no longer be valid Python"
        if same_meaning and not _same_tree(tree, changed):
            return "would change its meaning"
        return None


def _same_tree(first: ast.AST, second: ast.AST) -> bool:
    """As comparing `ast.dump`s, but a long chain of operators cannot overflow the stack."""
    todo: list[tuple[object, object]] = [(first, second)]
    while todo:
        a, b = todo.pop()
        if type(a) is not type(b):
            return False
        if isinstance(a, ast.AST):
            todo += [(getattr(a, name, None), getattr(b, name, None)) for name in a._fields]
        elif isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
            todo += zip(a, b, strict=True)
        elif a != b:
            return False
    return True


def _logical_lines(lines: Sequence[bytes]) -> list[Unit]:
    # Only ASCII decides where a line ends, so any other byte can pass as a letter.
    letters = bytes(range(128)).replace(b"\r", b" ") + b"x" * 128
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
