"""Runs tools on a base: in its own tree, with its own settings where it had any that run."""

import posixpath
from collections.abc import Mapping, Sequence

from lintkit.checkout.tree import Tree
from lintkit.engine.base import Base
from lintkit.engine.commands.executor import Calls
from lintkit.engine.commands.runner import Runner
from lintkit.model.errors import Unfinished
from lintkit.tools.contract import Output, Tool


class Before:
    def __init__(self, base: Base, runner: Runner, today: Tree) -> None:
        self.base = base
        self.tree = Tree(base.snapshot, base.commit)
        self._runner = runner
        self._today = today

    def earlier(self, tool: Tool, paths: Sequence[str]) -> list[str]:
        """What to give `tool` here, where today it is given `paths`."""
        earlier = set(filter(None, map(self.base.earlier_path, paths)))
        if tool.is_project_wide:
            deleted = self.base.change.deleted
            earlier.update(path for path in deleted if self.base.covered(tool, path))
        return sorted(earlier)

    def run(self, calls: Calls, texts: Mapping[str, bytes] | None = None) -> dict[Tool, Output]:
        """The tools are today's, and all paths are the base's."""
        base, tree = self.base, self.tree.with_texts(texts or {})
        own_calls = {}
        for tool, paths in calls.items():
            covered = [path for path in paths if base.covered(tool, path)]
            if (own := base.own(tool)) and (covered or own.always_runs):
                own_calls[own] = covered
        ran = self._runner.run(own_calls, tree)

        outputs = {}
        for tool, paths in calls.items():
            own = base.own(tool)
            outputs[tool], rest, needs_a_run = Output(), list(paths), tool.always_runs
            if own and own in ran and not (base.may_differ(tool) and _failed_to_run(ran[own])):
                outputs[tool], needs_a_run = ran[own], False
                rest = sorted(set(paths).difference(own_calls[own]))
            if rest or needs_a_run:
                stand_in = {tool: paths if tool.is_project_wide else rest}
                outputs[tool].add(
                    self._runner.run(stand_in, self._with_new_settings(tool, tree))[tool]
                )
        return outputs

    def _with_new_settings(self, tool: Tool, tree: Tree) -> Tree:
        change, today = self.base.change, self._today
        settings = {today.snapshot.resolve(path) or path for path in tool.setting_paths()}
        # A new script may come with modules of its own.
        folders = set(map(posixpath.dirname, settings)) - {""}
        added = change.changed - change.base.files.keys()
        settings.update(path for path in added if posixpath.dirname(path) in folders)
        names = tool.setting_files()
        texts: dict[str, bytes | None] = {
            path: None for path in change.deleted if posixpath.basename(path) in names
        }
        texts |= {
            path: today.content(path) for path in settings & change.touched if today.entry(path)
        }
        return tree.with_texts(texts, today.listing.executables & texts.keys())


def _failed_to_run(output: Output) -> bool:
    is_refused = any(not isinstance(error, Unfinished) for error in output.refusals.values())
    return is_refused or bool(output.complaints)
