"""Knows what makes yapf format a statement by something far away. Such files go to it whole."""

import ast
import re

from lintkit.attribution.languages.python_statements import DEFINITIONS, bodies, end_of
from lintkit.tools.excerpts.rules import Rules
from lintkit.tools.excerpts.source import Source

# The comments above a line of code, and that line's indentation and start.
_COMMENTS = rb"\n(?P<comments>[ \t]*#.*\n(?:[ \t]*(?:#.*|\r)?\n)*+)(?P<indent>[ \t]*)"


class YapfRules(Rules):
    def text_acts_far(self, text: bytes) -> bool:
        for found in re.finditer(_COMMENTS, b"\n" + text):
            comments = found["comments"].lower()
            if b"yapf:" in comments or b"fmt:" in comments:  # turns yapf off for a region
                return True
            # yapf files a comment that is out to the left after the block that it interrupts.
            if any(0 <= line.find(b"#") < len(found["indent"]) for line in comments.split(b"\n")):
                return True
        return False

    def statements_act_far(self, source: Source) -> bool:
        statements, lines = source.statements, source.lines
        for index, statement in enumerate(statements):
            # A nested definition after a stray string is spaced by how many came before it.
            if index > 1 and isinstance(statement, DEFINITIONS) and statement.col_offset:
                header, string = statements[index - 2 : index]
                last_line = lines[end_of(string) - 1]
                if (
                    isinstance(string, ast.Expr)
                    and not isinstance(header, DEFINITIONS)
                    and (b'"""' in last_line or b"'''" in last_line)
                ):
                    return True
            # A comment above `else` goes after the last branch, which matters after a definition.
            if len(bodies(statement)) > 1 and _ends_with_definition(statement):
                own_lines = b"".join(lines[statement.lineno - 1 : end_of(statement)])
                if re.search(_COMMENTS + rb"(?:el|except|finally)", own_lines):
                    return True
            # A `match` is one statement here, so the two tests above do not see into it.
            if isinstance(statement, ast.Match) and any(
                isinstance(node, DEFINITIONS) for node in ast.walk(statement)
            ):
                return True
        return False


def _ends_with_definition(statement: ast.stmt) -> bool:
    while not isinstance(statement, DEFINITIONS) and (inner := bodies(statement)):
        statement = inner[-1][-1]
    return isinstance(statement, DEFINITIONS)
