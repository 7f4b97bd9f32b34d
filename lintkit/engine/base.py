"""Knows a base of the change, with the tools as they were set up in it."""

import contextlib
import functools
import posixpath
import threading
from collections.abc import Callable, Sequence

from lintkit.checkout.tree import Tree
from lintkit.config.load import ConfigFile, own_config
from lintkit.config.settings import TOOL_CONFIGS, Config
from lintkit.git.change import Change
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.check import Source
from lintkit.model.errors import LintkitError
from lintkit.tools.contract import Tool
lazy from lintkit.engine.moved import kind_of, moves_in

type BuildTools = Callable[[Config, Snapshot], list[Tool]]


class Base:
    """Knows where each file was in a base, and with which settings it was judged there."""

    def __init__(
        self, change: Change, config_file: ConfigFile, tools: Sequence[Tool], build: BuildTools
    ) -> None:
        """`tools` are today's, and `build` makes the base's in the same way."""
        self.change = change
        self.snapshot = change.base
        self.commit = change.base.id if isinstance(change.base, Commit) else None
        self.tree = Tree(self.snapshot, self.commit, is_base=True)
        self._config_file = config_file
        self._tools = tools
        self._build = build
        self._moves: dict[str, dict[str, list[Source]]] = {}
        self._finding_moves = threading.Lock()
        # What a link points to can change while the link does not.
        paths = (*change.touched, *change.snapshot.links)
        self._touched_names = {posixpath.basename(path) for path in paths}
        self._config_names = (
            *TOOL_CONFIGS,
            *map(posixpath.basename, config_file.config.version_files()),
        )

    def earlier_path(self, path: str) -> str | None:
        """Gives the path that a file had here, which is another if it was renamed."""
        if path not in self.change.snapshot.files:
            return path if path in self.snapshot.links else None
        return self.change.earlier_path(path)

    def history(self, tool: Tool, path: str) -> str | None:
        """Gives the file here whose problems are old for `path`, if it has one.

        A file that was renamed into the tool's paths is new to that tool.
        """
        old = None if tool.traits.forgives == "nothing" else self.earlier_path(path)
        return old if old and (old == path or self._was_covered(tool, old)) else None

    def sources(self, tool: Tool, path: str) -> list[Source]:
        """Lists the files here that `tool` covered and that lines of `path` were moved from."""
        if tool.traits.forgives == "nothing":
            return []
        kind = kind_of(path)
        with self._finding_moves:
            if kind not in self._moves:
                self._moves[kind] = moves_in(self.change, kind, self.earlier_path)
        return [one for one in self._moves[kind].get(path, ()) if self._was_covered(tool, one.path)]

    def may_differ(self, tool: Tool) -> bool:
        """Tells whether the change touches anything that a tool's settings come from."""
        names = *self._config_names, *tool.settings.file_names()
        return tool.traits.kind != "rule" and not self._touched_names.isdisjoint(names)

    def own(self, tool: Tool) -> Tool | None:
        """Gives the same tool with the base's settings, or None if the base did not run it."""
        # A tool that is given text reads nothing from the tree but its settings.
        if not tool.traits.in_checkout and not self.may_differ(tool):
            return tool
        return self._counterparts.get(tool)

    def covered(self, tool: Tool, path: str) -> bool:
        """Tells whether the base ran `tool` on `path`."""
        own = self.own(tool)
        try:
            return own is not None and path in own.scope
        except LintkitError:
            return False

    def differs(self, tool: Tool, path: str, old: str) -> bool:
        """Tells whether the base judged `old` by other settings than `tool` has for `path`."""
        if old == path and not self.may_differ(tool):
            return False
        own = self.own(tool)
        if own is None or not self.covered(tool, old):
            return False
        try:
            return own.settings.of(old) != tool.settings.of(path)
        except LintkitError:
            return True  # one is broken; if it is the new one, judging the file will say so

    def _was_covered(self, tool: Tool, old: str) -> bool:
        return self.covered(tool, old) if self.own(tool) else old in tool.scope

    @functools.cached_property
    def _counterparts(self) -> dict[Tool, Tool]:
        """Pairs today's tools with the base's: by name, and the rest by their programs."""
        try:
            theirs = self._build(self._config(), self.snapshot)
        except LintkitError:
            return {}
        found: dict[Tool, Tool] = {}
        marks: list[Callable[[Tool], object]] = [
            lambda tool: tool.name,
            lambda tool: tool.settings.program or tool,
        ]
        for mark in marks:
            for tool in self._tools:
                same = (one for one in theirs if tool not in found and mark(one) == mark(tool))
                if own := next(same, None):
                    theirs.remove(own)
                    found[tool] = own
        fixers = ((tool.fixer, own.fixer) for tool, own in found.items())
        return found | {ours: own for ours, own in fixers if ours and own}

    def _config(self) -> Config:
        """Reads the base's config. With no usable one, adopting lintkit changes nothing."""
        from_outside = self._config_file.path and not self._config_file.in_snapshot
        if not from_outside and not self._touched_names.isdisjoint(self._config_names):
            with contextlib.suppress(LintkitError):
                return (own_config(self.snapshot) or self._config_file).config
        return self._config_file.config
