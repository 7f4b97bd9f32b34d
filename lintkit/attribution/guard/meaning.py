"""Finds what a file means, with the parser of its language."""

import ast
import collections
import json
import tomllib
from collections.abc import Callable
from typing import Any

lazy import yaml

from lintkit.attribution.languages.python import UNPARSABLE, parse


class InvalidText(Exception):
    """The text is not valid in its language."""


class Statements(list[tuple[object, ...]]):
    """Holds a Python syntax tree: each statement in turn, with its depth and without its body."""


def meaning(text: bytes, language: str) -> object:
    """Gives a value that is equal for texts that mean the same, or None in an unknown language."""
    try:
        return _LOADERS[language](text) if language in _LOADERS else None
    except UNPARSABLE as error:
        raise InvalidText from error


def is_between(part: object, before: object, whole: object) -> bool:
    """Tells whether a partial fix has the meaning of the file, or that of the tool's whole output.

    Python may have some statements of each, as when one of two blocks of imports is sorted.
    """
    trees = [one for one in (part, before, whole) if isinstance(one, Statements)]
    if len(trees) < 3:
        return part in (before, whole)
    has, first, second = map(collections.Counter, trees)
    return first & second <= has <= first | second


def _python(text: bytes) -> Statements:
    """Flattens the syntax tree. Recursion would overflow on a long chain of operators."""
    statements = Statements()
    todo: list[tuple[ast.AST, int, str]] = [(parse(text), 0, "")]
    while todo:
        statement, depth, clause = todo.pop()
        items: list[object] = [depth, clause]
        values: list[object] = []
        for name, value in ast.iter_fields(statement):
            if name in ("body", "handlers", "orelse", "finalbody", "cases"):
                todo += [(inner, depth + 1, name) for inner in value]
            else:
                values.append(value)
        for value in values:  # grows on the way
            items.append(type(value))
            if isinstance(value, ast.AST):
                values += [getattr(value, name, None) for name in value._fields]
            elif isinstance(value, list):
                values += value
                items.append(len(value))
            else:
                items.append(value)
        statements.append((type(statement), *items))
    return statements


def _number(text: str) -> tuple[str]:
    """Reads a float as a value that equals itself even if it is NaN."""
    return (repr(float(text)),)


def _toml(text: bytes) -> object:
    return tomllib.loads(text.decode("utf-8-sig"), parse_float=_number)


def _yaml(text: bytes) -> object:
    def tagged(loader: Any, tag: str, node: yaml.Node) -> object:
        """Keeps an application's own tag, such as `!Ref`, as part of the data."""
        return tag, getattr(loader, f"construct_{node.id}")(node)  # type: ignore[attr-defined]

    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    loader.add_multi_constructor("", tagged)
    try:
        return list(yaml.load_all(text, loader))
    except (yaml.YAMLError, LookupError, AttributeError) as error:  # as `!!bool maybe` raises
        raise InvalidText from error


_LOADERS: dict[str, Callable[[bytes], object]] = {
    "Python": _python,
    "JSON": json.loads,
    "TOML": _toml,
    "YAML": _yaml,
}
