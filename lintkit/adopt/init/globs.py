"""Rewrites a regular expression over paths as gitignore patterns, where it has such a form."""

import itertools
import re
import warnings
from collections.abc import Iterable, Sequence
from re import _parser  # type: ignore[attr-defined]  # the only parser that agrees with `re`
from typing import Any, NamedTuple

from lintkit.model.patterns import Patterns

# A shape is one way to match: glob text, with these marks for what a glob spells otherwise.
_START, _END, _ANYTHING = "\x01", "\x02", "\x03"
_MOST_SHAPES = 2000
_MOST_GAPS = 5
_CLASSES = {"CATEGORY_DIGIT": "[0-9]", "CATEGORY_WORD": "[A-Za-z0-9_]"}


class Translation(NamedTuple):
    patterns: list[str]
    #: Whether they choose the same files of the repository as the expression, with no part lost.
    complete: bool


class _NoGlob(Exception):
    pass


def translate(expression: str, paths: Iterable[str], suffixes: Sequence[str] = ()) -> Translation:
    """Patterns for what `re.search` finds, among the files that end in one of `suffixes` if given.

    Raises `re.error` for what is no regular expression.
    """
    with warnings.catch_warnings(action="ignore"):
        compiled, tree = re.compile(expression), _parser.parse(expression)
    try:
        shapes = _expand(tree)
    except _NoGlob:
        return Translation([], False)
    whole = list(filter(None, map(_anchored, shapes)))
    usable = [shape for shape in whole if "\0" not in shape]
    if suffixes:
        usable = [narrowed for shape in usable for narrowed in _ending_in(shape, suffixes)]
    patterns = _merged([glob for shape in usable for glob in _globs(shape)])

    paths = [path for path in paths if path.endswith(tuple(suffixes) or "")]
    wanted = set(filter(compiled.search, paths))
    chosen = set(Patterns(patterns).select(paths))
    if chosen - wanted or compiled.flags & re.IGNORECASE:
        return Translation([], False)
    return Translation(patterns, chosen == wanted and not any("\0" in shape for shape in whole))


def literal(text: str) -> str:
    """`text` as part of a pattern that matches only itself."""
    return re.sub(r"[\\*?\[ #!]", r"\\\g<0>", text)


def _expand(items: Iterable[tuple[Any, Any]]) -> list[str]:
    shapes = [""]
    for operator, argument in items:
        choices = _choices(str(operator), argument)
        if len(shapes) * len(choices) > _MOST_SHAPES:
            raise _NoGlob
        shapes = [shape + choice for shape in shapes for choice in choices]
    return shapes


def _choices(operator: str, argument: Any) -> list[str]:
    """The texts that one item stands for. A NUL marks the shapes that no glob can express."""
    match operator, argument:
        case "LITERAL", code if code >= 32:
            return [literal(chr(code))]
        case "ANY", _:
            return ["."]  # people mean the dot of `setup.py`; `translate` checks that they did
        case "AT", place if "BEGINNING" in str(place) or "_END" in str(place):
            return [_START if "BEGINNING" in str(place) else _END]
        case "SUBPATTERN", (_, 0, 0, inner):
            return _expand(inner)
        case "BRANCH", (_, branches):
            return [shape for branch in branches for shape in _expand(branch)]
        case "IN", members if all(str(kind) != "NEGATE" for kind, _ in members):
            return [choice for kind, value in members for choice in _choices(str(kind), value)]
        case "RANGE", (low, high) if chr(low).isalnum() and chr(high).isalnum():
            return [f"[{chr(low)}-{chr(high)}]"]
        case "CATEGORY", name if str(name) in _CLASSES:
            return [_CLASSES[str(name)]]
        case "MAX_REPEAT" | "MIN_REPEAT", (0, 1, inner):
            return ["", *_expand(inner)]
        case "MAX_REPEAT" | "MIN_REPEAT", (0 | 1, _parser.MAXREPEAT, inner) if len(inner) == 1:
            return _repeated(str(inner[0][0]), inner[0][1], argument[0])
    return ["\0"]


def _repeated(operator: str, argument: Any, least: int) -> list[str]:
    if operator == "ANY":
        return [_ANYTHING]
    if (operator, argument) == ("NOT_LITERAL", ord("/")):
        return ["*"]
    if (operator, argument) == ("LITERAL", ord("/")):  # `vendor/*`, written as if it were a glob
        return ["/"] if least else ["", "/"]
    return ["\0"]


def _anchored(shape: str) -> str | None:
    """The shape of a whole path, or None if no path can have it."""
    shape = shape.lstrip(_START) if shape.startswith(_START) else _ANYTHING + shape
    shape = shape.rstrip(_END) if shape.endswith(_END) else shape + _ANYTHING
    shape = re.sub(f"{_ANYTHING}+", _ANYTHING, shape)
    if _START in shape or _END in shape or shape.count(_ANYTHING) > _MOST_GAPS:
        return "\0"
    return None if not shape or shape.startswith("/") else shape


def _ending_in(shape: str, suffixes: Sequence[str]) -> list[str]:
    if shape.endswith(tuple(suffixes)):
        return [shape]
    # An expression often stops at the suffix, or within it, with no `$`.
    stem, dot, begun = shape.removesuffix(_ANYTHING).rpartition(".")
    completed = [stem + suffix for suffix in suffixes if dot and suffix.startswith(dot + begun)]
    if completed and shape.endswith(_ANYTHING):
        return completed
    return [shape + suffix for suffix in suffixes] if shape.endswith((_ANYTHING, "*")) else []


def _globs(shape: str) -> list[str]:
    if shape == _ANYTHING:
        return ["*"]
    if shape.endswith(_ANYTHING):  # a pattern that matches a folder takes all that is in it
        shape = shape[:-1] + ("" if shape[:-1].endswith("/") else "*")
    parts = shape.split(_ANYTHING)
    gaps = [_gap(before, after) for before, after in itertools.pairwise(parts)]
    globs = []
    for fills in itertools.product(*gaps):
        glob = "/" + "".join(map("".join, zip(parts, (*fills, ""), strict=True)))
        rest = glob.removeprefix("/**/")
        globs.append(rest if "/" not in rest[:-1] else glob.replace("/**/", "**/", rest != glob))
    return globs


def _gap(before: str, after: str) -> list[str]:
    """What stands for any text, slashes included, between `before` and `after`."""
    starts_name, ends_name = not before or before.endswith("/"), after.startswith("/")
    if starts_name:
        return ["*/**" if ends_name else "**/*"]
    return ["*/**"] if ends_name else ["*", "*/**/*"]


def _merged(globs: list[str]) -> list[str]:
    """`(^|/)name` gives one pattern for the root and one for all below, which is simply `name`."""
    merged = []
    for glob in globs:
        rest = glob.removeprefix("/*/**")
        if f"/*/**{rest}" in globs and rest in globs:
            glob = rest[1:] if "/" not in rest[1:-1] else f"**{rest}"
        merged.append(glob)
    return list(dict.fromkeys(merged))
