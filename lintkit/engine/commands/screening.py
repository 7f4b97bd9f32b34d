"""Spares black the files in which an excerpt shows that the change brought no difference."""

from collections.abc import Collection, Sequence

from lintkit.checkout.tree import Tree
from lintkit.engine.base import Base
from lintkit.engine.commands.executor import Calls
from lintkit.engine.commands.runner import Runner
from lintkit.tools.black.recognise import takes_excerpts
from lintkit.tools.command.command import CommandTool
from lintkit.tools.contract import Output, Tool


class Screening:
    def __init__(self, runner: Runner, tree: Tree, bases: Sequence[Base]) -> None:
        self._runner = runner
        self._tree = tree
        self._bases = bases
        self._spared: dict[Tool, set[str]] = {}

    def run(self, calls: Calls) -> dict[Tool, Output]:
        """As `Runner.run`, but old differences may be missing from black's output."""
        first: dict[Tool, Sequence[str]] = {}
        screens: dict[Tool, Tool] = {}
        for tool, paths in calls.items():
            one, given = self._screen(tool, paths) or (tool, paths)
            first[one] = given
            if one is not tool:
                screens[tool] = one
        outputs = self._runner.run(first, self._tree)
        rest = {}
        for tool, screen in screens.items():
            doubted = {*outputs[screen].skipped, *outputs[screen].refusals}
            self._spared[tool] = set() if "" in doubted else set(first[screen]) - doubted
            if paths := [path for path in calls[tool] if path not in self._spared[tool]]:
                rest[tool] = paths
        outputs |= self._runner.run(rest, self._tree)
        return {tool: outputs.get(tool) or Output() for tool in calls}

    def catch_up(self, paths: Collection[str]) -> dict[Tool, Output]:
        """For files that another tool rewrites, whose pipeline black's old differences are in."""
        calls = {tool: sorted(spared.intersection(paths)) for tool, spared in self._spared.items()}
        return self._runner.run({tool: one for tool, one in calls.items() if one}, self._tree)

    def _screen(self, tool: Tool, paths: Sequence[str]) -> tuple[Tool, list[str]] | None:
        if len(self._bases) != 1 or not isinstance(tool, CommandTool):
            return None
        if not takes_excerpts(tool, self._tree.snapshot, paths):
            return None
        from lintkit.tools.black.screen import Screen

        [base] = self._bases
        screen = Screen(tool, base.snapshot)
        given = [
            path
            for path in paths
            if path in self._tree.listing.files
            and screen.covers(path)
            and base.earlier_path(path) in (path, None)
            and not base.differs(tool, path, path)
        ]
        return (screen, given) if given else None
