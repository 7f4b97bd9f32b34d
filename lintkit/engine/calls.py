"""Makes the calls of some tools at once, and keeps one file's trouble from hiding the others."""

import collections
import threading
import time
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, field

from lintkit.checkout.tree import Tree
from lintkit.checkout.workspace import Workspace
from lintkit.engine.failures import as_error, refuse_stray_nul
from lintkit.engine.scheduler import Scheduler
from lintkit.git.snapshot import WideText
from lintkit.model.errors import Refusal
from lintkit.tools.contract import Batching, Calls, Output, Tool

# A tool that has failed alike on this many single files is broken, and halving tells no more.
_MOST_ALIKE = 3


class Call(Struct):
    """Holds one batch of a tool's files, and what came of it."""

    tool: Tool
    paths: Sequence[str]
    work: float
    output: Output = field(default_factory=Output)


def plan_calls(calls: Calls, tree: Tree, cores: int, outputs: Mapping[Tool, Output]) -> list[Call]:
    """Shares each tool's files among calls. `outputs` gets the reason where that fails."""
    planned = []
    for tool, paths in calls.items():
        try:
            # The checkout has to know its files before any call starts. Others are read in theirs.
            given = _admit(tool, paths, tree, outputs[tool]) if tool.traits.in_checkout else paths
            if given or not paths or tool.traits.always_runs:
                planned += [Call(tool, *batch) for batch in tool.batches(tree, given, cores)]
        except Exception as error:  # one tool must never hide the results of the others
            outputs[tool].error = as_error(error)
    return planned


class Caller:
    """Makes calls in one workspace. A batch that crashes is halved until the file is found."""

    def __init__(
        self,
        workspace: Workspace,
        scheduler: Scheduler,
        put_back: Callable[[Sequence[str]], None] = lambda paths: None,
    ) -> None:
        """`put_back` undoes what a call that broke off did to its files."""
        self._workspace = workspace
        self._scheduler = scheduler
        self._put_back = put_back
        self._paces = workspace.checkout.paces if workspace.checkout else {}
        self._lock = threading.Lock()
        self._causes: dict[Tool, collections.Counter[str]] = collections.defaultdict(
            collections.Counter
        )

    def make_all(self, calls: Sequence[Call], make: Callable[[Call], None] | None = None) -> None:
        """Starts the longest calls first, so that no core is idle at the end."""

        def seconds(call: Call) -> float:
            return self._paces.get(call.tool.name, 1) * call.work

        self._scheduler.each(sorted(calls, key=seconds, reverse=True), make or self.make)

    def make(self, call: Call) -> None:
        """Makes one call, and notes how long it took."""
        began = time.monotonic()
        self._run(call.tool, call.paths, call.output)
        seconds = time.monotonic() - began
        self._scheduler.spent(call.tool.name, seconds)
        if call.work and self._workspace.checkout:
            self._paces[call.tool.name] = seconds / call.work

    def _run(self, tool: Tool, paths: Sequence[str], output: Output) -> None:
        traits = tool.traits
        try:
            if not traits.in_checkout and paths:
                paths = _admit(tool, paths, self._workspace.tree, output)
                if not paths:
                    return
            output.add(tool.run(self._workspace, paths))
        except Refusal as refusal:
            self._put_back(paths)
            if traits.is_project_wide or not paths:
                output.error = refusal
            elif self._is_worth_halving(tool, paths, refusal):
                self._run(tool, paths[: len(paths) // 2], output)
                self._run(tool, paths[len(paths) // 2 :], output)
            else:
                output.not_judged |= dict.fromkeys(paths, refusal)
        except Exception as error:  # one tool must never hide the results of the others
            output.error = as_error(error)

    def _is_worth_halving(self, tool: Tool, paths: Sequence[str], refusal: Refusal) -> bool:
        with self._lock:
            causes = self._causes[tool]
            if len(paths) == 1 or tool.traits.batching is Batching.FILE:
                causes[str(refusal).replace(paths[0], "")] += 1
                return False
            return max(causes.values(), default=0) < _MOST_ALIKE


def _admit(tool: Tool, paths: Sequence[str], tree: Tree, output: Output) -> list[str]:
    """Picks the files that `tool` can be given, and tells `output` about the others."""
    traits = tool.traits
    admitted = []
    for path in paths:
        try:
            is_deleted = traits.takes_deleted and path not in tree.snapshot.files
            if traits.in_checkout and not tree.entry(path) and not is_deleted:
                tree.content(path)  # says why it is left out
            if traits.takes_any_file or tree.text(path, traits.size_limit) is not None:
                admitted.append(path)
            elif traits.kind != "rule":
                refuse_stray_nul(tree.snapshot, path)
                output.skipped.append(path)
        except Refusal as refusal:
            if traits.kind != "rule" or not isinstance(refusal, WideText):
                output.not_judged[path] = refusal
    return admitted
