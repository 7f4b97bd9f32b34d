"""A base of the change, with the tools as they were set up in it."""

import contextlib
import functools
import posixpath
from collections.abc import Callable, Sequence

from lintkit.config.load import ConfigFile, own_config
from lintkit.config.settings import TOOL_CONFIGS, Config
from lintkit.git.change import Change
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.check import Check, Source
from lintkit.model.errors import LintkitError, Refusal
from lintkit.tools.contract import Tool

BuildTools = Callable[[Config, Snapshot], list[Tool]]


class Base:
    def __init__(
        self, change: Change, config_file: ConfigFile, tools: Sequence[Tool], build: BuildTools
    ) -> None:
        """`tools` are today's, and `build` makes the base's in the same way."""
        self.change = change
        self.snapshot = change.base
        self.commit = change.base.id if isinstance(change.base, Commit) else None
        self._config_file = config_file
        self._tools = tools
        self._build = build
        self._moves: dict[str, dict[str, list[Source]]] = {}
        # What a link points to can change while the link does not.
        paths = (*change.touched, *change.snapshot.links)
        self._touched_names = {posixpath.basename(path) for path in paths}

    def earlier_path(self, path: str) -> str | None:
        """The path that a file had here, which is another if it was renamed."""
        if path not in self.change.snapshot.files:
            return path if path in self.snapshot.links else None
        try:
            return self.change.earlier_path(path)
        except Refusal:
            return None  # the check that reads it will report that

    def sources(self, path: str, check: Check) -> list[Source]:
        """The files here that lines of `path` were moved from, less those that `check` left out."""
        from lintkit.engine.moved import kind_of, moves_in  # a clean run has no use for it

        kind = kind_of(path)
        if kind not in self._moves:
            self._moves[kind] = moves_in(self.change, kind, self.earlier_path)
        found = self._moves[kind].get(path, [])
        if found and isinstance(check, Tool) and self.own(check):
            return [one for one in found if self.covered(check, one.path)]
        return [one for one in found if check.covers(one.path)]

    def may_differ(self, tool: Tool) -> bool:
        """Whether the change touches anything that a tool's settings come from."""
        return not self._touched_names.isdisjoint((*TOOL_CONFIGS, *tool.setting_files()))

    def own(self, tool: Tool) -> Tool | None:
        """The same tool with the base's settings. None if the base did not run it."""
        return self._counterparts.get(tool)

    def covered(self, tool: Tool, path: str) -> bool:
        own = self.own(tool)
        try:
            return own is not None and own.covers(path)
        except LintkitError:
            return False

    def differs(self, tool: Tool, path: str, old: str) -> bool:
        """Whether the base judged `old` by other settings than `tool` has for `path`."""
        if (old == path and not self.may_differ(tool)) or not self.covered(tool, old):
            return False
        try:
            return self._counterparts[tool].settings(old) != tool.settings(path)
        except LintkitError:
            return True  # one is broken; if it is the new one, judging the file will say so

    @functools.cached_property
    def _counterparts(self) -> dict[Tool, Tool]:
        """By name. Of two hooks with one name, the first is the first's."""
        try:
            theirs = self._build(self._config(), self.snapshot)
        except LintkitError:
            return {}
        found = {}
        for tool in self._tools:
            if own := next((one for one in theirs if one.name == tool.name), None):
                theirs.remove(own)
                found[tool] = own
                if tool.fixer and own.fixer:
                    found[tool.fixer] = own.fixer
        return found

    def _config(self) -> Config:
        """A base with no usable config has the new one, so adopting lintkit changes nothing."""
        from_outside = self._config_file.path and not self._config_file.in_snapshot
        if not from_outside and not self._touched_names.isdisjoint(TOOL_CONFIGS):
            with contextlib.suppress(LintkitError):
                return (own_config(self.snapshot) or self._config_file).config
        return self._config_file.config
