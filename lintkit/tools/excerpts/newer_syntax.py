"""Finds the statements that may need a newer Python than 3.8.

They stay in every excerpt, so that the formatter itself says whether it can parse them.
"""

import ast
import re
from collections.abc import Iterator

from lintkit.tools.excerpts.source import Source

# `:=` came with 3.8, but needed parentheses in more places then.
_SUSPECT = rb":=|with[\s\\]*\(|\blazy[\s\\]+(?:import|from)\b"
# From 3.12, a field of an f-string may hold the string's own quote, a backslash or a line break.
_FREE_FIELD = rb"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{(?:(?!\1)[^}\\\n])*(?:\1|\\|\n)"""
_UNPACKING = rb"(?:[\[({,:\n]|in)[ \t\f]*\*"


def newer_syntax(source: Source) -> list[ast.stmt]:
    found = {*source.matching(_SUSPECT), *filter(_has_newer_star, source.matching(_UNPACKING))}
    found.update(source.matching(_FREE_FIELD))
    return [one for one in source.statements if one in found or _is_newer(one, source)]


def _is_newer(statement: ast.stmt, source: Source) -> bool:
    if isinstance(statement, ast.Match | ast.TryStar | ast.TypeAlias):
        return True
    for decorator in getattr(statement, "decorator_list", ()):
        name = decorator.func if isinstance(decorator, ast.Call) else decorator
        written = source.lines[name.lineno - 1][: name.end_col_offset]
        if name.end_lineno != name.lineno or not re.fullmatch(rb"\s*@[\w.]+", written):
            return True
    return bool(getattr(statement, "type_params", None))


def _has_newer_star(statement: ast.stmt) -> bool:
    """Finds unpacking as in `x[*a]`, `for x in *a, *b`, `*args: *Shape` or `[*a for a in b]`."""
    for node in own_nodes(statement):
        if isinstance(node, ast.DictComp) and node.value is None:  # `{**a for a in b}`
            return True
        for field in ("slice", "iter", "annotation", "elt"):
            value = getattr(node, field, None)
            items = value.elts if isinstance(value, ast.Tuple) else [value]
            if any(isinstance(item, ast.Starred) for item in items):
                return True
    return False


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Yields the nodes of a statement, less the statements in its body."""
    todo = [node]
    while todo:
        yield (node := todo.pop())
        todo += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt))
