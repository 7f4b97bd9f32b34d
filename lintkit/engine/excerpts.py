"""Spares a formatter the files in which an excerpt shows that the change brought no difference."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from lintkit.checkout.tree import Tree
from lintkit.checkout.workspace import Workspace
from lintkit.engine.base import Base
from lintkit.engine.outputs import Outputs
from lintkit.model.check import File
from lintkit.model.errors import LintkitError, Refusal, Unfinished
from lintkit.model.findings import Message
from lintkit.tools.contract import Batch, Batching, Calls, Inputs, Output, Tool
from lintkit.tools.excerpts.excerpts import Excerpts
lazy from lintkit.checkout.world import World


class Screened(NamedTuple):
    """Holds the tools' outputs for the change, and what excerpts left open."""

    outputs: dict[Tool, Output]
    #: The files that each formatter saw only excerpts of. Old differences may remain in them.
    unseen: dict[Tool, set[str]]
    #: Those of them in which the change may have brought a difference.
    suspects: dict[Tool, set[str]]


def run_screened(outputs: Outputs, calls: Calls, tree: Tree, bases: Sequence[Base]) -> Screened:
    """Runs each tool on its files, or on excerpts of them where it can take those."""
    found = Screened({}, {}, {})
    screens: dict[Tool, Screen] = {}
    if outputs.takes_shortcuts and len(bases) == 1:
        outputs.install(calls, tree)  # what a formatter can take depends on its release
        formatters = [tool for tool in calls if tool.traits.edits == "layout"]
        made = [_screen(tool, calls[tool], bases[0]) for tool in formatters]
        screens = {screen.tool: screen for screen in made if screen}
    first: dict[Tool, Sequence[str]] = {screen: screen.paths for screen in screens.values()}
    for tool, screen in screens.items():
        found.unseen[tool] = set(screen.paths)
    for tool, paths in calls.items():
        rest = [path for path in paths if path not in found.unseen.get(tool, ())]
        if rest or tool not in screens:
            first[tool] = rest
    ran = outputs.of(first, tree)
    for tool in calls:
        found.outputs[tool] = ran.get(tool) or Output()
    for tool, screen in screens.items():
        found.suspects[tool] = {message.path for message in ran[screen].messages}
        found.outputs[tool].add(replace(ran[screen], messages=[]))
    return found


def _screen(tool: Tool, paths: Sequence[str], base: Base) -> Screen | None:
    with contextlib.suppress(LintkitError):  # the tool's own run will report that
        if tool.traits.forgives != "nothing" and (excerpts := tool.excerpts(paths)):
            screen = Screen(tool, excerpts, base)
            return screen if screen.paths else None
    return None


class Screen(Tool):
    """Stands in for a formatter, and has a message for each file that it cannot vouch for."""

    def __init__(self, tool: Tool, excerpts: Excerpts, base: Base) -> None:
        self.tool = tool
        self.name, self.scope, self.settings = tool.name, tool.scope, tool.settings
        self.traits = replace(tool.traits, edits="none", batching=Batching.FILE)
        self._excerpts = excerpts
        self._base = base.snapshot
        self._earlier = {
            path: base.history(tool, path)
            for path in excerpts.paths
            if path in base.change.snapshot.files
        }
        #: An excerpt needs the base to have the same settings.
        self.paths = [
            path
            for path, old in self._earlier.items()
            if old is None or not base.differs(tool, path, old)
        ]

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        [path] = paths
        file = File(path, workspace.tree.content(path))
        try:
            old = self._earlier[path]
            base = self._base.text(old) if old and old in self._base.files else None
            part = self._excerpts.cut(file.text, base) if base else None
            if self._excerpts.is_clean(workspace, file, part):
                return Output()
        except Unfinished:
            raise
        except Refusal:
            pass  # the whole file will refuse too, at the right line
        return Output(messages=[Message("It may format this differently.", path)])

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        shared, of_path, last = self.tool.inputs(tree, paths)
        olds = {path: self._base.files.get(self._earlier[path] or "") for path in paths}
        with_base = {path: f"{of_path.get(path)} {old}" for path, old in olds.items()}
        return Inputs(f"excerpts {shared}", with_base, last)

    def batches(self, tree: Tree, paths: Sequence[str], cores: int) -> list[Batch]:
        if self.tool.traits.batching is Batching.FILE:
            return self.tool.batches(tree, paths, cores)
        return [Batch([path], 1) for path in paths]

    def world(self) -> World:
        return self.tool.world()
