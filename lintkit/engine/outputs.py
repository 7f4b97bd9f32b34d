"""Gives what tools make of a tree: from this run's memory, from the cache, or by running them."""

import collections
import contextlib
import functools
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from lintkit.cache import Cache, key_of
from lintkit.checkout.tree import Tree
from lintkit.checkout.workspace import Workspace
from lintkit.engine.calls import Call, Caller, plan_calls
from lintkit.engine.failures import as_error
from lintkit.engine.scheduler import Scheduler
from lintkit.model.edits import split_lines
from lintkit.model.errors import Refusal
from lintkit.model.findings import Message
from lintkit.model.reach import Reach
from lintkit.processes.context import Context
from lintkit.tools.contract import Batching, Calls, Output, Tool
lazy from lintkit.attribution.positions import origins
lazy from lintkit.checkout.origin import Origin, Side
lazy from lintkit.checkout.store import borrow
lazy from lintkit.engine.writes import SharedCheckout

#: A real clang-format case takes 6 passes to stop changing.
MOST_PASSES = 10
#: Stands for all the files of a call, where they share one entry of the cache.
_ALL = ""


class Keys(NamedTuple):
    """Names the cache's entries for one tool's files."""

    by_path: dict[str, bytes]
    #: The entries hold beyond this run.
    last: bool


