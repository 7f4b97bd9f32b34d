"""Gets what tools give for a tree: from this run's memory, from the cache, or by running them."""

import collections
import functools
import time
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lintkit.attribution.positions import origins
from lintkit.checkout.origin import Origin
from lintkit.checkout.tree import Tree
from lintkit.engine import cache
from lintkit.engine.commands.executor import Calls, Executor
from lintkit.engine.failures import refuse_stray_nul
from lintkit.engine.passes import MOST_PASSES
from lintkit.model.edits import split_lines
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Finding
from lintkit.tools.contract import Depends, Output, Tool

#: Stands for all the files of a call, where they share one entry of the cache.
_ALL = ""


class Runner:
    def __init__(
        self,
        executor_for: Callable[[tuple[str, ...]], Executor],
        origin: Origin,
        cache_folder: str | None,
    ) -> None:
        """`executor_for` makes the one whose checkout has these ignored paths and submodules."""
        self._executor_for = functools.cache(executor_for)
        self._origin = origin
        self._cache_folder = cache_folder
        self._known: dict[bytes, Output] = {}

    def run(self, calls: Calls, tree: Tree, passes: int = 0) -> dict[Tool, Output]:
        """The messages of a tool that rewrote files are those that it has of its own result."""
        outputs = {tool: Output() for tool in calls}
        keys: dict[Tool, dict[str, bytes]] = {}
        for tool, paths in calls.items():
            try:
                keys[tool] = self._keys(tool, paths, tree)
            except LintkitError as error:
                outputs[tool].refusals[""] = error
        self._load([key for tool in keys if _lasts(tool) for key in keys[tool].values()])

        todo = {}
        for tool, of_tool in keys.items():
            outputs[tool].add(*(self._known[key] for key in of_tool.values() if key in self._known))
            if missing := [path for path, key in of_tool.items() if key not in self._known]:
                todo[tool] = calls[tool] if missing == [_ALL] else missing
        fresh = self._execute(todo, tree)
        lasting: dict[bytes, Output] = {}
        for tool, output in fresh.items():
            if output.rewritten and (output.messages or output.complaints):
                self._judge_result(tool, todo[tool], output, tree, passes)
            outputs[tool].add(output)
            parts = {_ALL: output} if _ALL in keys[tool] else _by_file(output, todo[tool])
            entries = {keys[tool][path]: part for path, part in parts.items()}
            self._known |= entries
            if _lasts(tool):
                lasting |= {key: part for key, part in entries.items() if not part.refusals}
        if self._cache_folder and lasting:
            cache.store(self._cache_folder, lasting)
        return outputs

    def _keys(self, tool: Tool, paths: Sequence[str], tree: Tree) -> dict[str, bytes]:
        depends = tool.depends()
        if depends is Depends.FILE and paths:
            inputs = tool.inputs(tree)
            return {
                path: cache.key_of(tool.name, tool.cache_key(path), inputs, path, tree.entry(path))
                for path in paths
            }
        state = ""
        if depends is not Depends.TREE:
            state = f"{tree.head} {self._origin.state} {time.strftime('%F')}"
        files = tree.digest if _lasts(tool) else tree.identity
        return {_ALL: cache.key_of(tool.name, tool.cache_key(""), files, state, *paths)}

    def _load(self, keys: Sequence[bytes]) -> None:
        if self._cache_folder and (wanted := [key for key in keys if key not in self._known]):
            self._known |= cache.load(self._cache_folder, wanted, Output)

    def _execute(self, calls: Calls, tree: Tree) -> dict[Tool, Output]:
        outputs = {tool: Output() for tool in calls}
        given = {tool: _admit(tool, paths, tree, outputs[tool]) for tool, paths in calls.items()}
        # A link leads to the user's own folder, so only the tools that asked for it get it.
        by_extras: dict[tuple[str, ...], dict[Tool, list[str]]] = collections.defaultdict(dict)
        for tool, paths in given.items():
            if paths or not calls[tool] or tool.always_runs:
                by_extras[tuple(tool.extras())][tool] = paths
        for extras, wanted in by_extras.items():
            for tool, output in self._executor_for(extras).run(wanted, tree).items():
                outputs[tool].add(output)
        return outputs

    def _judge_result(
        self, tool: Tool, paths: Sequence[str], output: Output, tree: Tree, passes: int
    ) -> None:
        """Edits explain a failing status only if a run on their result passes."""
        if passes == MOST_PASSES:
            endless = Refusal(
                f"no stable format: {tool.name} rewrites it on every run. {tool.way_out}"
            )
            output.refusals |= dict.fromkeys(output.rewritten, endless)
            return
        result = self.run({tool: paths}, tree.with_texts(output.rewritten), passes + 1)[tool]
        places = {
            path: origins(split_lines(text), split_lines(tree.content(path)))
            for path, text in output.rewritten.items()
        }

        def as_before(message: Finding) -> Finding:
            if not message.line or not (lines := places.get(message.path)):
                return message
            line = lines[min(message.line, len(lines)) - 1] + 1
            return replace(message, line=line, end_line=line)

        output.messages = list(map(as_before, result.messages))
        output.complaints, output.leftovers = result.complaints, result.leftovers
        output.refusals |= result.refusals


def _lasts(tool: Tool) -> bool:
    """Whether its outputs hold beyond this run."""
    return tool.depends() is not Depends.ANYTHING


def _admit(tool: Tool, paths: Sequence[str], tree: Tree, output: Output) -> list[str]:
    """The files that `tool` can be given. `output` gets the others."""
    admitted = []
    for path in paths:
        try:
            if not tree.entry(path):
                tree.content(path)  # says why it is left out
            if tool.takes_any_file or tree.text(path, tool.size_limit) is not None:
                admitted.append(path)
            else:
                refuse_stray_nul(tree.snapshot, path)
                output.skipped.append(path)
        except Refusal as refusal:
            output.refusals[path] = refusal
    return tool.suspects(tree, admitted)


def _by_file(output: Output, paths: Sequence[str]) -> dict[str, Output]:
    """Nothing, unless all of it can be told apart by file."""
    parts = {path: Output() for path in paths}
    named = {*output.rewritten, *output.refusals, *(message.path for message in output.messages)}
    if not parts.keys() >= named:
        return {}
    if len(paths) == 1:
        return {paths[0]: output}
    if output.complaints or output.leftovers:
        return {}
    for path, text in output.rewritten.items():
        parts[path].rewritten[path] = text
    for message in output.messages:
        parts[message.path].messages.append(message)
    for path in output.skipped:
        parts[path].skipped.append(path)
    for path, refusal in output.refusals.items():
        parts[path].refusals[path] = refusal
    return parts
