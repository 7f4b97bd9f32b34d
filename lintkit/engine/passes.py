"""Takes one file through its formatters and fixers until no difference of yours is left in it.

In each pass the tools rewrite the file and its earlier versions. The differences that the earlier
versions have too are old, and the others are applied. That can give the tools more to do, so the
passes go on until nothing of yours is left.

This asks for each text that it needs rewritten, and waits for the answer. So whoever runs the
tools can give them the texts of many files in one call.
"""

import functools
import itertools
from collections.abc import Callable, Generator, Sequence, Set
from typing import NamedTuple

from lintkit.attribution.align import line_map
from lintkit.attribution.differences import Proposal
from lintkit.attribution.earlier import Earlier
from lintkit.attribution.languages import python_imports
from lintkit.attribution.languages.detect import language_of
from lintkit.attribution.languages.language import Language
from lintkit.attribution.languages.python import Python
from lintkit.attribution.languages.python_version import NewerPython
from lintkit.attribution.moves import is_substantial
from lintkit.attribution.positions import origins
from lintkit.attribution.proposal import Damage, propose
from lintkit.engine.outputs import MOST_PASSES
from lintkit.engine.result import Fix, PlainCommand
from lintkit.model.check import File, Source
from lintkit.model.edits import Edit, anchored, apply, split_lines
from lintkit.model.errors import Refusal, Unfinished
from lintkit.tools.contract import FixIts, Tool
from lintkit.tools.excerpts.excerpts import Excerpts

# Tools that have not come to rest after this many rounds of all of them never will.
_MOST_ROUNDS = 4


class Request(NamedTuple):
    """Asks what one tool makes of a text. A `Refusal` is thrown in if it cannot tell."""

    tool: Tool
    text: bytes
    #: Which of the earlier versions this is, to be run with its own settings. None for the file.
    base: int | None = None


type Asking[T] = Generator[Request, bytes, T]