class Outputs:
    """Runs tools for the rest of the engine, which knows nothing of checkouts or of the cache."""

    def __init__(
        self,
        context: Context,
        scheduler: Scheduler,
        cache: Cache,
        origin: Callable[[], Origin],
        stack: contextlib.ExitStack,
    ) -> None:
        """`stack` gives the checkouts back."""
        self.scheduler = scheduler
        self.cache = cache
        self.takes_shortcuts = context.takes_shortcuts
        self._context = context
        self._origin = origin
        self._stack = stack
        self._keys = weakref.WeakKeyDictionary[Tree, dict[tuple[object, ...], Keys]]()
        self._checkouts: dict[object, SharedCheckout] = {}

    def of(self, calls: Calls, tree: Tree) -> dict[Tool, Output]:
        """Gives each tool's output for its files, as if it had `tree` to itself."""
        in_memory = {tool: paths for tool, paths in calls.items() if not tool.traits.in_checkout}
        in_checkout = {tool: paths for tool, paths in calls.items() if tool not in in_memory}
        groups = [group for group in (in_checkout, in_memory) if group]
        found = self.scheduler.map(functools.partial(self._of, tree=tree), groups)
        merged = {tool: output for outputs in found for tool, output in outputs.items()}
        return {tool: merged[tool] for tool in calls}

    def install(self, calls: Calls, tree: Tree) -> None:
        """Installs what these calls need, side by side. `of` reports any failure."""
        self._all_keys(calls, tree, collections.defaultdict(Output))

    def keys(self, tool: Tool, paths: Sequence[str], tree: Tree) -> Keys:
        """Names the entries for `paths` by all that can decide the tool's output for them."""
        known = self._keys.setdefault(tree, {})
        if (tool, *paths) not in known:
            known[tool, *paths] = self._make_keys(tool, paths, tree)
        return known[tool, *paths]

    def _make_keys(self, tool: Tool, paths: Sequence[str], tree: Tree) -> Keys:
        traits = tool.traits
        inputs = tool.inputs(tree, paths)
        last, shared = inputs.last and traits.reach is not Reach.ANYTHING, [inputs.shared]
        if traits.in_checkout:
            world = tool.world().key(self._origin(), _side(tree))
            last = last and world is not None
            shared.append(_side(tree) if world is None else world)
            if traits.reach >= Reach.REPOSITORY:
                shared += self._origin().state, str(tree.head), time.strftime("%F")
        if traits.reach >= Reach.TREE:
            shared.append(tree.digest if last or traits.in_checkout else tree.identity)
        start = key_of(tool.name, *shared).hex()
        if paths and traits.is_by_file:
            keys = {
                path: key_of(start, path, tree.entry(path), inputs.of_path.get(path, ""))
                for path in paths
            }
            return Keys(keys, last)
        named = () if traits.batching is Batching.UNNAMED else paths
        entries = map(tree.entry, named if traits.reach < Reach.TREE else ())
        return Keys({_ALL: key_of(start, *named, *entries, *inputs.of_path.values())}, last)

    def _of(self, calls: Calls, tree: Tree, earlier: Sequence[Tree] = ()) -> dict[Tool, Output]:
        """Gives the outputs of tools that all run in a checkout, or all in memory.

        `earlier` are the trees that a tool has turned into `tree`, pass by pass.
        """
        outputs = {tool: Output() for tool in calls}
        keys = self._all_keys(calls, tree, outputs)
        lasting = [key for one in keys.values() if one.last for key in one.by_path.values()]
        self.cache.load(lasting, Output)
        todo = {}
        for tool, (by_path, _) in keys.items():
            known = {path: self.cache.get(key, Output) for path, key in by_path.items()}
            outputs[tool].add(*filter(None, known.values()))
            if missing := [path for path, output in known.items() if output is None]:
                todo[tool] = calls[tool] if missing == [_ALL] else missing

        def keep(tool: Tool, paths: Sequence[str], output: Output) -> None:
            _refuse_emptied(tool, output, tree)
            if output.rewritten and output.messages:
                self._judge_result(tool, paths, output, (*earlier, tree))
            by_path, last = keys[tool]
            parts = {_ALL: output} if _ALL in by_path else _by_file(tool, output, paths)
            for path in parts.keys() & by_path.keys():
                key, part = by_path[path], parts[path]
                self.cache.put(key, part, last and _is_understood(part))
                if not last and tool.traits.in_checkout and not part.fails:
                    self.cache.pass_on(key)

        if any(tool.traits.in_checkout for tool in todo):
            for tool, output in self._run_in_checkouts(todo, tree).items():
                keep(tool, todo[tool], output)
                outputs[tool].add(output)
        elif todo:
            self._run_in_memory(todo, tree, outputs, keep)
        return outputs

    def _all_keys(
        self, calls: Calls, tree: Tree, outputs: Mapping[Tool, Output]
    ) -> dict[Tool, Keys]:
        def keys(tool: Tool) -> Keys | None:
            try:
                return self.keys(tool, calls[tool], tree)
            except Exception as error:  # one tool must never hide the results of the others
                outputs[tool].error = as_error(error)
                return None

        # Side by side, because a tool that is not installed yet is installed here.
        found = self.scheduler.map(keys, list(calls), lead=0.01)
        return {tool: one for tool, one in zip(calls, found, strict=True) if one}

    def _run_in_memory(
        self,
        calls: Calls,
        tree: Tree,
        outputs: Mapping[Tool, Output],
        keep: Callable[[Tool, Sequence[str], Output], None],
    ) -> None:
        """Adds to `outputs`, and keeps each call's as it comes, so that Ctrl-C loses none."""
        planned = plan_calls(calls, tree, self.scheduler.cores, outputs)
        caller = Caller(Workspace(tree, cache=self.cache), self.scheduler)

        def make(call: Call) -> None:
            caller.make(call)
            if call.tool.traits.is_by_file or call.paths == calls[call.tool]:
                keep(call.tool, call.paths, call.output)

        caller.make_all(planned, make)
        for tool in calls:
            outputs[tool].add(*(call.output for call in planned if call.tool is tool))

    def _run_in_checkouts(self, calls: Calls, tree: Tree) -> dict[Tool, Output]:
        # A link leads to the developer's own folder, so only the tools that asked for it get it.
        groups: dict[object, dict[Tool, Sequence[str]]] = collections.defaultdict(dict)
        for tool, paths in calls.items():
            groups[tool.world().links, tool.world().has_commits][tool] = paths
        outputs: dict[Tool, Output] = {}
        for group in groups.values():
            first = next(iter(group))
            seen = tree.with_commits() if first.world().has_commits else tree
            outputs |= self._checkout_for(first, tree).run(group, seen)
        return outputs

    def _checkout_for(self, tool: Tool, tree: Tree) -> SharedCheckout:
        origin, world, side = self._origin(), tool.world(), _side(tree)
        if (world.links, side) not in self._checkouts:
            self._checkouts[world.links, side] = SharedCheckout(
                lambda is_kept: self._stack.enter_context(
                    borrow(self._context, origin, world, side, is_kept)
                ),
                self.scheduler,
                at_once=self.takes_shortcuts,
            )
        return self._checkouts[world.links, side]

    def _judge_result(
        self, tool: Tool, paths: Sequence[str], output: Output, trees: Sequence[Tree]
    ) -> None:
        """Gives `output` the messages that the tool has of its own result, in place of the first.

        Many fixers fail to say that they wrote. Their edits explain that only if a run on the
        result passes.
        """
        first, tree = trees[0], trees[-1]
        if len(trees) > 1 and not any(map(first.is_file, output.rewritten)):
            return
        if len(trees) > MOST_PASSES:
            reason = (
                f"no stable format: {tool.name} rewrites it on every run. {tool.traits.way_out}"
            )
            output.not_judged |= dict.fromkeys(output.rewritten, Refusal(reason))
            return
        result = self._of({tool: paths}, tree.with_texts(output.rewritten), trees)[tool]
        if result.fails:  # so the files that it created were only its report
            output.rewritten = {
                path: text for path, text in output.rewritten.items() if tree.is_file(path)
            }
            if not output.rewritten:
                return
        output.messages = _placed_before(result.messages, output.rewritten, tree)
        output.not_judged |= result.not_judged
        output.error = output.error or result.error


