"""What makes yapf format a statement by something far away from it. Such files go to it whole."""

import ast
import io
import re
import tokenize
from collections.abc import Sequence

from lintkit.attribution.languages.python_statements import DEFINITIONS, bodies, end_of

# These end a line for yapf, but not for git.
_OTHER_LINE_ENDS = (
    *(bytes([byte]) for byte in b"\f\v\x1c\x1d\x1e"), *map(str.encode, "\x85\u2028\u2029")
)
# The comments above a line of code, and that line's indentation and start.
_COMMENTS = rb"\n(?P<comments>[ \t]*#.*\n(?:[ \t]*(?:#.*|\r)?\n)*+)(?P<indent>[ \t]*)"


def in_text(text: bytes) -> bool:
    # yapf gives every line the most common line end, and a last one only if it changes anything.
    crlf = text.count(b"\r\n")
    if text.count(b"\r") != crlf or crlf not in (0, text.count(b"\n")) or not text.endswith(b"\n"):
        return True
    if any(end in text for end in _OTHER_LINE_ENDS):
        return True
    for found in re.finditer(_COMMENTS, b"\n" + text):
        comments = found["comments"].lower()
        if b"yapf:" in comments or b"fmt:" in comments:  # turns yapf off for a region
            return True
        # yapf files a comment that is out to the left after the block that it interrupts.
        if any(0 <= line.find(b"#") < len(found["indent"]) for line in comments.split(b"\n")):
            return True
    try:
        return tokenize.detect_encoding(io.BytesIO(text).readline)[0] != "utf-8"
    except SyntaxError:
        return True


def in_statements(statements: Sequence[ast.stmt], lines: Sequence[bytes]) -> bool:
    for index, statement in enumerate(statements):
        # A nested definition after a stray string is spaced by how many came before it.
        if index > 1 and isinstance(statement, DEFINITIONS) and statement.col_offset:
            header, string = statements[index - 2:index]
            last_line = lines[end_of(string) - 1]
            if isinstance(string, ast.Expr) and not isinstance(header, DEFINITIONS) and (
                b'"""' in last_line or b"'''" in last_line
            ):
                return True
        # A comment above `else` is filed after the last branch, which matters after a definition.
        if len(bodies(statement)) > 1 and _ends_with_definition(statement):
            own_lines = b"".join(lines[statement.lineno - 1:end_of(statement)])
            if re.search(_COMMENTS + rb"(?:el|except|finally)", own_lines):
                return True
    return False


def _ends_with_definition(statement: ast.stmt) -> bool:
    while not isinstance(statement, DEFINITIONS) and (inner := bodies(statement)):
        statement = inner[-1][-1]
    return isinstance(statement, DEFINITIONS)
