"""Matches path patterns, which are gitignore patterns everywhere in lintkit."""

import functools
import re
from collections.abc import Callable, Collection, Iterable

lazy from pathspec import GitIgnoreSpec

from lintkit.model.errors import LintkitError

# Names with `*` in them, and `**` between names.
_PLAIN = r"/?((\*\*/)?(\*?[\w.+-]|\*(?![^/]))+(/|$))+"


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = tuple(lines)

    @functools.cached_property
    def _spec(self) -> GitIgnoreSpec:
        try:
            return GitIgnoreSpec.from_lines(self.lines, backend="simple")
        except (ValueError, re.error) as error:
            raise LintkitError(f"invalid path pattern in {list(self.lines)}: {error}") from None

    @functools.cached_property
    def matches(self) -> Callable[[str], object]:
        """Tells whether a path matches."""
        # Importing pathspec is a sixth of a small run, and most patterns need none of its rules.
        if all(re.fullmatch(_PLAIN, line) for line in self.lines):
            return re.compile("|".join(map(_expression, self.lines)) or "(?!)", re.DOTALL).match
        return lambda path: self._spec.match_file(path.replace("\n", " "))

    def deciding_line(self, path: str) -> str | None:
        """Gives the pattern that has the last word on `path`, whether it matches it or negates."""
        index = self._spec.check_file(path).index
        return None if index is None else [line for line in self.lines if line][index]

    def select(self, paths: Collection[str]) -> list[str]:
        """Picks the paths that match. That is much faster than `matches` when few of many do."""
        words = [_longest_literal(line) for line in self.lines if not line.startswith("!")]
        likely = {path for word in words for path in paths if word in path}
        return sorted(path for path in likely if self.matches(path))


def _expression(pattern: str) -> str:
    """Matches the paths that a plain pattern names, and all that is in a folder that it names."""
    start = "" if "/" in pattern[:-1] else "(?:.*/)?"
    body = re.escape(pattern.strip("/")).replace(r"\*\*/", "(?:.+/)?").replace(r"\*", "[^/]*")
    return start + body + ("/" if pattern.endswith("/") else r"(?:/|\Z)")


def _longest_literal(pattern: str) -> str:
    """Gives text that every path which matches `pattern` contains."""
    before_brackets = pattern.partition("[")[0]
    return max(re.split(r"[*?/\\\s]", before_brackets), key=len)


class Scope:
    """Knows the paths that a check applies to: those included, less those excluded.

    With no `include`, it takes the files that end in one of `suffixes`, in any letter case.
    """

    def __init__(
        self,
        include: Iterable[str] | None,
        *excludes: Iterable[str],
        suffixes: tuple[str, ...] = ("",),
    ) -> None:
        self.include = None if include is None else Patterns(include)
        # Kept apart, so that a negation in one list cannot undo the other.
        self.excludes = [Patterns(lines) for lines in excludes if lines]
        self._suffixes = suffixes
        #: Gives the line of a tool's own ignore list that covers a path, if it has such a list.
        self.ignored_by: Callable[[str], str | None] = lambda path: None

    def __contains__(self, path: str) -> bool:
        return self._includes(path) and not self.excludes_by_name(path)

    def excludes_by_name(self, path: str) -> bool:
        """Tells whether somebody asked for `path` to be left out."""
        return any(lines.matches(path) for lines in self.excludes) or bool(self.ignored_by(path))

    def is_selective(self) -> bool:
        """Tells whether it is for some kinds of file, and not for any text."""
        return not self._includes("no.kind")

    def _includes(self, path: str) -> bool:
        if self.include is None:
            return path.lower().endswith(self._suffixes)
        return bool(self.include.matches(path))

    def why_not(self, path: str) -> str | None:
        """Says in words why `path` is not in it."""
        if not self._includes(path):
            return "not a kind of file that it takes" if self.include is None else "not included"
        for lines in self.excludes:
            if lines.matches(path):
                return f"excluded by {lines.deciding_line(path)!r}"
        pattern = self.ignored_by(path)
        return pattern and f"excluded by {pattern}"
