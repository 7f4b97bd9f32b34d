"""Starts a slow tool on the base at once, if it had old problems the last time that it ran.

It will most likely have them again, and waiting to be sure of that would double the time.
"""

from collections.abc import Callable, Collection, Sequence

from lintkit.cache import key_of
from lintkit.engine.base import Base
from lintkit.engine.on_base import earlier_paths, outputs_on
from lintkit.engine.outputs import Outputs
from lintkit.tools.contract import Calls


class OldAhead:
    """Remembers which tools had old problems. Their outputs on the base wait in `outputs`."""

    def __init__(self, outputs: Outputs, calls: Calls, bases: Sequence[Base]) -> None:
        self._outputs = outputs
        self._calls = calls
        self._bases = bases
        # A tool that judges files apart is asked only about those that it objects to.
        self._keys = {
            tool: key_of("had old problems", base.snapshot.repo.root, tool.name)
            for base in bases[:1]
            for tool in calls
            if tool.traits.forgives == "all" and not tool.traits.is_by_file
        }
        outputs.cache.load(list(self._keys.values()), bool)
        self._tools = [tool for tool, key in self._keys.items() if outputs.cache.get(key, bool)]

    def beside[T](self, work: Callable[[], T]) -> T:
        """Does `work` on the change while those tools run on the base."""
        if not self._tools:
            return work()
        base = self._bases[0]
        done: list[T] = []
        calls = {tool: earlier_paths(base, tool, self._calls[tool]) for tool in self._tools}
        jobs: list[Callable[[], object]] = [
            lambda: done.append(work()),
            lambda: outputs_on(base, self._outputs, calls),
        ]
        self._outputs.scheduler.map(lambda job: job(), jobs)
        return done[0]

    def note(self, names: Collection[str]) -> None:
        """Keeps the names of the tools that had old problems in this run."""
        for tool, key in self._keys.items():
            if (tool.name in names) != (tool in self._tools):
                self._outputs.cache.put(key, tool.name in names, lasts=True)
