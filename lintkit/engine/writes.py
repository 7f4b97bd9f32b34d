"""Runs tools side by side in one checkout, and works out which of them wrote what.

Each tool must give what it would give with the tree to itself. Most runs write nothing, so all
tools start at once. Only if something was written are the calls that could have made or seen that
write repeated, and a tool that is expected to write is then run alone. Where such a repeat
can be foreseen, tools take turns from the start.
"""

import contextlib
import threading
from collections.abc import Callable, Collection, Sequence

from lintkit.checkout.checkout import Checkout, Writes
from lintkit.checkout.tree import Tree
from lintkit.checkout.workspace import Workspace
from lintkit.engine.calls import Call, Caller, plan_calls
from lintkit.engine.scheduler import Scheduler
from lintkit.engine.turns import earlier_turns
from lintkit.git.repository import GitError
from lintkit.model.errors import LintkitError
from lintkit.model.findings import Message
from lintkit.model.reach import Reach
from lintkit.tools.contract import Calls, Ending, Output, Tool

_GIT = ".git"
_NOT_AN_EDIT = "It deletes this file or changes its mode, which lintkit leaves to you."


class SharedCheckout:
    """Lends one checkout to any number of tools."""

    def __init__(
        self, borrow: Callable[[bool], Checkout], scheduler: Scheduler, at_once: bool
    ) -> None:
        """`borrow` is called when the first tool has to run. With False, it avoids the cache."""
        self._borrow = borrow
        self._scheduler = scheduler
        self._at_once = at_once
        self._checkout: Checkout | None = None
        # Until it has been searched once, what looks like a write may be damage from before.
        self._is_verified = False

    def run(self, calls: Calls, tree: Tree) -> dict[Tool, Output]:
        """Gives what each tool makes of `tree`, with the files that it wrote."""
        if not self._at_once and len(calls) > 1:
            return {tool: self.run({tool: paths}, tree)[tool] for tool, paths in calls.items()}
        outputs = {tool: Output() for tool in calls}
        planned = plan_calls(calls, tree, self._scheduler.cores, outputs)
        tools = list(dict.fromkeys(call.tool for call in planned))
        if not tools:
            return outputs
        self._checkout = checkout = self._checkout or self._borrow(True)
        if len(tools) > 1 and (turns := earlier_turns(checkout, tree, planned)):
            rest = [tool for tool in calls if not any(tool in turn for turn in turns)]
            for turn in (*turns, rest):
                outputs |= self.run({tool: calls[tool] for tool in turn}, tree)
            return outputs
        self._checkout = checkout = self._moved(checkout, tree, planned, tools)
        was_verified = self._is_verified
        watch = _Watch(checkout, tree, self._scheduler)
        watch.make_all(planned, is_alone=len(tools) == 1)
        writes = self._take_writes(checkout)

        given = {path for call in planned for path in call.paths}
        if len(tools) == 1 and (was_verified or writes.touched <= given):
            [tool] = tools
            outputs[tool].add(*(call.output for call in planned))
            _credit(writes, tool, outputs[tool], given)
            if any(map(tree.is_file, writes.touched.difference(writes.changed))):
                checkout.rewriters.add(tool.name)
            elif not writes.changed:
                checkout.rewriters.discard(tool.name)
            return outputs
        affected = watch.affected(planned, writes)
        again: dict[Tool, list[str]] = {}
        for call in planned:
            if id(call) in affected:
                again.setdefault(call.tool, []).extend(call.paths)
        for call in planned:
            if call.tool not in again or (call.tool.traits.is_by_file and id(call) not in affected):
                outputs[call.tool].add(call.output)
        for tool, output in self._repeat(again, calls, tree).items():
            outputs[tool].add(output)
        return outputs

    def _moved(
        self, checkout: Checkout, tree: Tree, planned: Sequence[Call], tools: Sequence[Tool]
    ) -> Checkout:
        """Gives a checkout that holds `tree`. It is a temporary one if the cache's disk is full."""
        given = [path for call in planned for path in call.paths]
        needed = [*given, *(one for tool in tools for one in tool.settings.paths())]
        try:
            checkout.move(tree, needed)
        except OSError, GitError:
            checkout = self._borrow(False)
            try:
                checkout.move(tree, needed)
            except OSError as error:
                reason = f"cannot write a private checkout in the cache or at {checkout.root}"
                raise LintkitError(f"{reason}: {error.strerror}") from None
        if len(tools) == 1 and not self._is_verified:
            checkout.put_back(given)
        return checkout

    def _take_writes(self, checkout: Checkout) -> Writes:
        was_verified, self._is_verified = self._is_verified, True
        try:
            return checkout.take_writes()
        except GitError:
            if was_verified:
                raise
            return Writes({}, {_GIT})  # damaged before this run; the next move rebuilds it

    def _repeat(self, again: Calls, first: Calls, tree: Tree) -> dict[Tool, Output]:
        """Runs those that are not expected to write together once more, and the others alone."""
        again = {
            tool: sorted(paths) if tool.traits.is_by_file else first[tool]
            for tool, paths in again.items()
        }
        readers = {tool: paths for tool, paths in again.items() if tool.traits.edits == "none"}
        # If there are only readers, one of them writes after all.
        outputs = self.run(readers, tree) if len(readers) < len(again) else {}
        for tool, paths in again.items():
            if tool not in outputs:
                outputs |= self.run({tool: paths}, tree)
        return outputs


