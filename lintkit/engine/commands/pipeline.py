"""Takes the files that tools rewrote through those tools in turn, many files in each call."""

import collections
import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from lintkit.checkout.tree import Tree
from lintkit.engine.commands.across_files import tied_paths
from lintkit.engine.commands.before import Before
from lintkit.engine.commands.executor import Calls
from lintkit.engine.commands.runner import Runner
from lintkit.engine.failures import failure
from lintkit.engine.line_ends import as_stored
from lintkit.engine.passes import Asking, Passes, Request, Step
from lintkit.model.check import File
from lintkit.model.edits import apply, edits_of, split_lines
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Failure, Finding, Verdict
from lintkit.tools.contract import Tool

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
            to_try = todo = self._wake(self._fixed(to_try, verdicts))
        if tied := sorted({*self._tied(verdicts)}):
            self._befores = ()
            for path, verdict in self._judge(tied).items():
                verdicts[path] = (
                    replace(verdict, whole=True) if isinstance(verdict, Verdict) else verdict
                )

    def _fixed(
        self, paths: Iterable[str], verdicts: Mapping[str, Verdict | Failure]
    ) -> dict[str, bytes]:
        return {
            path: apply(split_lines(self._tree.content(path)), edits_of(verdict.findings))
            for path in paths
            if isinstance(verdict := verdicts.get(path), Verdict) and verdict.findings
        }

    def _tied(self, verdicts: Mapping[str, Verdict | Failure]) -> Iterator[str]:
        """The files whose old parts a fix of yours in another file depends on, and that file."""
        for tool, paths in self._calls.items():
            rewritten = [path for path in verdicts if tool in self.active[path]]
            if self._befores and not tool.judges_files_apart and len(rewritten) > 1:
                whole = self._runner.run({tool: paths}, self._tree)[tool].rewritten
                texts = {path: self._tree.content(path) for path in whole.keys() & rewritten}
                fixed = texts | self._fixed(texts, verdicts)
                yield from tied_paths(texts, {path: whole[path] for path in texts}, fixed)

    def _wake(self, fixed: Mapping[str, bytes]) -> list[str]:
        """One tool's edits can give another something to do, as isort's do black."""
        idle = {
            tool: [path for path in fixed if path in named and tool not in self.active[path]]
            for tool, named in self._named.items()
            if tool.rewrites
        }
        calls = {
            tool: paths if self._takes_by_name(tool, paths) else self._calls[tool]
            for tool, paths in idle.items()
            if paths
        }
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
                        requests[path] = (
                            next(asking[path]) if answer is None else asking[path].send(answer)
                        )
                except StopIteration as end:
                    verdicts[path] = end.value
                except LintkitError as error:
                    verdicts[path] = failure(self._tools(path)[0].name, path, error)
            if not requests:
                return verdicts
            before, places = self._next_round(requests)
            answers = self._rewrite(
                {path: requests.pop(path).text for path in places}, before, places
            )

    def _next_round(self, requests: Mapping[str, Request]) -> tuple[Before | None, dict[str, str]]:
        """A tree, and where in it the texts go. Bases first, so that later passes go together."""
        wanted = {
            path: self._bases[path][request.base]
            for path, request in requests.items()
            if request.base is not None
        }
        if not wanted:
            return None, {path: path for path in requests}
        first = next(iter(wanted.values()))[0]
        # Two files with code from one source take turns.
        askers = {old: path for path, (before, old) in wanted.items() if before is first}
        return first, {path: old for old, path in askers.items()}

    def _passes(self, path: str) -> Asking[Verdict]:
        text = self._tree.text(path) if path in self._tree.listing.files else None
        if text is None:
            tool = self._tools(path)[0]
            message = f"{tool.name} rewrites this file, which is not text. Run it yourself."
            return Verdict((Finding(tool.name, path, 1, 1, message, tool.level),))
        self._bases[path], earlier = [], []
        for before in self._befores:
            old = before.base.earlier_path(path)
            with contextlib.suppress(Refusal):
                if old in before.tree.listing.files and (then := before.tree.text(old)) is not None:
                    self._bases[path].append((before, old))
                    earlier.append(File(old, then))
            for source in before.base.sources(path, self._tools(path)[0]):
                self._bases[path].append((before, source.path))
                earlier.append(source)
        return (yield from Passes(File(path, text), self._tools(path), earlier).verdict())

    def _tools(self, path: str) -> list[Tool]:
        return [tool for tool in self._calls if tool in self.active[path]]

    def _takes_by_name(self, tool: Tool, paths: Sequence[str]) -> bool:
        """Otherwise it rewrites `paths` only when it is given what it was given at first."""
        return tool.judges_files_apart and self._named[tool].issuperset(paths)

    def _rewrite(
        self, texts: dict[str, bytes], before: Before | None, places: Mapping[str, str]
    ) -> Answers:
        """One run of each tool in turn, on the tree that is judged or on a base."""
        steps: dict[str, list[Step]] = {path: [] for path in texts}
        errors: dict[str, LintkitError] = {}
        for tool, first_given in self._calls.items():
            paths = [path for path in texts if tool in self.active[path] and path not in errors]
            if not paths:
                continue
            names: Sequence[str] = [places[path] for path in paths]
            if not self._takes_by_name(tool, paths):
                names = before.earlier(tool, first_given) if before else first_given
            given = {places[path]: text for path, text in texts.items()}
            if before:
                output = before.run({tool: names}, given)[tool]
            else:
                output = self._runner.run({tool: names}, self._tree.with_texts(given))[tool]
            for path in paths:
                text = output.rewritten.get(places[path], texts[path])
                text = as_stored(texts[path], text, path, self._tree.snapshot.repo)
                if error := output.refusals.get(places[path]) or output.refusals.get(""):
                    errors[path] = error
                elif text != texts[path]:
                    steps[path].append(Step(tool, text))
                    texts[path] = text
        return {**steps, **errors}
