"""Decides which files each check judges."""

import functools
from collections.abc import Sequence

from lintkit.engine.base import Base
from lintkit.model.check import Check
from lintkit.model.paths import within
from lintkit.selection.selection import Selection
from lintkit.tools.contract import Tool

#: The files of each check that has something to do. That may be none, for a hook that always runs.
Plan = dict[Check, list[str]]


class Planner:
    def __init__(self, selection: Selection, bases: Sequence[Base]) -> None:
        self._selection = selection
        self._bases = bases
        self.notes: list[str] = []

    def files(self, check: Check) -> list[str] | None:
        """None if it need not run."""
        if not isinstance(check, Tool):
            return self._covered(check, self._changed) or None
        candidates = self._touched if check.needs_checkout else self._changed
        paths = self._covered(check, candidates)
        if self._bases and any(base.may_differ(check) for base in self._bases):
            paths = sorted({*paths, *self._affected(check)})
        if check.is_project_wide and (paths or self._lost_a_file(check)):
            return self._covered(check, sorted(self._selection.snapshot.paths()))
        return paths if paths or check.always_runs else None

    def _covered(self, check: Check, paths: Sequence[str]) -> list[str]:
        snapshot = self._selection.snapshot
        takes_any = isinstance(check, Tool) and check.takes_any_file
        others = snapshot.links.keys() | snapshot.listing.submodules.keys() if takes_any else ()
        present = (path for path in paths if path in snapshot.files or path in others)
        return list(filter(check.covers, present))

    def _affected(self, tool: Tool) -> list[str]:
        """The files that other settings held for in every base. They are judged on both sides."""
        covered = self._covered(tool, self._all)
        kept = [
            path for path in covered if all(path in base.snapshot.files for base in self._bases)
        ]
        affected = [
            path for path in kept if all(one.differs(tool, path, path) for one in self._bases)
        ]
        if affected:
            self.notes.append(
                f"The settings of {tool.name} changed, so the files that they affect were judged "
                "before and after."
            )
        if any(not any(base.covered(tool, path) for base in self._bases) for path in kept):
            self.notes.append(
                f"{tool.name} now covers files that it did not before. What it finds in their old "
                f"lines fails nobody. To see that: lintkit check --all --only {tool.name}"
            )
            tool.version()  # so that one which cannot be installed is not adopted
        return affected

    def _lost_a_file(self, tool: Tool) -> bool:
        gone = (
            set(self._touched).difference(self._selection.snapshot.paths()) if self._bases else ()
        )
        return any(self._bases[0].covered(tool, path) for path in gone)

    @functools.cached_property
    def _all(self) -> list[str]:
        snapshot = self._selection.snapshot
        return within([*snapshot.paths(), *snapshot.listing.submodules], self._selection.paths)

    @functools.cached_property
    def _changed(self) -> list[str]:
        return self._in_every_change([base.change.changed for base in self._bases])

    @functools.cached_property
    def _touched(self) -> list[str]:
        """With links, deleted files, and files that got another mode."""
        return self._in_every_change([base.change.touched for base in self._bases])

    def _in_every_change(self, paths: list[set[str]]) -> list[str]:
        return within(set.intersection(*paths), self._selection.paths) if paths else self._all