class _Watch:
    """Makes calls at once, and undoes a write to a call's files as soon as that call ends."""

    def __init__(self, checkout: Checkout, tree: Tree, scheduler: Scheduler) -> None:
        self._checkout = checkout
        self._tree = tree
        self._caller = Caller(Workspace(tree, checkout), scheduler, self._put_back)
        self._lock = threading.Lock()
        #: The files that were put back, once for each time.
        self._undone: list[str] = []
        #: The ids of the calls whose files were written to while they ran, by any tool.
        self._met_a_write: set[int] = set()

    def make_all(self, calls: Sequence[Call], is_alone: bool) -> None:
        """Makes the calls. The writes of a tool that runs alone are left for it to be credited."""
        self._caller.make_all(calls, None if is_alone else self._make)

    def affected(self, calls: Sequence[Call], writes: Writes) -> set[int]:
        """Gives the ids of the calls that may have made a write, or seen one."""
        written = writes.touched.union(self._undone)
        writers = (call for call in calls if call.tool.traits.edits != "none")
        expected = {path for call in writers for path in call.paths}
        if not written <= expected or len({call.tool for call in calls}) == 1:
            return set(map(id, calls))
        unsettled = _unsettled(calls, self._tree, written) if written else set()
        return self._met_a_write | {
            id(call)
            for call in calls
            if call.tool in unsettled
            or (writes.created and _may_be_a_generator(call.tool, call.output))
        }

    def _make(self, call: Call) -> None:
        undone_before = len(self._undone)
        self._caller.make(call)
        self._put_back(call.paths)
        if not set(self._undone[undone_before:]).isdisjoint(call.paths):
            self._met_a_write.add(id(call))

    def _put_back(self, paths: Sequence[str]) -> None:
        with self._lock:
            for path in paths:
                if not self._checkout.is_untouched(path):
                    self._undone.append(path)
                    with contextlib.suppress(FileExistsError):  # another call is writing it
                        self._checkout.put_back([path])


def _unsettled(calls: Sequence[Call], tree: Tree, written: Collection[str]) -> set[Tool]:
    """Picks the tools that look at a written file even when they are not given it."""
    other = tree.with_texts(dict.fromkeys(written, b"\0"))
    return {
        tool
        for tool in {call.tool for call in calls}
        if tool.traits.reach is not Reach.FILE or tool.inputs(tree, ()) != tool.inputs(other, ())
    }


def _may_be_a_generator(tool: Tool, output: Output) -> bool:
    return tool.traits.edits == "any" and output.ending is Ending.FAILED


def _credit(writes: Writes, tool: Tool, output: Output, given: set[str]) -> None:
    """Adds what was written to the output of the one tool that ran."""
    if output.error or output.ending is Ending.CRASHED:
        return  # a call that broke off may have left a file half written
    # A new file is the tool's result if it staged the file or failed over it. Beside an edit, it
    # may be what that edit refers to. Any other is a report.
    created = set(writes.created if _may_be_a_generator(tool, output) else writes.staged)
    if writes.changed and tool.traits.edits == "any":
        output.by_products = writes.created.keys() - created
    output.executables |= writes.executables
    judged = given.difference(output.not_judged)
    for path, content in (
        *writes.changed.items(),
        *((one, writes.created[one]) for one in created | output.by_products),
    ):
        if output.not_judged and path not in judged:
            continue
        if content is None:
            output.messages.append(Message(_NOT_AN_EDIT, path, kind="failure"))
        else:
            output.rewritten[path] = content
