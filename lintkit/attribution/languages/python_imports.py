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


def dropped(text: bytes, rewritten: bytes) -> set[str]:
    """Lists the names that `text` imports and `rewritten` does not."""
    if not _names(text) - _names(rewritten):
        return set()  # as after most formatters, which spares reading the statements
    imports = (one for one in _read(text).imports if "__future__" not in one.origin)
    return {one.name for one in imports} - {"*", *(one.name for one in _read(rewritten).imports)}


def dropped_unused(text: bytes, rewritten: bytes) -> set[str]:
    """Lists the names that `rewritten` no longer imports, and that `text` did not use either."""
    if not (names := dropped(text, rewritten)):
        return names
    before, after = _read(text).rest, _read(rewritten).rest
    # A string may be a use too, as in `x: "List[int]"`. If so, the tool has rewritten it.
    return names.difference(_names(without_prose(before)), _names(before) - _names(after))


def exporting(text: bytes, names: Set[str]) -> bytes:
    """Adds a last statement that exports `names`, so that tools keep their imports."""
    end = b"\r\n" if b"\r\n" in text else b"\n"
    listed = ", ".join(f'"{name}"' for name in sorted(names)).encode()
    return (text if text.endswith(b"\n") else text + end) + b"__all__ += [%b]%b" % (listed, end)


def without_export(text: bytes, plain: bytes) -> bytes:
    """Takes the statement of `exporting` out of a tool's output.

    `plain` is the output for the file alone. It tells how the tool ends this file, and stands in
    if the statement cannot be found.
    """
    if not (export := re.search(rb"(?m)^__all__ \+= \[[^\]]*\]\s*\Z", text)):
        return plain
    code = text[: export.start()]
    if not plain.strip():  # the file has nothing but those imports
        return code.rstrip() + (b"\r\n" if b"\r\n" in code else b"\n")
    return code.rstrip() + plain[len(plain.rstrip()) :]


def only_drops(text: bytes, rewritten: bytes, names: Set[str]) -> bool:
    """Tells whether the code of `rewritten` is that of `text`, less imports of some `names`."""
    before, after, python = _read(text), _read(rewritten), Python()
    return (
        after.imports < before.imports
        and all(one.name in names for one in before.imports - after.imports)
        and python.tokens(python.code(before.rest)) == python.tokens(python.code(after.rest))
    )


def by_line(text: bytes) -> dict[int, set[str]]:
    """Gives, for each line of an import statement, the names that the statement binds."""
    lines = split_lines(text.removeprefix(BOM_UTF8))
    bound: dict[int, set[str]] = {}
    for unit in Python().units(lines):
        if names := {one.name for one in _imports(b"".join(lines[unit.start : unit.end]).lstrip())}:
            bound |= dict.fromkeys(range(unit.start + 1, unit.end + 1), names)
    return bound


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
        body = parse(statement).body if re.match(rb"(lazy\s+)?(import|from)\b", statement) else []
    except UNPARSABLE:
        return
    if len(body) == 1 and isinstance(node := body[0], ast.Import | ast.ImportFrom):
        start = ""
        if isinstance(node, ast.ImportFrom):
            start = f"{'.' * node.level}{node.module or ''}."
        for alias in node.names:
            yield _Import(alias.asname or alias.name.partition(".")[0], start + alias.name)
