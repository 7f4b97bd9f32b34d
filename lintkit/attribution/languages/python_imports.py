"""Finds the imports that a tool drops from a Python file although nothing there used them.

Another module may take such a name from this one. The file is read one statement at a time, so it
may have syntax that this Python does not know.
"""

import ast
import collections
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Set
from typing import NamedTuple

from lintkit.attribution.languages.python import UNPARSABLE, Python, parse, without_prose
from lintkit.model.edits import split_lines

_NAME = r"(?<![\w.])\w+"


class _Import(NamedTuple):
    name: str  # the name that it binds
    origin: str  # the module or the module's member, in full


class _Module(NamedTuple):
    """Holds Python text as its imports, at any depth, and its other lines."""

    imports: frozenset[_Import]
    rest: bytes


def dropped_unused(text: bytes, rewritten: bytes) -> set[str]:
    """Lists the names that `text` imports and never uses, and that `rewritten` does not import."""
    before, after = _read(text), _read(rewritten)
    dropped = {
        one.name for one in before.imports if one.name != "*" and "__future__" not in one.origin
    }
    dropped -= {one.name for one in after.imports}
    # A string may be a use too, as in `x: "List[int]"`. If so, the tool has rewritten it.
    rewritten_uses = _names(before.rest) - _names(after.rest)
    return dropped.difference(_names(without_prose(before.rest)), rewritten_uses)


def only_drops(text: bytes, rewritten: bytes, names: Set[str]) -> bool:
    """Tells whether the code of `rewritten` is that of `text`, less imports of some `names`."""
    before, after, python = _read(text), _read(rewritten), Python()
    return (
        after.imports < before.imports
        and all(one.name in names for one in before.imports - after.imports)
        and python.tokens(python.code(before.rest)) == python.tokens(python.code(after.rest))
    )


def _names(text: bytes) -> collections.Counter[str]:
    return collections.Counter(re.findall(_NAME, text.decode(errors="replace")))


def _read(text: bytes) -> _Module:
    lines = split_lines(text.removeprefix(BOM_UTF8))
    imports: set[_Import] = set()
    rest = []
    for unit in Python().units(lines):
        statement = b"".join(lines[unit.start : unit.end]).lstrip()
        if found := list(_imports(statement)):
            imports.update(found)
        else:
            rest.append(statement)
    return _Module(frozenset(imports), b"".join(rest))


def _imports(statement: bytes) -> Iterator[_Import]:
    try:
        body = parse(statement).body if re.match(rb"(import|from)\b", statement) else []
    except UNPARSABLE:
        return
    if len(body) == 1 and isinstance(node := body[0], ast.Import | ast.ImportFrom):
        start = ""
        if isinstance(node, ast.ImportFrom):
            start = f"{'.' * node.level}{node.module or ''}."
        for alias in node.names:
            yield _Import(alias.asname or alias.name.partition(".")[0], start + alias.name)
