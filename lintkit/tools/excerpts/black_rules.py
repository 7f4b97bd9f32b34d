"""Knows what makes black format a statement by something far away from it.

That is chiefly the target version, which it infers from the newest syntax in the file. From 3.6 on
it puts a comma after `*args`, and from 3.9 on it changes more. So an excerpt keeps whatever could
tell the version, and a change to any of that sends the file to black whole.
"""

import ast
import re

from lintkit.tools.excerpts.newer_syntax import newer_syntax, own_nodes
from lintkit.tools.excerpts.rules import Rules
from lintkit.tools.excerpts.source import Source

# What may need Python 3.5 to 3.8: an f-string, `1_000`, `/` among parameters, or unpacking.
_AFTER_3_4 = (
    rb"""\b[rR]?[fF][rR]?["']|\b\d[\w.]*_|"""
    rb"(?:[(,]|\breturn|\byield|\blambda|\n)[ \t]*[*/]"
)


class BlackRules(Rules):
    # A change can make the next statement a docstring or a stub, which spaces the one after.
    neighbours = 2

    def text_acts_far(self, text: bytes) -> bool:
        return re.search(rb"#.*(?:fmt|yapf):", text) is not None

    def always_kept(self, source: Source) -> list[ast.stmt]:
        return [*newer_syntax(source), *(_f_strings(source, 2) or _older_clues(source))]

    def signature(self, source: Source) -> object:
        older = None if _f_strings(source, 1) else list(map(source.own_text, _older_clues(source)))
        return list(map(source.own_text, newer_syntax(source))), older


def _f_strings(source: Source, most: int) -> list[ast.stmt]:
    """Picks f-strings to keep, as any one makes the version 3.6.

    A second stays if the first is new.
    """
    found: list[ast.stmt] = []
    for statement in source.matching(rb"""f["']"""):
        if any(_is_f_string(node, source) for node in own_nodes(statement)):
            found.append(statement)
            if len(found) == most:
                break
    return found


def _is_f_string(node: ast.AST, source: Source) -> bool:
    """Tells whether it is an f-string with a field, since black may drop the `f` of any other."""
    return (
        isinstance(node, ast.JoinedStr)
        and source.lines[node.lineno - 1].startswith((b'f"', b"f'"), node.col_offset)
        and any(isinstance(value, ast.FormattedValue) for value in node.values)
    )


def _older_clues(source: Source) -> list[ast.stmt]:
    found = set(source.matching(_AFTER_3_4))
    for index, statement in enumerate(source.body):
        # It counts only if nothing but docstrings and others of its kind come before it.
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            found.update(source.body[: index + 1])
    return [
        one
        for one in source.statements
        if one in found or (isinstance(one, ast.AnnAssign) and isinstance(one.value, ast.Tuple))
    ]
