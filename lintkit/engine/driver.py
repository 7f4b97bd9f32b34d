"""Answers the requests of many files' passes.

A tool that takes text answers at once, so no file waits for another. Requests to a tool in the
checkout are gathered in rounds, so that one call serves many files.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lintkit.checkout.tree import Tree
from lintkit.engine.base import Base
from lintkit.engine.failures import failure
from lintkit.engine.line_ends import as_stored, gains_crlf
from lintkit.engine.on_base import earlier_paths, outputs_on
from lintkit.engine.outputs import Outputs
from lintkit.engine.passes import Asking, Request
from lintkit.engine.result import Fix
from lintkit.model.check import File
from lintkit.model.errors import LintkitError
from lintkit.model.findings import Failure
from lintkit.tools.contract import Calls, Tool

_Answer = bytes | LintkitError


class Version(NamedTuple):
    """Holds an earlier version of a file, or a file that some of its lines were moved from."""

    base: Base
    file: File
    #: The tools whose differences in it are old.
    tools: Sequence[Tool]


class Job(NamedTuple):
    """Holds the passes of one file."""

    asking: Asking[Fix]
    tools: Sequence[Tool]
    versions: Sequence[Version]


class Driver:
    """Runs the passes of many files to their end."""

    def __init__(self, outputs: Outputs, calls: Calls, tree: Tree) -> None:
        """`calls` has every tool that may be asked, in the config's order."""
        self._outputs = outputs
        self._calls = calls
        self._given = {tool: set(paths) for tool, paths in calls.items()}
        self._tree = tree
        #: The fixed texts so far. A tool that looks beyond a file is shown those of the others.
        self.fixed: Mapping[str, bytes] = {}
        #: The files whose fixes depend on git's attributes.
        self.asked_git: set[str] = set()
        #: The files that a tool created as it rewrote a file. It gets them back with its result.
        self._created: dict[tuple[Tool, str], Mapping[str, bytes]] = {}

    def drive(self, jobs: Mapping[str, Job]) -> dict[str, Fix | Failure]:
        """Gives each file's fix, or the reason why it has none."""
        results: dict[str, Fix | Failure] = {}
        waiting: dict[str, Request] = {}

        def advance(item: tuple[str, _Answer | None]) -> None:
            path, answer = item
            job, asked = jobs[path], waiting.pop(path, None)
            try:
                asked = _resume(job.asking, answer)
                while not asked.tool.traits.in_checkout:
                    answer = self._answer({path: asked}, jobs)[path]
                    asked = _resume(job.asking, answer)
                waiting[path] = asked
            except StopIteration as end:
                results[path] = end.value
            except Exception as error:  # one file must never hide the results of the others
                tool = asked.tool if asked and error is answer else job.tools[0]
                results[path] = failure(tool.name, path, error)

        answers: Mapping[str, _Answer | None] = dict.fromkeys(jobs)
        while answers:
            self._outputs.scheduler.each(list(answers.items()), advance)
            answers = self._answer(self._next_round(waiting, jobs), jobs) if waiting else {}
        return results

    def files_for(self, tool: Tool, paths: Sequence[str]) -> Sequence[str]:
        """Lists what `tool` must be given so that it rewrites `paths` as it did at first."""
        is_enough = tool.traits.is_by_file and self._given[tool].issuperset(paths)
        return paths if is_enough else self._calls[tool]

    def _next_round(
        self, waiting: Mapping[str, Request], jobs: Mapping[str, Job]
    ) -> dict[str, Request]:
        """Picks requests to one tool on one tree. Bases go first, so later passes go together."""
        order = list(self._calls)
        versions = {path: _version(jobs[path], request) for path, request in waiting.items()}
        first = min(
            waiting, key=lambda one: (not versions[one], order.index(waiting[one].tool), one)
        )
        leader = versions[first]
        chosen: dict[str, Request] = {}
        texts: dict[str, bytes] = {}
        for path, request in sorted(waiting.items(), key=lambda item: item[0]):
            version = versions[path]
            is_alike = (version and version.base) is (leader and leader.base)
            if is_alike and request.tool is waiting[first].tool:
                # Two files with code from one source take turns, unless they ask the same.
                place = version.file.path if version else path
                if texts.setdefault(place, request.text) == request.text:
                    chosen[path] = request
        return chosen

    def _answer(
        self, requests: Mapping[str, Request], jobs: Mapping[str, Job]
    ) -> dict[str, _Answer]:
        """Runs one tool on one tree, with the texts of `requests` in it."""
        answers: dict[str, _Answer] = {path: request.text for path, request in requests.items()}
        tool, base = next(iter(requests.values())).tool, None
        places, texts = {}, {}
        for path, request in requests.items():
            version = _version(jobs[path], request)
            if version and tool not in version.tools:
                continue  # it had no differences there that could be old
            base = version.base if version else None
            places[path] = version.file.path if version else path
            # An unchanged tree has outputs that are known already.
            if request.text != (version.file.text if version else self._tree.content(path)):
                texts[places[path]] = request.text
                texts |= {} if version else self._created.get((tool, path), {})
        if not places:
            return answers
        given = self.files_for(tool, asked := sorted(places))
        if base is None:
            if not tool.traits.is_by_file:
                texts |= {path: text for path, text in self.fixed.items() if path not in places}
            output = self._outputs.of({tool: given}, self._tree.with_texts(texts))[tool]
            self._note_created(tool, output.rewritten)
        else:
            others = earlier_paths(base, tool, given) if given is not asked else ()
            named = [old for path, old in places.items() if path in self._given[tool]]
            output = outputs_on(base, self._outputs, {tool: sorted({*others, *named})}, texts)[tool]
        for path, place in places.items():
            before = requests[path].text
            after = output.rewritten.get(place, before)
            if gains_crlf(before, after):
                self.asked_git.add(path)
            stored = as_stored(before, after, path, self._tree.snapshot.repo)
            answers[path] = output.not_judged.get(place) or output.error or stored
        return answers

    def _note_created(self, tool: Tool, rewritten: Mapping[str, bytes]) -> None:
        if created := {
            path: text for path, text in rewritten.items() if not self._tree.entry(path)
        }:
            self._created |= {(tool, path): created for path in rewritten.keys() - created.keys()}


def _version(job: Job, request: Request) -> Version | None:
    return None if request.base is None else job.versions[request.base]


def _resume(asking: Asking[Fix], answer: _Answer | None) -> Request:
    if isinstance(answer, LintkitError):
        return asking.throw(answer)
    return next(asking) if answer is None else asking.send(answer)
