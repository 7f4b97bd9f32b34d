"""Makes the calls of some tools at once, and notes which of them a write may have reached."""

import collections
import contextlib
import threading
import time
from collections.abc import Sequence

from msgspec import Struct, field

from lintkit.engine.failures import failure
from lintkit.engine.scheduler import Scheduler
from lintkit.model.errors import LintkitError, Refusal, SetupError
from lintkit.tools.contract import Output, Tool, Workspace

# A tool that has failed alike on this many single files is broken, and halving tells no more.
_MOST_ALIKE = 3


class Batch(Struct):
    tool: Tool
    paths: Sequence[str]
    output: Output = field(default_factory=Output)
    #: One of its files was written to while it ran, by this tool or by another.
    met_a_write: bool = False


class Attempt:
    def __init__(self, workspace: Workspace, undoes_writes: bool) -> None:
        """With `undoes_writes`, a file is put back as soon as a call finds it written to."""
        self._workspace = workspace
        self._undoes_writes = undoes_writes
        self._paces = workspace.checkout.paces if workspace.checkout else {}
        self._lock = threading.Lock()
        self._causes: dict[Tool, collections.Counter[str]] = collections.defaultdict(
            collections.Counter
        )
        #: The files that were put back, once for each time.
        self.undone: list[str] = []

    def run(self, batches: Sequence[Batch], scheduler: Scheduler) -> None:
        def seconds(batch: Batch) -> float:
            return self._paces.get(batch.tool.name, 1) * batch.tool.duration(len(batch.paths))

        # The longest first, so that no core is idle at the end.
        scheduler.each(sorted(batches, key=seconds, reverse=True), self._run)

    def _run(self, batch: Batch) -> None:
        undone_before, began = len(self.undone), time.monotonic()
        self._call(batch.tool, batch.paths, batch.output)
        work = batch.tool.duration(len(batch.paths))
        self._paces[batch.tool.name] = (time.monotonic() - began) / work
        if self._undoes_writes and batch.tool.needs_checkout:
            self._put_back(batch.paths)
            batch.met_a_write = not set(self.undone[undone_before:]).isdisjoint(batch.paths)

    def _call(self, tool: Tool, paths: Sequence[str], output: Output) -> None:
        try:
            output.add(tool.run(self._workspace, paths))
        except Refusal as refusal:
            if tool.needs_checkout:
                self._put_back(paths)  # it may have left one half written
            with self._lock:
                causes = self._causes[tool]
                is_broken = max(causes.values(), default=0) >= _MOST_ALIKE
                goes_on = len(paths) > 1 and tool.can_be_halved and not is_broken
                causes[str(refusal).replace("".join(paths[:1]), "")] += not goes_on
            if goes_on:
                self._call(tool, paths[: len(paths) // 2], output)
                self._call(tool, paths[len(paths) // 2 :], output)
            else:
                is_of_all = tool.is_project_wide or not paths
                output.refusals |= dict.fromkeys([""] if is_of_all else paths, refusal)
        except LintkitError as error:
            output.refusals[""] = error
        except Exception as error:  # one tool must never hide the results of the others
            output.refusals[""] = SetupError(failure(tool.name, None, error).message)

    def _put_back(self, paths: Sequence[str]) -> None:
        checkout = self._workspace.checkout
        assert checkout
        with self._lock:
            for path in paths:
                if not checkout.is_untouched(path):
                    self.undone.append(path)
                    with contextlib.suppress(FileExistsError):  # another call is writing it
                        checkout.put_back([path])
