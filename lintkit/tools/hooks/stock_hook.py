"""Runs the small hooks that most configs have, and spares them what work it can."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from lintkit.checkout.tree import Tree
from lintkit.git.filters import filter_names
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.edits import split_lines
from lintkit.model.findings import Message
from lintkit.model.paths import folders_above
from lintkit.tools.contract import Batch, Inputs, Output, Release, Workspace
from lintkit.tools.hooks import store
from lintkit.tools.hooks.hook import Hook
from lintkit.tools.hooks.hook_tool import HookTool
from lintkit.tools.hooks.program import origin_of
from lintkit.tools.presets.preset import Preset
from lintkit.tools.presets.stock_hooks import PARSERS, stock_preset
from lintkit.tools.presets.triggers import is_compared, trigger_for

_MOST_RERUNS = 10


class StockHook(HookTool):
    @staticmethod
    def takes(hook: Hook) -> bool:
        return stock_preset(hook.command, hook.release) is not None

    def _find_preset(self, snapshot: Snapshot) -> Preset | None:
        return stock_preset(self._hook.command, self._hook.release)

    def is_isolated(self) -> bool:
        return self._hook.runtime is not None  # so its world is known before it is installed

    def release(self) -> Release:
        hook = self._hook
        is_idle = not store.is_installed(self._context, hook)
        return Release(hook.rev, origin_of(hook)) if is_idle else super().release()

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        """Installs the hook only once there is a file that it could object to."""
        is_missing = not store.is_installed(self._context, self._hook)
        if is_missing and self._picks(paths) and not self._suspects(tree, paths):
            return Inputs("", last=False)
        return super().inputs(tree, paths)

    def _picks(self, paths: Sequence[str]) -> bool:
        """Tells whether the hook is given only the suspects among `paths`, and else not run."""
        hook = self._hook
        is_by_name = hook.pass_filenames and not hook.always_run
        return bool(paths) and is_by_name and self._context.takes_shortcuts

    def batches(self, tree: Tree, paths: Sequence[str], cores: int) -> list[Batch]:
        if not self._picks(paths):
            return super().batches(tree, paths, cores)
        suspects = self._suspects(tree, paths)
        return super().batches(tree, suspects, cores) if suspects else []

    def _suspects(self, tree: Tree, paths: Sequence[str]) -> Sequence[str]:
        """Picks the files that the hook could object to."""
        program, *args = self._hook.command
        if not is_compared(self._hook.command, self._hook.release):
            return paths
        if program == "check-case-conflict" and not args:
            return paths if _has_case_conflict(tree) else []
        if program == "destroyed-symlinks" and not args:
            links = Commit(tree.snapshot.repo, tree.head).links if tree.head else {}
            return [path for path in paths if path in links]
        fires = trigger_for(self._hook.command, self._hook.release)
        if fires is None:
            return paths
        # The hook reads a filtered file in another form than the tree has.
        known = set(filter(tree.is_file, paths)) - filter_names(tree.snapshot, paths).keys()
        return [path for path in paths if path not in known or fires(tree.content(path))]

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        output = super().run(workspace, paths)
        if self._hook.command[0] in PARSERS and output.fails:
            match output.messages:
                case [Message(kind="failure") as whole]:
                    output.messages = self._for_each_file(workspace, paths, whole)
        return output

    def _for_each_file(
        self, workspace: Workspace, paths: Sequence[str], whole: Message
    ) -> list[Message]:
        """Puts a parser's failures on their lines. It stops at the first, so none is ever old."""
        if len(paths) > 1:
            named = [path for path in paths if path in whole.text]
            runs = [self.run(workspace, [path]) for path in named[:_MOST_RERUNS]]
            found = [message for output in runs for message in output.messages]
            return found if 0 < len(found) == len(named) else [whole]
        numbers = re.findall(r"\bline (\d+)", whole.text)
        if not numbers or not whole.path:
            return [whole]
        line = min(int(numbers[-1]), len(split_lines(workspace.tree.content(whole.path))))
        return [replace(whole, line=line, end_line=line)]


def _has_case_conflict(tree: Tree) -> bool:
    names = {*tree.paths(), *tree.listing.submodules}
    folders = {name.rpartition("/")[0] for name in names}
    names.update(up for folder in folders for up in folders_above(folder))
    return len(set(map(str.lower, names))) < len(names)
