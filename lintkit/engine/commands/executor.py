"""Runs tools on a tree: all at once, then one by one where a write could have reached another."""

import contextlib
import functools
import posixpath
from collections.abc import Iterator, Mapping, Sequence

from lintkit.checkout.checkout import Checkout, Writes
from lintkit.checkout.origin import Origin
from lintkit.checkout.store import borrow
from lintkit.checkout.tree import Tree
from lintkit.checkout.world import world_of
from lintkit.engine.commands.attempt import Attempt, Batch
from lintkit.engine.scheduler import Scheduler
from lintkit.git.repository import GitError
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Finding
from lintkit.model.reach import Reach
from lintkit.processes.context import Context
from lintkit.tools.contract import Output, Tool, Workspace

#: The files that each tool is given.
Calls = Mapping[Tool, Sequence[str]]


class Executor:
    def __init__(
        self,
        context: Context,
        scheduler: Scheduler,
        origin: Origin,
        stack: contextlib.ExitStack,
        extras: Sequence[str],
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
        world = world_of(self._origin.snapshot, Reach.FILE, self._extras)
        return self._stack.enter_context(borrow(self._context, self._origin, world, "change"))

    def run(self, calls: Calls, tree: Tree) -> dict[Tool, Output]:
        """What each tool gives when it has the tree to itself."""
        outputs = {tool: Output() for tool in calls}
        batches = []
        for tool, paths in calls.items():
            try:
                batches += [
                    Batch(tool, one) for one in tool.batches(tree, paths, self._scheduler.cores)
                ]
            except LintkitError as error:
                outputs[tool].refusals[""] = error
        in_checkout = [tool for tool in calls if tool.needs_checkout]
        # The first writes that are found may be damage from before this run.
        is_alone = len(in_checkout) == 1 and self._was_verified
        if in_checkout:
            settings = (path for tool in in_checkout for path in tool.setting_paths())
            self._checkout.move(tree, [*(path for one in batches for path in one.paths), *settings])
        attempt = Attempt(Workspace(tree, self._checkout if in_checkout else None), not is_alone)
        attempt.run(batches, self._scheduler)
        writes = self._writes() if in_checkout else Writes({}, set())
        self._was_verified |= bool(in_checkout)

        written = set() if is_alone else writes.touched.union(attempt.undone)
        again: dict[Tool, list[str]] = {}
        sound: dict[Tool, list[Output]] = {}
        for batch in batches:
            if written and _is_in_doubt(batch, written):
                again.setdefault(batch.tool, []).extend(batch.paths)
            else:
                sound.setdefault(batch.tool, []).append(batch.output)
        for tool, parts in sound.items():
            outputs[tool].add(*parts)
        if is_alone:
            [tool] = in_checkout
            _credit(writes, tool, outputs[tool], calls[tool], tree)
        for tool, output in self._repeat(again, calls, tree):
            outputs[tool].add(output)
        return outputs

    def _repeat(self, again: Calls, first: Calls, tree: Tree) -> Iterator[tuple[Tool, Output]]:
        """Those that are not expected to write go together once more, and the others alone."""
        again = {
            tool: sorted(paths) if tool.keeps_to_its_files else first[tool]
            for tool, paths in again.items()
        }
        readers = {tool: paths for tool, paths in again.items() if not tool.rewrites}
        if len(readers) == len(again):
            readers = {}  # one of them writes after all
        if readers:
            yield from self.run(readers, tree).items()
        for tool in again:
            if tool not in readers:
                yield from self.run({tool: again[tool]}, tree).items()

    def _writes(self) -> Writes:
        try:
            return self._checkout.take_writes()
        except GitError:
            if self._was_verified:
                raise
            return Writes({}, {".git"})  # damaged before this run; the next move rebuilds it


def _is_in_doubt(batch: Batch, written: set[str]) -> bool:
    """Whether it may have seen a write, or made one."""
    tool = batch.tool
    if not tool.needs_checkout:
        return False
    settings = {".git", *tool.setting_files()}
    is_unsettled = not settings.isdisjoint(map(posixpath.basename, written))
    return batch.met_a_write or is_unsettled or not tool.keeps_to_its_files


def _credit(writes: Writes, tool: Tool, output: Output, paths: Sequence[str], tree: Tree) -> None:
    """Adds to the output of the one tool that ran."""
    has_refused = bool(output.refusals)
    judged = set() if "" in output.refusals else set(paths).difference(output.refusals)
    for path, content in writes.changed.items():
        if output.has_crashed or (has_refused and path not in judged):
            continue  # a call that broke off may have left it half written
        is_emptied = content is not None and not content.strip() and tree.content(path).strip()
        if content is None:
            message = "It deletes this file or changes its mode, which lintkit leaves to you."
            output.complaints.append(Finding(tool.name, path, 0, 0, message))
        elif is_emptied and output.has_failed and not tool.keeps_to_its_files:
            output.refusals[path] = Refusal("it emptied this file and failed. Run it yourself.")
        else:
            output.rewritten[path] = content