class Passes:
    """Works out the fix of one file."""

    def __init__(
        self,
        file: File,
        tools: Sequence[Tool],
        earlier: Sequence[File],
        excerpts: Excerpts | None = None,
        needs_newer_python: Callable[[], bool] = lambda: False,
    ) -> None:
        """`excerpts` is for one tool alone, with one earlier version that has its settings."""
        self._file = file
        self._lines = split_lines(file.text)
        self._tools = tools
        self._earlier = earlier
        self._excerpts = excerpts
        self._needs_newer_python = needs_newer_python
        self._answers: dict[Request, bytes] = {}

    def fix(self, plain: PlainCommand | None = None) -> Asking[Fix]:
        """Gives the fix, which may have no edits. It keeps `plain` if that gives the same bytes."""
        text = self._file.text
        passes: list[Proposal] = []
        while edits := (proposal := (yield from self._next_pass(text, bool(passes)))).edits:
            if len(passes) == MOST_PASSES:
                raise Refusal(
                    f"no stable format: this still changes after {MOST_PASSES} passes of "
                    f"{names(self._tools)}. {self._tools[0].traits.way_out}",
                    self._origins(text)[edits[0].start] + 1,
                )
            passes.append(proposal)
            text = apply(split_lines(text), edits)
        if len(self._tools) > 1:
            yield from self._refuse_undoing(text)
        if not passes:
            return Fix(self._file.text, [], [])
        # Several passes become one set of edits, which the guard must pass as a whole.
        merged = passes[0] if len(passes) == 1 else self._propose(self._lines, text)
        edits = anchored(self._lines, merged.edits)
        is_one_run = self._answers.get(Request(self._tools[0], self._file.text)) == text
        return Fix(
            self._file.text,
            edits,
            self._authors(edits),
            self._keeps_meaning,
            plain if is_one_run else None,
            takes_in_old=any(one.takes_in_old for one in passes),
            whole=any(one.whole for one in passes),
        )

    @functools.cached_property
    def _language(self) -> Language:
        return language_for(self._file.path, self._tools)

    @property
    def _keeps_meaning(self) -> bool:
        return all(tool.traits.keeps_meaning for tool in self._tools)

    @property
    def _may_reword_python(self) -> bool:
        return isinstance(self._language, Python) and not self._keeps_meaning

    def _next_pass(self, text: bytes, is_fixed: bool) -> Asking[Proposal]:
        """Gives the edits of all the tools, or else those that a check of a fixed text would show.

        That check runs only the tools which still change the text, and perhaps no linter's fixer.
        Fewer tools make other differences in the base, so less of the text may count as old.
        """
        proposal = yield from self._pass_of_all(text)
        if proposal.edits or not is_fixed or len(self._tools) == 1:
            return proposal
        changers = []
        for tool in self._tools:
            changers += [tool] if (yield from self._ask(Request(tool, text))) != text else []
        for tools in (_without_fixers(changers), changers, _without_fixers(self._tools)):
            if 0 < len(tools) < len(self._tools) and not proposal.edits:
                proposal = yield from self._pass_of_whole(text, tools)
        return proposal

    def _pass_of_all(self, text: bytes) -> Asking[Proposal]:
        """Gives the edits of one pass, from an excerpt if that can tell them."""
        # Fix-its fit only the text that was judged, so they have the first pass to themselves.
        fix_its = [tool for tool in self._tools if isinstance(tool, FixIts)]
        if (mended := (yield from self._rewritten(text, fix_its))) != text:
            return self._propose(split_lines(text), mended)
        if self._excerpts and (part := self._excerpts.cut(text, self._earlier[0].text)):
            try:
                rewritten = yield from self._rewritten(b"".join(part.lines), self._tools)
                if part.is_clean(rewritten):
                    return Proposal([])
                base = yield from self._rewritten(b"".join(part.base_lines), self._tools, 0)
                earlier = Earlier(part.base_lines, split_lines(base), part.line_map)
                proposal = self._propose(part.lines, rewritten, [earlier])
                if (edits := part.in_file(proposal.edits)) is not None and not proposal.whole:
                    return proposal._replace(edits=edits)
            except Unfinished:
                raise
            except Refusal:
                pass  # the whole file will refuse too, at the right line
        return (yield from self._pass_of_whole(text, self._tools))

    def _pass_of_whole(self, text: bytes, tools: Sequence[Tool]) -> Asking[Proposal]:
        """Gives your edits towards what `tools` make of the whole text."""
        rewritten = yield from self._rewritten(text, tools)
        if rewritten == text:
            return Proposal([])
        thens: list[bytes | None] = []
        for number, old in enumerate(self._earlier):
            try:
                thens.append((yield from self._rewritten(old.text, tools, number)))
            except Unfinished:
                raise
            except Refusal:
                thens.append(None)
        kept = self._old_unused_imports(text, rewritten, thens)
        rewritten = yield from self._keeping(kept, text, tools)
        lines, formatted = split_lines(text), split_lines(rewritten)
        bases = []
        for number, (old, then) in enumerate(zip(self._earlier, thens, strict=True)):
            unchanged = self._unchanged(lines, old)
            if then is None:
                # The change repairs a syntax error. Whatever is on the lines that it left is old.
                bases.append(Earlier(lines, formatted, {n: n for n in unchanged}))
            else:
                then = yield from self._keeping(kept, old.text, tools, number)
                bases.append(Earlier(split_lines(old.text), split_lines(then), unchanged))
        return self._propose(lines, rewritten, bases)

    def _old_unused_imports(
        self, text: bytes, rewritten: bytes, thens: Sequence[bytes | None]
    ) -> set[str]:
        """Names the imports that the tools drop, and that an earlier version had no use for either.

        `thens` has what the tools make of each earlier version. No fix drops such an import, as
        another module may take the name from this one.
        """
        names: set[str] = set()
        if self._may_reword_python and thens:
            dropped = python_imports.dropped(text, rewritten)
            for old, then in zip(self._earlier, thens, strict=True):
                if dropped and then is not None:
                    names |= dropped & python_imports.dropped_unused(old.text, then)
        return names

    def _keeping(
        self, imports: Set[str], text: bytes, tools: Sequence[Tool], base: int | None = None
    ) -> Asking[bytes]:
        """Has the tools rewrite `text` as if it exported `imports`, so they sort and keep them."""
        plain = yield from self._rewritten(text, tools, base)
        if not imports:
            return plain
        exporting = yield from self._rewritten(python_imports.exporting(text, imports), tools, base)
        return python_imports.without_export(exporting, plain)

    def _unchanged(self, lines: Sequence[bytes], old: File) -> dict[int, int]:
        if not isinstance(old, Source):
            return line_map(lines, split_lines(old.text))
        in_file = line_map(lines, self._lines)
        moved = {line: old.moved[at] for line, at in in_file.items() if at in old.moved}
        # A fix may leave too little of a moved block for the next check to know it again.
        runs = itertools.groupby(range(len(lines)), key=moved.__contains__)
        blocks = ([lines[line] for line in run] for is_moved, run in runs if is_moved)
        return moved if any(map(is_substantial, blocks)) else {}

    def _rewritten(
        self, text: bytes, tools: Sequence[Tool], base: int | None = None
    ) -> Asking[bytes]:
        """Runs the tools in turn, and again while a later one gives an earlier one more to do."""
        rounds = [text]
        for _ in range(_MOST_ROUNDS if len(tools) > 1 else 1):
            for tool in tools:
                text = yield from self._ask(Request(tool, text, base))
            if text == rounds[-1]:
                return text
            rounds.append(text)
        return rounds[1]

    def _ask(self, request: Request) -> Asking[bytes]:
        if request not in self._answers:
            self._answers[request] = yield request
        return self._answers[request]

    def _propose(
        self, lines: Sequence[bytes], rewritten: bytes, bases: Sequence[Earlier] = ()
    ) -> Proposal:
        formatted = split_lines(rewritten)
        try:
            try:
                return propose(lines, formatted, self._language, bases, self._keeps_meaning)
            except Damage:
                if not (self._may_reword_python and self._needs_newer_python()):
                    raise
                return propose(lines, formatted, NewerPython(), bases)
        except Damage as harm:
            way_out = self._tools[0].traits.way_out
            raise Refusal(f"after {names(self._tools)} this {harm}. {way_out}", harm.line) from None

    def _refuse_undoing(self, text: bytes) -> Asking[None]:
        """Refuses tools that leave your lines as they are only because one undoes another."""
        rest = yield from self._rewritten(text, self._tools)
        restless = []
        for tool in self._tools:
            rest, before = (yield from self._ask(Request(tool, rest))), rest
            restless += [tool] if rest != before else []
        for tool in restless[:-1]:
            first_few = self._tools[: self._tools.index(tool) + 1]
            if edits := (yield from self._pass_of_whole(text, first_few)).edits:
                raise Refusal(
                    f"no stable format: {names(restless)} undo each other's edits. Make their "
                    "settings agree, or keep one of them off this file with `include`, `exclude` "
                    "or `enabled`.",
                    self._origins(text)[edits[0].start] + 1,
                )

    def _authors(self, edits: Sequence[Edit]) -> list[tuple[str, ...]]:
        """Names, for each edit, the tools that rewrote one of its lines in some pass."""
        changed = self._changed_lines() if len(self._tools) > 1 else {}
        everyone = [tool for tool, lines in changed.items() if lines] or self._tools
        authors = []
        for edit in edits:
            span = range(edit.start, edit.end)
            tools = [tool for tool, lines in changed.items() if not lines.isdisjoint(span)]
            authors.append(tuple(dict.fromkeys(tool.name for tool in tools or everyone)))
        return authors

    def _changed_lines(self) -> dict[Tool, set[int]]:
        """Finds the lines of the file that each tool rewrote, or put lines before."""
        changed: dict[Tool, set[int]] = {tool: set() for tool in self._tools}
        for (tool, before, base), after in self._answers.items():
            if base is None and after != before:
                old, new = split_lines(before), split_lines(after)
                kept = {n: then for n, then in line_map(new, old).items() if new[n] == old[then]}
                inserted = (at for n, at in enumerate(origins(new, old)[:-1]) if n not in kept)
                places = self._origins(before)
                rewritten = {*range(len(old))}.difference(kept.values()).union(inserted)
                changed[tool].update(places[line] for line in rewritten)
        return changed

    def _origins(self, text: bytes) -> list[int]:
        return origins(split_lines(text), self._lines)


def _without_fixers(tools: Sequence[Tool]) -> list[Tool]:
    return [tool for tool in tools if not tool.traits.is_fixer]


def language_for(path: str, tools: Sequence[Tool]) -> Language:
    """Gives the language that these tools take the file for."""
    return language_of(next(filter(None, (tool.traits.language for tool in tools)), path))


def names(tools: Sequence[Tool]) -> str:
    """Lists the tools' names in words."""
    return " and ".join(dict.fromkeys(tool.name for tool in tools))
