"""Forbids new files by their paths. Binary files and links count too."""

import contextlib
import functools

from lintkit.config.settings import Config, PathRule
from lintkit.git.change import Change
from lintkit.model.check import TreeCheck
from lintkit.model.errors import Refusal
from lintkit.model.findings import Finding
from lintkit.model.paths import within
from lintkit.model.patterns import Patterns, Scope
from lintkit.rules.text_rule import silences
from lintkit.selection.selection import Selection


class ForbiddenPaths(TreeCheck):
    def __init__(self, name: str, own: PathRule, config: Config, selection: Selection) -> None:
        self.name = name
        self._own = own
        self._forbid = Patterns(own.forbid)
        self._scope = Scope(own.include, config.exclude, own.exclude)
        self._selection = selection

    def judge(self) -> list[Finding]:
        return [
            Finding(
                self.name, path, 1, 1, self._message(path), self._own.level, link=self._own.link
            )
            for path in self._forbid.select(self._selected())
            if path in self._scope and not self._was_forbidden(path) and not self._is_silenced(path)
        ]

    def _message(self, path: str) -> str:
        pattern = self._forbid.deciding_line(path)
        return self._own.message or f"The pattern {pattern} forbids this path."

    def _selected(self) -> list[str]:
        selection = self._selection
        paths = set(selection.snapshot.paths())
        if selection.whole_files:
            paths.intersection_update(*(change.touched for change in self._changes))
        else:
            paths.difference_update(*(base.paths() for base in selection.bases))
        return within(paths, selection.paths)

    @functools.cached_property
    def _changes(self) -> list[Change]:
        return [Change(base, self._selection.snapshot) for base in self._selection.bases]

    def _was_forbidden(self, path: str) -> bool:
        """Tells whether the file already broke the rule, in which case a move is no new problem."""
        if self._selection.whole_files or path in self._selection.snapshot.links:
            return False
        earlier = (change.earlier_path(path) for change in self._changes)
        return any(old and old in self._scope and self._forbid.matches(old) for old in earlier)

    def _is_silenced(self, path: str) -> bool:
        """Looks for the comment on the first line, and on the second, as the first may be `#!`."""
        text = None
        with contextlib.suppress(Refusal):
            text = self._selection.snapshot.text(path)
        lines = (text or b"").split(b"\n", 2)[:2]
        return any(silences(line.decode(errors="replace"), self.name) for line in lines)
