"""Applies `.clang-format-ignore`, under every version of clang-format."""

import functools
import posixpath
import re
from collections.abc import Callable

from lintkit.git.snapshot import Snapshot
from lintkit.model.paths import folders_above

IGNORE_FILE = ".clang-format-ignore"
# In these releases `!x` ignores all but x. Since then it takes x back, as in .gitignore.
_NEGATION_INVERTS = range(18, 23)
_NO_GLOBSTAR = range(18, 20)


class IgnoreLists:
    def __init__(self, snapshot: Snapshot, major_version: Callable[[], int]) -> None:
        self._snapshot = snapshot
        self._major_version = major_version
        self._of_folder = functools.cache(self._read)

    def ignored_by(self, path: str) -> str | None:
        """Gives the pattern of the nearest ignore file that covers `path`."""
        for folder in folders_above(posixpath.dirname(path)):
            if (patterns := self._of_folder(folder)) is not None:
                line = self._deciding_line(patterns, path)
                return line and f"{line!r} in {posixpath.join(folder, IGNORE_FILE)}"
        return None

    def _deciding_line(self, patterns: list[tuple[str, re.Pattern[str]]], path: str) -> str | None:
        results = [(line, line[0] == "!", bool(regex.fullmatch(path))) for line, regex in patterns]
        if any(negated for _, negated, _ in results) and self._major_version() in _NEGATION_INVERTS:
            return next((line for line, negated, matches in results if matches != negated), None)
        last = next((line for line, _, matches in reversed(results) if matches), "!")
        return None if last[0] == "!" else last

    def _read(self, folder: str) -> list[tuple[str, re.Pattern[str]]] | None:
        content = self._snapshot.read(posixpath.join(folder, IGNORE_FILE))
        if content is None:
            return None
        patterns = []
        for line in map(str.strip, content.decode("utf-8-sig", "surrogateescape").split("\n")):
            if (glob := line.removeprefix("!").strip()) and not line.startswith("#"):
                if "**" in glob and self._major_version() in _NO_GLOBSTAR:
                    glob = re.sub(r"\*+", "*", glob)
                regex = _as_regex(posixpath.normpath(posixpath.join(folder, glob)))
                patterns.append((line, re.compile(regex)))
        return patterns


def _as_regex(glob: str) -> str:
    """Translates a pattern, which is a POSIX glob with `**`: not gitignore's, nor `fnmatch`'s."""

    def translate(part: re.Match[str]) -> str:
        if members := part["members"]:
            ranges = re.sub(r"(?s)(.)-(.)|.", _set_member, members)
            return f"[^/{ranges}]" if part["negated"] else f"[{ranges}]" if ranges else "(?!)"
        wild = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
        return wild.get(part[0]) or ("[^/]*" if part[0][0] == "*" else re.escape(part[0][-1]))

    parts = r"(?<![^/])\*\*(?:/|$)|\*+|\[(?P<negated>!?)(?P<members>[^/][^]/]*)\]|\\?."
    return re.sub(parts, translate, glob)


def _set_member(member: re.Match[str]) -> str:
    if member[1] is None:
        return re.escape(member[0])
    return f"{re.escape(member[1])}-{re.escape(member[2])}" if member[1] <= member[2] else ""
