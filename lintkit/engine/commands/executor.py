"""Runs tools on a tree: all at once, then one by one where a write could have reached another."""

import collections
import contextlib
import functools
import posixpath
from collections.abc import Mapping, Sequence

from lintkit.engine.scheduler import Scheduler
from lintkit.execution.checkout import Checkout, Writes
from lintkit.execution.checkout_store import borrow
from lintkit.execution.context import Context
from lintkit.execution.tree import Tree
from lintkit.git.private import Origin
from lintkit.git.repository import GitError
from lintkit.model.errors import LintkitError, Refusal, SetupError
from lintkit.model.findings import Finding
from lintkit.tools.contract import Output, Tool, Workspace

#: The files that each tool is given.
Calls = Mapping[Tool, Sequence[str]]
# A tool that has failed alike on this many single files is broken, and halving tells no more.
_MOST_ALIKE = 3


class Executor:
    def __init__(
        self, context: Context, scheduler: Scheduler, origin: Origin, extras: Sequence[str],
        stack: contextlib.ExitStack
    ) -> None:
        """`stack` gives the checkout back. There is none until a tool has to run."""
        self._context = context
        self._scheduler = scheduler
        self._origin = origin
        self._extras = extras
        self._stack = stack
        self._was_verified = False

    @functools.cached_property
    def _checkout(self) -> Checkout:
        return self._stack.enter_context(borrow(self._context, self._origin, self._extras))

    def run(self, calls: Calls, tree: Tree) -> dict[Tool, Output]:
        """What each tool gives when it has the tree to itself."""
        if not calls:
            return {}
        outputs, writes = self._attempt(calls, tree)
        # The first writes that are found may be damage from before this run.
        is_alone = sum(tool.needs_checkout for tool in calls) == 1 and self._was_verified
        self._was_verified |= any(tool.needs_checkout for tool in calls)
        if is_alone:
            _credit(
                writes, *next(pair for pair in outputs.items() if pair[0].needs_checkout), calls
            )
        elif writes.touched:
            again = {
                tool: calls[tool]
                for tool in calls if _may_have_seen(tool, calls[tool], writes)
            }
            readers = {tool: paths for tool, paths in again.items() if not tool.rewrites}
            if len(readers) == len(calls):
                readers = {}  # one of them writes after all
            outputs |= self.run(readers, tree)
            for tool in again.keys() - readers.keys():
                outputs |= self.run({tool: calls[tool]}, tree)
        return outputs

    def _attempt(self, calls: Calls, tree: Tree) -> tuple[dict[Tool, Output], Writes]:
        outputs = {tool: Output() for tool in calls}
        batches: list[tuple[Tool, Sequence[str]]] = []
        for tool, paths in calls.items():
            try:
                batches += [(tool, one) for one in tool.batches(tree, paths, self._scheduler.cores)]
            except LintkitError as error:
                outputs[tool].refusals[""] = error
        checkout = self._checkout if any(tool.needs_checkout for tool in calls) else None
        if checkout:
            needed = [path for _, paths in batches for path in paths]
            checkout.move(tree, [*needed, *(one for tool in calls for one in tool.setting_paths())])
        workspace = Workspace(tree, checkout)
        causes: collections.Counter[tuple[Tool, str]] = collections.Counter()
        parts: dict[int, Output] = {}

        def call(tool: Tool, paths: Sequence[str], output: Output) -> None:
            try:
                output.add(tool.run(workspace, paths))
            except Refusal as refusal:
                if checkout and tool.needs_checkout:
                    checkout.put_back(paths)
                is_broken = any(
                    n >= _MOST_ALIKE for (one, _), n in list(causes.items()) if one is tool
                )
                if len(paths) > 1 and tool.can_be_halved and not is_broken:
                    call(tool, paths[:len(paths) // 2], output)
                    call(tool, paths[len(paths) // 2:], output)
                    return
                causes[tool, str(refusal).replace("".join(paths[:1]), "")] += 1
                is_of_all = tool.is_project_wide or not paths
                output.refusals |= dict.fromkeys([""] if is_of_all else paths, refusal)
            except (LintkitError, OSError) as error:
                output.refusals[""] = error if isinstance(error,
                                                          LintkitError) else SetupError(str(error))

        def work(number: int) -> None:
            call(*batches[number], parts.setdefault(number, Output()))

        # The longest first, so that no core is idle at the end.
        order = sorted(
            range(len(batches)), key=lambda n: -batches[n][0].duration(len(batches[n][1]))
        )
        self._scheduler.each(order, work)
        for number, (tool, _) in enumerate(batches):
            outputs[tool].add(parts[number])
        return outputs, self._writes() if checkout else Writes({}, set())

    def _writes(self) -> Writes:
        try:
            return self._checkout.take_writes()
        except GitError:
            if self._was_verified:
                raise
            return Writes({}, {".git"})  # damaged before this run; the next move rebuilds it


def _may_have_seen(tool: Tool, paths: Sequence[str], writes: Writes) -> bool:
    """Or may have made them. A tool that is known to keep to its files cannot, of others."""
    if not tool.needs_checkout:
        return False
    names = {".git", *tool.setting_files()}
    return (
        not tool.keeps_to_its_files or not writes.touched.isdisjoint(paths)
        or not names.isdisjoint(map(posixpath.basename, writes.touched))
    )


def _credit(writes: Writes, tool: Tool, output: Output, calls: Calls) -> None:
    """Adds to the output of the one tool that ran."""
    for path, content in writes.changed.items():
        if output.refusals and (
            path in output.refusals or "" in output.refusals or path not in calls[tool]
        ):
            continue  # a call that broke off may have left it half written
        if content is None:
            message = "It deletes this file or changes its mode, which lintkit leaves to you."
            output.complaints.append(Finding(tool.name, path, 0, 0, message))
        else:
            output.rewritten[path] = content
