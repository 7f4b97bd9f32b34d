"""Turns what tools rewrote into one fix for each file."""

import collections
import contextlib
import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from lintkit.attribution.languages.python_version import needs_newer_python
from lintkit.cache import key_of
from lintkit.checkout.tree import Tree
from lintkit.engine.across_files import tied_paths
from lintkit.engine.base import Base
from lintkit.engine.driver import Driver, Job, Version
from lintkit.engine.on_base import earlier_paths, outputs_on
from lintkit.engine.outputs import MOST_PASSES, Outputs
from lintkit.engine.passes import Passes
from lintkit.engine.result import Fix, PlainCommand
from lintkit.model.check import File, Source
from lintkit.model.edits import Edit
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Failure
from lintkit.model.reach import Reach
from lintkit.tools.contract import Calls, Tool
from lintkit.tools.excerpts.excerpts import Excerpts
from lintkit.tools.formatter import Formatter

type Settled = dict[str, Fix | Failure]


class Settler:
    """Takes each file through only the tools that change it, so the others cost no further runs."""

    def __init__(
        self,
        outputs: Outputs,
        calls: Calls,
        tree: Tree,
        bases: Sequence[Base],
        unseen: Mapping[Tool, Collection[str]],
        may_edit: Callable[[Tool, str], bool],
    ) -> None:
        """`calls` has every tool that may rewrite a file, in the config's order.

        `unseen` has the files that a formatter has seen only excerpts of. `may_edit` tells
        whether a tool's edits to a file are wanted.
        """
        self._outputs = outputs
        self._calls = calls
        self._tree = tree
        self._bases = bases
        self._unseen = unseen
        self._may_edit = may_edit
        self._driver = Driver(outputs, calls, tree)
        self._active: dict[str, set[Tool]] = collections.defaultdict(set)

    def settle(self, rewriters: Mapping[str, Iterable[Tool]]) -> Settled:
        """Gives the fixes of the files that these tools change, without those that are empty."""
        for path, tools in rewriters.items():
            self._active[path].update(tools)
        settled: Settled = {}
        todo = sorted(rewriters)
        for _ in range(MOST_PASSES):
            settled |= self._settle(todo, self._bases)
            before, fixed = self._driver.fixed, _fixed(settled, settled)
            self._driver.fixed = fixed
            newly = {path for path, text in fixed.items() if before.get(path) != text}
            if not (todo := self._wake(newly, fixed)):
                break
        for path, fix in self._settle(sorted({*self._tied(settled)}), ()).items():
            if isinstance(fix, Fix):
                fix = replace(fix, takes_in_old=True, whole=True)
            settled[path] = fix
        return {
            path: self._with_program(path, fix) if isinstance(fix, Fix) else fix
            for path, fix in settled.items()
            if isinstance(fix, Failure) or fix.edits
        }

    def creation(
        self, tool: Tool, path: str, text: bytes, tools: Sequence[Tool]
    ) -> Fix | Failure | None:
        """Gives the fix that adds a generator's new file, unless a base lacked the same one.

        `text` is what it first made. It is asked again with the fixes of `settle` in place, and
        the file then goes through those of `tools` that will rewrite it once it is there.
        """
        for base in self._bases if tool.traits.forgives != "nothing" else ():
            calls = {tool: earlier_paths(base, tool, self._calls[tool])}
            made = outputs_on(base, self._outputs, calls)[tool].rewritten
            if made.get(path) == text and not base.tree.entry(path):
                return None
        fixed = self._tree.with_texts(self._driver.fixed)
        output = self._outputs.of({tool: self._calls[tool]}, fixed)[tool]
        text = output.rewritten.get(path, text)
        executable = path in output.executables
        fixed = fixed.with_texts({path: text}, [path] * executable)
        writers = [
            one
            for one in (one.fixer or one for one in tools)
            if one.traits.edits != "none" and one.traits.reach is Reach.FILE
            if path in one.scope
        ]
        if writers and b"\0" not in text:
            job = Job(Passes(File(path, text), writers, []).fix(), writers, [])
            driver = Driver(self._outputs, {one: [path] for one in writers}, fixed)
            if isinstance(formatted := driver.drive({path: job})[path], Failure):
                return formatted
            text = formatted.after
        return Fix(None, [Edit(0, 1, text)], [(tool.name,)], executable=executable)

    def _settle(self, paths: Sequence[str], bases: Sequence[Base]) -> Settled:
        versions = {path: list(self._earlier(path, bases)) for path in paths}
        settled = self._fixes(versions)
        # Looking for moved code means reading the whole change, so it waits for an edit.
        moved = {
            path: [*versions[path], *sources]
            for path in _fixed(paths, settled)
            if (sources := list(self._sources(path, bases)))
        }
        return settled | self._fixes(moved)

    def _tools(self, path: str) -> list[Tool]:
        """Lists the tools that change a file, with those that may have old differences in it."""
        return [
            tool
            for tool in self._calls
            if tool in self._active[path] or path in self._unseen.get(tool, ())
        ]

    def _earlier(self, path: str, bases: Sequence[Base]) -> Iterator[Version]:
        for base in bases:
            old = base.earlier_path(path)
            tools = [tool for tool in self._tools(path) if base.history(tool, path)]
            limit = min((tool.traits.size_limit for tool in tools), default=0)
            if tools and old and base.tree.is_file(old):
                with contextlib.suppress(Refusal):
                    if (text := base.tree.text(old, limit)) is not None:
                        yield Version(base, File(old, text), tools)

    def _sources(self, path: str, bases: Sequence[Base]) -> Iterator[Version]:
        for base in bases:
            found = {tool: base.sources(tool, path) for tool in self._tools(path)}
            for source in {id(one): one for some in found.values() for one in some}.values():
                yield Version(base, source, [tool for tool in found if source in found[tool]])

    def _fixes(self, versions: Mapping[str, Sequence[Version]]) -> Settled:
        """Works out the fix of each file against these earlier versions, or finds it cached."""
        cache, keys = self._outputs.cache, self._keys(versions)
        cache.load(list(keys.values()), Fix)
        known = {path: fix for path, key in keys.items() if (fix := cache.get(key, Fix))}
        todo = [path for path in versions if path not in known]
        sizes = self._tree.sizes(todo) if len(todo) > self._outputs.scheduler.cores else {}
        todo.sort(key=lambda path: -sizes.get(path, 0))
        settled = self._driver.drive({path: self._job(path, versions[path]) for path in todo})
        for path, new in settled.items():
            if isinstance(new, Fix) and path in keys and path not in self._driver.asked_git:
                cache.put(keys[path], replace(new, before=None), lasts=True)
        for path, fix in known.items():
            settled[path] = replace(fix, before=self._tree.content(path)) if fix.edits else fix
        return settled

    def _job(self, path: str, versions: Sequence[Version]) -> Job:
        tools = self._tools(path)
        file, earlier = File(path, self._tree.content(path)), [one.file for one in versions]
        is_newer = functools.partial(needs_newer_python, self._tree.snapshot, path)
        passes = Passes(file, tools, earlier, self._excerpts(path, tools, versions), is_newer)
        return Job(passes.fix(_plain_command(path, tools)), tools, versions)

    def _excerpts(
        self, path: str, tools: Sequence[Tool], versions: Sequence[Version]
    ) -> Excerpts | None:
        if len(tools) == len(versions) == 1 and path in self._unseen.get(tools[0], ()):
            excerpts = tools[0].excerpts([path])
            if excerpts and excerpts.gives_edits and not isinstance(versions[0].file, Source):
                return excerpts
        return None

    def _keys(self, versions: Mapping[str, Sequence[Version]]) -> dict[str, bytes]:
        """Names the fixes that only a file, its versions and the tools' settings decide."""
        wanted: dict[tuple[Tool, Base | None], set[str]] = collections.defaultdict(set)
        needs: dict[str, list[tuple[Tool, Base | None, str]]] = {}
        for path, earlier in versions.items():
            if all(tool.traits.reach is Reach.FILE for tool in self._tools(path)):
                needs[path] = [(tool, None, path) for tool in self._tools(path)]
                needs[path] += [(t, one.base, one.file.path) for one in earlier for t in one.tools]
                for tool, base, place in needs[path]:
                    wanted[tool, base].add(place)
        found: dict[tuple[Tool, Base | None, str], str] = {}
        for (tool, base), places in wanted.items():
            own, tree = (base.own(tool) or tool, base.tree) if base else (tool, self._tree)
            with contextlib.suppress(LintkitError):  # the tool's run will report that
                by_path, last = self._outputs.keys(own, sorted(places), tree)
                found |= {(tool, base, one): key.hex() for one, key in by_path.items() if last}
        return {
            path: key_of(
                "fix",
                repr(_plain_command(path, self._tools(path))),
                repr([getattr(one.file, "moved", None) for one in versions[path]]),
                *map(found.__getitem__, parts),
            )
            for path, parts in needs.items()
            if all(part in found for part in parts)
        }

    def _wake(self, newly: set[str], fixed: Mapping[str, bytes]) -> list[str]:
        """Finds the files in which the `newly` fixed ones give a tool more to do.

        isort's edits can give black work in the same file, and black's a generator in another.
        """
        calls = {}
        for tool, given in self._calls.items():
            if tool.traits.edits == "none" or not (seen := newly.intersection(given)):
                continue
            if not tool.traits.is_by_file:
                calls[tool] = given
            elif idle := sorted(path for path in seen if tool not in self._tools(path)):
                calls[tool] = idle
        woken = set()
        for tool, output in self._outputs.of(calls, self._tree.with_texts(fixed)).items():
            for path in output.rewritten:
                has_news = tool not in self._tools(path) or not newly <= {path}
                if has_news and self._may_edit(tool, path):
                    self._active[path].add(tool)
                    woken.add(path)
        return sorted(woken)

    def _tied(self, settled: Settled) -> Iterator[str]:
        """Finds the files whose fixes are right only together with old parts, as a rename's are."""
        for tool, paths in self._calls.items() if self._bases else ():
            rewritten = [path for path in settled if tool in self._active[path]]
            if not tool.traits.is_by_file and len(rewritten) > 1:
                whole = self._outputs.of({tool: paths}, self._tree)[tool].rewritten
                texts = {path: self._tree.content(path) for path in whole.keys() & rewritten}
                fixed = texts | _fixed(texts, settled)
                yield from tied_paths(texts, {path: whole[path] for path in texts}, fixed)

    def _with_program(self, path: str, fix: Fix) -> Fix:
        """Adds where the plain command's program is on this machine, which no cache may keep."""
        tool = self._tools(path)[0]
        if fix.plain and isinstance(tool, Formatter):
            return replace(fix, plain=replace(fix.plain, program=tool.plain_program()))
        return fix


def _plain_command(path: str, tools: Sequence[Tool]) -> PlainCommand | None:
    [tool, *others] = tools
    words = isinstance(tool, Formatter) and not others and tool.plain_command(path)
    return PlainCommand(tool.name, words, None) if words else None


def _fixed(paths: Iterable[str], settled: Settled) -> dict[str, bytes]:
    fixes = ((path, settled.get(path)) for path in paths)
    return {path: fix.after for path, fix in fixes if isinstance(fix, Fix) and fix.edits}
