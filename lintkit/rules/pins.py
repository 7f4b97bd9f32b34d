"""Keeps the pin gate: a pin file is fine in review, and must be gone before it merges."""

import fnmatch
import os

from lintkit.config.settings import Config
from lintkit.git.base import branch_name, default_branch
from lintkit.git.snapshot import Commit
from lintkit.model.check import TreeCheck
from lintkit.model.findings import Finding, Level
from lintkit.model.patterns import Patterns
from lintkit.selection.selection import DEFAULT_BRANCH, Selection


class Pins(TreeCheck):
    """Looks at the whole tree, changed or not, and whatever `exclude` says."""

    name = "pins"

    def __init__(self, config: Config, selection: Selection) -> None:
        self._own = config.pins
        self._base = config.base and branch_name(config.base)
        self._selection = selection
        self._repo = selection.snapshot.repo

    def judge(self) -> list[Finding]:
        pins = Patterns(self._own.paths).select(self._selection.snapshot.paths())
        if not pins:
            return []
        level: Level = "warning"
        message = "A pin is fine during review. Remove it before merging."
        target = self._selection.target
        if target == DEFAULT_BRANCH:
            target = default_branch(self._repo) or target
        if self._is_protected(target):
            level, message = "error", f"A pin must not reach {target}."
        return [
            Finding(self.name, path, 1, 1, message, level, remedy=self._removal(path))
            for path in pins
        ]

    def _is_protected(self, target: str | None) -> bool:
        if target is None or target == DEFAULT_BRANCH:
            return target is not None  # a default branch of unknown name is protected
        if self._own.branches is None:
            return target in ("master", "main", self._base) or target == default_branch(self._repo)
        return any(fnmatch.fnmatchcase(target, pattern) for pattern in self._own.branches)

    def _removal(self, path: str) -> tuple[str, ...]:
        if isinstance(self._selection.snapshot, Commit):
            return "git", "rm"
        if not os.path.lexists(self._repo.on_disk(path)):
            return "git", "rm", "--sparse"
        state = self._repo.state_of(path)
        if state.startswith("??"):
            return ("rm",)
        # Without -f, git refuses to remove what differs from HEAD.
        return ("git", "rm", "-f") if state else ("git", "rm")
