"""Decides which files each check judges, and which earlier versions excuse old problems."""

import contextlib
import functools
import posixpath
from collections.abc import Sequence

from msgspec import Struct

from lintkit.config.load import CONFIG_FILES, ConfigFile, own_config
from lintkit.config.settings import Config
from lintkit.execution.context import Context
from lintkit.git.change import Change
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import FileCheck, Tool
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.paths import within
from lintkit.selection.selection import Selection
from lintkit.tools.registry import build_tools


class Job(Struct, frozen=True, eq=False):
    check: FileCheck
    path: str
    earlier: tuple[tuple[Snapshot, str], ...] = ()


class Plan:
    def __init__(self, context: Context, selection: Selection, config_file: ConfigFile) -> None:
        self._selection = selection
        self._bases = [
            _Base(context, Change(base, selection.snapshot), config_file)
            for base in selection.bases
        ]
        self.unchanged = any(not base.change.touched for base in self._bases)
        #: The tools whose changed settings have some files judged whole.
        self.reset: set[str] = set()

    def has_only_untracked(self, tools: Sequence[Tool]) -> bool:
        """Whether all that differs is untracked and no source, as a CI job's own report is."""
        untracked = self._selection.snapshot.untracked
        return any(
            base.change.touched <= untracked
            and not any(tool.covers(path) for path in base.change.touched for tool in tools)
            for base in self._bases
        )

    @functools.cached_property
    def _all(self) -> list[str]:
        return within(self._selection.snapshot.files, self._selection.paths)

    @functools.cached_property
    def _changed(self) -> list[str]:
        changed = set.intersection(*(base.change.changed for base in self._bases))
        return within(changed, self._selection.paths)

    def jobs(self, check: FileCheck) -> list[Job]:
        if not self._bases:
            return [Job(check, path) for path in self._all if check.covers(path)]
        may_be_reset = any(base.may_reset(check) for base in self._bases)
        jobs = []
        for path in filter(check.covers, self._all if may_be_reset else self._changed):
            versions = [(base, old) for base in self._bases if (old := base.history(check, path))]
            if any(old == path and path not in base.change.changed for base, old in versions):
                continue
            if not versions and any(path in base.change.base.files for base in self._bases):
                self.reset.add(check.name)
            earlier = tuple((base.change.base, old) for base, old in versions)
            jobs.append(Job(check, path, () if self._selection.whole_files else earlier))
        return jobs


class _Base:
    """One base, with the tools as they were set up in it."""
    def __init__(self, context: Context, change: Change, config_file: ConfigFile) -> None:
        self._context = context
        self.change = change
        self._config_file = config_file
        # What a link points to can change while the link does not.
        paths = (*change.touched, *change.snapshot.links)
        self._touched_names = {posixpath.basename(path) for path in paths}

    @functools.cached_property
    def _config(self) -> Config:
        """A base with no usable config has the new one: adopting lintkit resets nothing."""
        from_outside = self._config_file.path and not self._config_file.in_snapshot
        if not from_outside and not self._touched_names.isdisjoint(CONFIG_FILES):
            with contextlib.suppress(LintkitError):
                return (own_config(self.change.base) or self._config_file).config
        return self._config_file.config

    @functools.cached_property
    def _tools(self) -> dict[str, Tool]:
        return {
            tool.name: tool
            for tool in build_tools(self._context, self._config, self.change.base)
        }

    def may_reset(self, check: FileCheck) -> bool:
        """Whether the change touches anything that a tool's settings come from."""
        return isinstance(check, Tool) and (
            self._config != self._config_file.config
            or not self._touched_names.isdisjoint(check.setting_files())
        )

    def history(self, check: FileCheck, path: str) -> str | None:
        """The path that this file had in the base, if `check` judged it there in the same way."""
        try:
            old = self.change.earlier_path(path)
        except Refusal:
            return None  # the check that reads it will report that
        if old is None or (old == path and not self.may_reset(check)):
            return old
        if not isinstance(check, Tool):
            return old if check.covers(old) else None
        try:
            then = self._tools.get(check.name)
            same = then and then.covers(old) and then.settings(old) == check.settings(path)
        except LintkitError:
            return None  # a style is broken; if it is the new one, judging the file will say so
        return old if same else None
