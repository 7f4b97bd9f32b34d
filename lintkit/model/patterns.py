"""Path patterns, which are gitignore patterns everywhere in lintkit."""

import functools
import re
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from lintkit import __version__
from lintkit.execution.memo import remembered
from lintkit.model.errors import LintkitError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = tuple(lines)

    @functools.cached_property
    def _spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        try:
            return GitIgnoreSpec.from_lines(self.lines, backend="simple")
        except (ValueError, re.error) as error:
            raise LintkitError(f"invalid path pattern in {list(self.lines)}: {error}") from None

    @functools.cached_property
    def matches(self) -> Callable[[str], object]:
        """Tells whether a path matches."""
        if any(line.startswith("!") for line in self.lines):
            return lambda path: self._spec.match_file(path.replace("\n", " "))
        # With nothing negated any match will do, and one expression is ten times as fast.
        # Remembering it saves importing pathspec, which is a sixth of a small run.
        either = remembered(f"{__version__} {self.lines}", self._one_expression)
        return re.compile(either, re.DOTALL).search

    def _one_expression(self) -> str:
        regexes = [one.regex.pattern for one in self._spec.patterns if one.regex]
        return re.sub(r"\(\?P<\w+>", "(?:", "|".join(regexes)) or "(?!)"

    def deciding_line(self, path: str) -> str | None:
        """The pattern that has the last word on `path`, whether it matches it or negates."""
        index = self._spec.check_file(path).index
        return None if index is None else [line for line in self.lines if line][index]

    def select(self, paths: Collection[str]) -> list[str]:
        """The paths that match. Much faster than `matches` when few of many do."""
        words = [_longest_literal(line) for line in self.lines if not line.startswith("!")]
        likely = {path for word in words for path in paths if word in path}
        return sorted(path for path in likely if self.matches(path))


def _longest_literal(pattern: str) -> str:
    """Text that every path which matches `pattern` contains."""
    before_brackets = pattern.partition("[")[0]
    return max(re.split(r"[*?/\\\s]", before_brackets), key=len)


class Scope:
    """The paths that a check applies to: those included, less those excluded.

    With no `include`, it takes the files that end in one of `suffixes`, in any letter case.
    """
    def __init__(
        self,
        include: Iterable[str] | None,
        *excludes: Iterable[str],
        suffixes: tuple[str, ...] = ("", )
    ) -> None:
        self.include = None if include is None else Patterns(include)
        # Kept apart, so that a negation in one list cannot undo the other.
        self.excludes = [Patterns(lines) for lines in excludes if lines]
        self._suffixes = suffixes

    def __contains__(self, path: str) -> bool:
        return self._includes(path) and not any(lines.matches(path) for lines in self.excludes)

    def _includes(self, path: str) -> bool:
        if self.include is None:
            return path.lower().endswith(self._suffixes)
        return bool(self.include.matches(path))

    def why_not(self, path: str) -> str | None:
        if not self._includes(path):
            return "not a kind of file that it takes" if self.include is None else "not included"
        for lines in self.excludes:
            if lines.matches(path):
                return f"excluded by {lines.deciding_line(path)!r}"
        return None
