"""Matches the `files` and `exclude` of a hook: regular expressions, and prek's globs."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterable

lazy import regex

_GLOB_PART = r"(?<![^/{,])\*\*(?:/|(?![^,}]))|\\.|\[[!^]?\]?[^\]]*\]|."
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": ".*", "?": ".", "{": "(?:", "}": ")"}


@functools.cache
def searcher(pattern: str) -> Callable[[str], object]:
    """Compiles a regular expression of either runner's. Raises `re.error`."""
    if "[:" not in pattern:
        with contextlib.suppress(re.error):
            return re.compile(pattern).search
    # prek also takes `[[:digit:]]`, `\p{L}` and `(?<name>...)`. So does this slower import.
    try:
        return regex.compile(pattern).search
    except regex.error as error:
        raise re.error(str(error)) from None


def glob_expression(globs: Iterable[str]) -> str:
    """Gives a regular expression for the paths that any of prek's globs matches.

    They are matched from the start of a path, and `*` crosses folders: `*.py` takes `src/a.py`.
    """
    return rf"(?s)^(?:{'|'.join(map(_translated, globs)) or '(?!)'})\Z"


def _translated(glob: str) -> str:
    parts, depth = [], 0
    for part in re.findall(_GLOB_PART, glob, re.DOTALL):
        depth += {"{": 1, "}": -1}.get(part, 0)
        if depth < 0 or part in ("[", "\\"):
            break
        if part[0] == "[":
            members = re.sub(r"[\\\[\]^&~|]", r"\\\g<0>", re.sub(r"^[!^]", "", part[1:-1]))
            parts.append(f"[{'^' if part[1] in '!^' else ''}{members}]")
        elif part == "," and depth:
            parts.append("|")
        else:
            parts.append(_WILDCARDS.get(part) or re.escape(part[-1]))
    else:
        with contextlib.suppress(re.error):
            return re.compile("".join(parts)).pattern
    raise ValueError(f"{glob!r} is not a valid glob")