def _side(tree: Tree) -> Side:
    return "base" if tree.is_base else "change"


def _is_understood(output: Output) -> bool:
    """Tells whether all of it is about the files. Any other failure may be the network's."""
    return output.is_complete and all(one.kind != "failure" for one in output.messages)


def _refuse_emptied(tool: Tool, output: Output, tree: Tree) -> None:
    """Drops the result for a file that was left empty, as a failed command's redirection does."""
    for path, text in list(output.rewritten.items()):
        is_suspect = not text.strip() and not tool.traits.may_empty_files and tree.is_file(path)
        if is_suspect and tree.content(path).strip():
            del output.rewritten[path]
            output.not_judged[path] = Refusal(
                f"{tool.name} emptied this file. If that is right, run it yourself."
            )


def _placed_before(
    messages: Sequence[Message], rewritten: Mapping[str, bytes], tree: Tree
) -> list[Message]:
    """Moves messages about rewritten files to the lines that those have in `tree`."""

    @functools.cache
    def lines_of(path: str) -> list[int]:
        before = tree.content(path) if tree.is_file(path) else b""
        return origins(split_lines(rewritten[path]), split_lines(before))

    def moved(message: Message) -> Message:
        if not message.line or message.path not in rewritten:
            return message
        lines = lines_of(message.path)
        line = lines[min(message.line, len(lines)) - 1] + 1
        return replace(message, line=line, end_line=line)

    return list(map(moved, messages))


def _by_file(tool: Tool, output: Output, paths: Sequence[str]) -> dict[str, Output]:
    """Splits an output into one for each file. Gives none unless all of it can be told apart."""
    if output.error or not {*output.rewritten, *output.not_judged}.issubset(paths):
        return {}
    if len(paths) == 1:
        return {paths[0]: output}
    parts = {path: Output() for path in paths}
    for message in output.messages:
        is_own = message.kind == "problem" or tool.traits.batching is Batching.FILE
        if not is_own or message.path not in parts:
            return {}
        parts[message.path].messages.append(message)
    for path, text in output.rewritten.items():
        parts[path].rewritten[path] = text
    for path in output.skipped:
        parts[path].skipped.append(path)
    for path, refusal in output.not_judged.items():
        parts[path].not_judged[path] = refusal
    return parts
