"""Walks the statements of a Python syntax tree, by line, without descending into expressions."""

import ast
from collections.abc import Iterator

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def walk(body: list[ast.stmt], depth: int = 0) -> Iterator[tuple[ast.stmt, int]]:
    """Yields every statement with its depth, in the order of the file."""
    for statement in body:
        yield statement, depth
        for inner in bodies(statement):
            yield from walk(inner, depth + 1)


def bodies(statement: ast.stmt) -> list[list[ast.stmt]]:
    if not hasattr(statement, "body"):
        return []
    handlers = [handler.body for handler in getattr(statement, "handlers", ())]
    last = [getattr(statement, name, []) for name in ("orelse", "finalbody")]
    return [body for body in (statement.body, *handlers, *last) if body]


def start_of(statement: ast.stmt) -> int:
    """Gives the index of its first line, decorators included."""
    decorators = getattr(statement, "decorator_list", None)
    return int((decorators[0] if decorators else statement).lineno) - 1


def end_of(statement: ast.stmt) -> int:
    """Gives the index after its last line."""
    return statement.end_lineno or statement.lineno
