"""Takes the files that tools rewrote through those tools in turn, many files in each call."""

import collections
import contextlib
from collections.abc import Mapping, Sequence

from lintkit.engine.commands.before import Before
from lintkit.engine.commands.executor import Calls
from lintkit.engine.commands.runner import Runner
from lintkit.engine.failures import failure
from lintkit.engine.in_memory import as_stored
from lintkit.engine.passes import Asking, Passes, Request, Step
from lintkit.execution.tree import Tree
from lintkit.model.check import File
from lintkit.model.edits import apply, edits_of, split_lines
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Failure, Finding, Verdict
from lintkit.tools.contract import Output, Tool

Answers = dict[str, list[Step] | LintkitError]


class Pipeline:
    """A file's pipeline has only the tools that change it, so the others cost no further runs."""
    def __init__(self, runner: Runner, calls: Calls, tree: Tree, befores: Sequence[Before]) -> None:
        """`calls` has every tool that may rewrite a file, in the config's order."""
        self._runner = runner
        self._calls = calls
        self._named = {tool: set(paths) for tool, paths in calls.items()}
        self._tree = tree
        self._befores = befores
        #: The tools that change each file.
        self.active: dict[str, set[Tool]] = collections.defaultdict(set)
        self._bases: dict[str, list[tuple[Before, str]]] = {}

    def settle(self, verdicts: dict[str, Verdict | Failure]) -> None:
        """Completes `verdicts`, which holds those that a built-in formatter gave by itself."""
        todo = [path for path in self.active if path not in verdicts]
        to_try = list(self.active)
        while to_try:
            verdicts |= self._judge(todo)
            fixed = {
                path: apply(split_lines(self._tree.content(path)), edits_of(verdict.findings))
                for path in to_try
                if isinstance(verdict := verdicts[path], Verdict) and verdict.findings
            }
            to_try = todo = self._wake(fixed)

    def _wake(self, fixed: Mapping[str, bytes]) -> list[str]:
        """One tool's edits can give another something to do, as isort's do black."""
        idle = {
            tool: [path for path in fixed if path in named and tool not in self.active[path]]
            for tool, named in self._named.items() if tool.rewrites
        }
        calls = {tool: self._names(tool, paths) for tool, paths in idle.items() if paths}
        woken = set()
        for tool, output in self._runner.run(calls, self._tree.with_texts(fixed)).items():
            for path in output.rewritten.keys() & idle[tool]:
                self.active[path].add(tool)
                woken.add(path)
        return sorted(woken)

    def _judge(self, paths: Sequence[str]) -> dict[str, Verdict | Failure]:
        verdicts: dict[str, Verdict | Failure] = {}
        asking = {path: self._passes(path) for path in paths}
        requests: dict[str, Request] = {}
        answers: Mapping[str, list[Step] | LintkitError | None] = dict.fromkeys(paths)
        while True:
            for path, answer in answers.items():
                try:
                    if isinstance(answer, LintkitError):
                        requests[path] = asking[path].throw(answer)
                    else:
                        requests[path] = next(asking[path]
                                             ) if answer is None else asking[path].send(answer)
                except StopIteration as end:
                    verdicts[path] = end.value
                except LintkitError as error:
                    verdicts[path] = failure(self._tools(path)[0].name, path, error)
            if not requests:
                return verdicts
            # The bases first, so that the files' next passes go together.
            sides = {path: self._side(path, request) for path, request in requests.items()}
            side = next(filter(None, sides.values()), None)
            answers = self._rewrite(
                {path: requests.pop(path).text
                 for path in sides if sides[path] is side}, side
            )

    def _passes(self, path: str) -> Asking[Verdict]:
        text = self._tree.text(path) if path in self._tree.listing.files else None
        if text is None:
            tool = self._tools(path)[0]
            message = f"{tool.name} rewrites this file, which is not text. Run it yourself."
            return Verdict((Finding(tool.name, path, 1, 1, message, tool.level), ))
        self._bases[path], earlier = [], []
        for before in self._befores:
            old = before.base.earlier_path(path)
            with contextlib.suppress(Refusal):
                if old in before.tree.listing.files and (then := before.tree.text(old)) is not None:
                    self._bases[path].append((before, old))
                    earlier.append(then)
        return (yield from Passes(File(path, text), self._tools(path), earlier).verdict())

    def _tools(self, path: str) -> list[Tool]:
        return [tool for tool in self._calls if tool in self.active[path]]

    def _side(self, path: str, request: Request) -> Before | None:
        return None if request.base is None else self._bases[path][request.base][0]

    def _names(self, tool: Tool, paths: Sequence[str]) -> Sequence[str]:
        """What to give a tool so that it rewrites `paths`, which it may not take by name."""
        by_name = not tool.is_project_wide and self._named[tool].issuperset(paths)
        return paths if by_name else self._calls[tool]

    def _rewrite(self, texts: dict[str, bytes], before: Before | None) -> Answers:
        """One run of each tool in turn, on the tree that is judged or on a base."""
        steps: dict[str, list[Step]] = {path: [] for path in texts}
        errors: dict[str, LintkitError] = {}
        there = {path: dict(self._bases[path])[before] if before else path for path in texts}
        for tool in self._calls:
            if paths := [
                path for path in texts if tool in self.active[path] and path not in errors
            ]:
                calls = {tool: self._names(tool, paths)}
                given = {there[path]: text for path, text in texts.items()}
                if before:
                    output = before.run(calls, given)[tool]
                else:
                    output = self._runner.run(calls, self._tree.with_texts(given))[tool]
                for path in paths:
                    if error := output.refusals.get(there[path]) or output.refusals.get(""):
                        errors[path] = error
                    elif (text := self._result(output, there[path], texts[path],
                                               path)) != texts[path]:
                        steps[path].append(Step(tool, text))
                        texts[path] = text
        return {**steps, **errors}

    def _result(self, output: Output, there: str, text: bytes, path: str) -> bytes:
        return as_stored(text, output.rewritten.get(there, text), path, self._tree.snapshot.repo)
