"""Decides which files each tool judges."""

import functools
from collections.abc import Callable, Sequence

from lintkit.checkout.tree import Tree
from lintkit.engine.base import Base
from lintkit.model.paths import within
from lintkit.selection.selection import Selection
from lintkit.tools.contract import Compiler, Tool
lazy from lintkit.checkout.origin import Origin

#: The files of each tool that has something to do. That may be none, for a hook that always runs.
type Plan = dict[Tool, list[str]]


class Planner:
    """Gives a tool the changed files that it covers, and those whose settings changed."""

    def __init__(
        self, selection: Selection, bases: Sequence[Base], origin: Callable[[], Origin]
    ) -> None:
        self._origin = origin
        self._selection = selection
        self._bases = bases
        self.notes: list[str] = []

    def files(self, tool: Tool) -> list[str] | None:
        """Lists the files for `tool`, or gives None if it need not run."""
        traits = tool.traits
        paths = self.changed_files(tool)
        # At a commit a hook gets what its runner would give it. Other checks stand in for CI.
        if not (traits.kind == "hook" and self._selection.calls_as_declared):
            if any(base.may_differ(tool) for base in self._bases):
                paths = sorted({*paths, *self._with_new_settings(tool)})
            if traits.is_project_wide and (paths or self._deleted(tool) or self._is_reached(tool)):
                return self._covered(tool, sorted(self._selection.snapshot.paths()))
        if isinstance(tool, Compiler):
            tree = Tree(self._selection.snapshot, None)
            paths, notes = tool.reached(tree, paths, self._touched if self._bases else ())
            self.notes += notes
        return paths if paths or traits.always_runs else None

    def changed_files(self, tool: Tool) -> list[str]:
        """Lists the files that `tool` covers and that differ from every base."""
        paths = self._covered(tool, self._touched if tool.traits.in_checkout else self._changed)
        return sorted(paths + self._deleted(tool)) if tool.traits.takes_deleted else paths

    def _covered(self, tool: Tool, paths: Sequence[str]) -> list[str]:
        snapshot = self._selection.snapshot
        takes_any = tool.traits.takes_any_file
        others = snapshot.links.keys() | snapshot.listing.submodules.keys() if takes_any else ()
        present = (path for path in paths if path in snapshot.files or path in others)
        return [
            path
            for path in present
            if not is_left_alone(path, tool, self._selection) and path in tool.scope
        ]

    def _with_new_settings(self, tool: Tool) -> list[str]:
        """Lists the files that had other settings in every base. They are judged on both sides."""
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
            tool.release()  # so that one which cannot be installed is not adopted
        return affected

    def _is_reached(self, tool: Tool) -> bool:
        """Tells whether the change may have generated a module of a kind that `tool` covers."""
        if not self._bases or not tool.traits.in_checkout or not self._touched:
            return False
        return any(path in tool.scope for path in self._origin().made_from_change)

    def _deleted(self, tool: Tool) -> list[str]:
        """Lists the files that `tool` covered, and that are gone."""
        snapshot = self._selection.snapshot
        present = *snapshot.paths(), *snapshot.listing.submodules
        gone = set(self._touched).difference(present) if self._bases else ()
        return [path for path in gone if self._bases[0].covered(tool, path)]

    @functools.cached_property
    def _all(self) -> list[str]:
        snapshot = self._selection.snapshot
        return within([*snapshot.paths(), *snapshot.listing.submodules], self._selection.paths)

    @functools.cached_property
    def _changed(self) -> list[str]:
        return self._in_every_change([base.change.changed for base in self._bases])

    @functools.cached_property
    def _touched(self) -> list[str]:
        """Lists the changed files, and also links, deleted files and those with another mode."""
        return self._in_every_change([base.change.touched for base in self._bases])

    def _in_every_change(self, paths: list[set[str]]) -> list[str]:
        return within(set.intersection(*paths), self._selection.paths) if paths else self._all


def is_left_alone(path: str, tool: Tool, selection: Selection) -> bool:
    """Tells whether `path` is untracked and `tool` is a hook that takes any text.

    Such a file may be data or a patch, which nobody asked to have its white space trimmed.
    """
    return (
        path in selection.snapshot.untracked
        and tool.traits.kind == "hook"
        and not tool.scope.is_selective()
        and path not in (selection.paths or ())
    )
