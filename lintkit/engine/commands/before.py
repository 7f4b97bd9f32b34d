"""Runs tools on a base: in its own tree, with its own settings where it had any that run."""

import posixpath
from collections.abc import Mapping, Sequence

from lintkit.engine.base import Base
from lintkit.engine.commands.executor import Calls
from lintkit.engine.commands.runner import Runner
from lintkit.execution.tree import Tree
from lintkit.model.errors import Unfinished
from lintkit.tools.contract import Output, Tool


class Before:
    def __init__(self, base: Base, runner: Runner, today: Tree) -> None:
        self.base = base
        self.tree = Tree(base.snapshot, base.commit)
        self._runner = runner
        self._today = today

    def run(self, calls: Calls, texts: Mapping[str, bytes] | None = None) -> dict[Tool, Output]:
        """`calls` has today's tools and paths. `texts` and the outputs have the base's paths."""
        base, tree = self.base, self.tree.with_texts(texts or {})
        wanted = {tool: self._earlier_paths(tool, paths) for tool, paths in calls.items()}
        own_calls = {}
        for tool, paths in wanted.items():
            covered = [path for path in paths if base.covered(tool, path)]
            if (own := base.own(tool)) and (covered or not calls[tool]):
                own_calls[own] = covered
        ran = self._runner.run(own_calls, tree)

        outputs = {}
        for tool, paths in wanted.items():
            own = base.own(tool)
            output = ran.get(own) if own else None
            if output and base.may_differ(tool) and _failed_to_run(output):
                output = None
            done = set(own_calls[own]) if own and output else set()
            rest = [path for path in paths if path not in done]
            outputs[tool] = output = output or Output()
            if rest or (not calls[tool] and own not in ran):
                # A project is judged in one piece.
                stand_in = {tool: paths if tool.is_project_wide else rest}
                output.add(self._runner.run(stand_in, self._with_new_settings(tool, tree))[tool])
        return outputs

    def _earlier_paths(self, tool: Tool, paths: Sequence[str]) -> list[str]:
        earlier = set(filter(None, map(self.base.earlier_path, paths)))
        if tool.is_project_wide:
            earlier.update(
                path for path in self.base.change.deleted if self.base.covered(tool, path)
            )
        return sorted(earlier)

    def _with_new_settings(self, tool: Tool, tree: Tree) -> Tree:
        change, today = self.base.change, self._today
        settings = {today.snapshot.resolve(path) or path for path in tool.setting_paths()}
        # A new script may come with modules of its own.
        folders = set(map(posixpath.dirname, settings)) - {""}
        added = change.changed - change.base.files.keys()
        settings.update(path for path in added if posixpath.dirname(path) in folders)
        names = tool.setting_files()
        texts: dict[str, bytes | None] = {
            path: None
            for path in change.deleted if posixpath.basename(path) in names
        }
        texts |= {
            path: today.content(path)
            for path in settings & change.touched if today.entry(path)
        }
        return tree.with_texts(texts, today.listing.executables & texts.keys())


def _failed_to_run(output: Output) -> bool:
    is_refused = any(not isinstance(error, Unfinished) for error in output.refusals.values())
    return is_refused or bool(output.complaints)
