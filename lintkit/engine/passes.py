"""Takes one file through its formatters and fixers until no difference of yours is left in it.

This asks for each text that it needs rewritten, and waits for the answer. So whoever runs the
tools can give them the texts of many files in one call.
"""

import functools
import itertools
from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

from lintkit.attribution.align import line_map
from lintkit.attribution.earlier import Earlier
from lintkit.attribution.languages.language import Language
from lintkit.attribution.positions import origins
from lintkit.model.check import File, Source
from lintkit.model.edits import Edit, anchored, apply, split_lines
from lintkit.model.errors import Refusal, Unfinished
from lintkit.model.findings import Finding, Verdict
from lintkit.tools.contract import Tool
from lintkit.tools.formatter import Formatter

#: A real clang-format case takes 6.
MOST_PASSES = 10


class Request(NamedTuple):
    """Asks for one run of each tool in turn. A `Refusal` is thrown in if one cannot."""

    text: bytes
    #: Which of the earlier versions this is, to be run with its own settings. None for the file.
    base: int | None = None


class Step(NamedTuple):
    """A tool that changed the text, and what it left."""

    tool: Tool
    text: bytes


T = TypeVar("T")
Asking = Generator[Request, list[Step], T]


class Passes:
    def __init__(
        self, file: File, tools: Sequence[Tool], earlier: Sequence[File], by_excerpt: bool = False
    ) -> None:
        """`by_excerpt` is for a built-in formatter alone, with one base that has its settings."""
        self._file = file
        self._lines = split_lines(file.text)
        self._tools = tools
        self._earlier = earlier
        self._built_in = next((tool for tool in tools if isinstance(tool, Formatter)), None)
        self._by_excerpt = by_excerpt
        self._answers: dict[Request, list[Step]] = {}
        self._is_whole = False

    @functools.cached_property
    def _language(self) -> Language:
        from lintkit.attribution.languages.detect import language_of

        return self._built_in.language() if self._built_in else language_of(self._file.path)

    def verdict(self) -> Asking[Verdict]:
        text = self._file.text
        passes: list[list[Edit]] = []
        while edits := (yield from self._edits(text)):
            if len(passes) == MOST_PASSES:
                raise Refusal(
                    f"no stable format: this still changes after {MOST_PASSES} passes of "
                    f"{_names(self._tools)}. {self._tools[0].way_out}",
                    self._origins(text)[edits[0].start] + 1,
                )
            passes.append(edits)
            text = apply(split_lines(text), edits)
        yield from self._refuse_undoing(text)
        if not passes:
            return Verdict()
        edits = passes[0] if len(passes) == 1 else self._propose(self._lines, text)
        changed_by = self._changed_lines() if len(self._tools) > 1 else {self._tools[0]: set()}
        once = self._answers.get(Request(self._file.text))
        return Verdict(
            tuple(self._finding(edit, changed_by) for edit in anchored(self._lines, edits)),
            plain=len(self._tools) == 1 and once == [Step(self._tools[0], text)],
            whole=self._is_whole,
        )

    def _edits(self, text: bytes) -> Asking[list[Edit]]:
        """Those of one pass."""
        if (
            self._built_in
            and self._by_excerpt
            and (part := self._built_in.excerpt(File(self._file.path, text), self._earlier[0].text))
        ):
            try:
                rewritten = yield from self._rewritten(b"".join(part.lines))
                if part.is_clean(rewritten):
                    return []
                base = yield from self._rewritten(b"".join(part.base_lines), 0)
                earlier = Earlier(part.base_lines, split_lines(base), part.line_map)
                edits = part.in_file(self._propose(part.lines, rewritten, [earlier]))
                if edits is not None and not self._is_whole:
                    return edits
            except Unfinished:
                raise
            except Refusal:
                pass  # the whole file will refuse too, at the right line
            self._is_whole = False
        return (yield from self._edits_of_whole(text, self._tools))

    def _edits_of_whole(self, text: bytes, tools: Sequence[Tool]) -> Asking[list[Edit]]:
        """`tools` are the first few, or all."""
        rewritten = yield from self._rewritten(text, None, tools)
        if rewritten == text:
            return []
        lines = split_lines(text)
        bases = []
        for number, old in enumerate(self._earlier):
            unchanged = self._unchanged(lines, old)
            try:
                then = yield from self._rewritten(old.text, number, tools)
                bases.append(Earlier(split_lines(old.text), split_lines(then), unchanged))
            except Unfinished:
                raise
            except Refusal:
                # The change repairs a syntax error. Whatever is on the lines that it left is old.
                bases.append(Earlier(lines, split_lines(rewritten), {n: n for n in unchanged}))
        return self._propose(lines, rewritten, bases)

    def _unchanged(self, lines: Sequence[bytes], old: File) -> dict[int, int]:
        if not isinstance(old, Source):
            return line_map(lines, split_lines(old.text))
        in_file = line_map(lines, self._lines)
        return {line: old.moved[at] for line, at in in_file.items() if at in old.moved}

    def _rewritten(
        self, text: bytes, base: int | None = None, tools: Sequence[Tool] | None = None
    ) -> Asking[bytes]:
        request = Request(text, base)
        if request not in self._answers:
            self._answers[request] = yield request
        steps = [step for step in self._answers[request] if step.tool in (tools or self._tools)]
        return steps[-1].text if steps else text

    def _propose(
        self, lines: Sequence[bytes], rewritten: bytes, bases: Sequence[Earlier] = ()
    ) -> list[Edit]:
        from lintkit.attribution.proposal import Damage, propose  # a clean run has no use for it

        same_meaning = all(tool.keeps_meaning for tool in self._tools)
        try:
            edits, is_whole, _ = propose(
                lines, split_lines(rewritten), self._language, bases, same_meaning
            )
        except Damage as harm:
            raise Refusal(
                f"after {_names(self._tools)} this {harm}. {self._tools[0].way_out}", harm.line
            ) from None
        self._is_whole |= is_whole
        return edits

    def _refuse_undoing(self, text: bytes) -> Asking[None]:
        """Together they may leave your lines as they are, although each one rewrites them."""
        steps = self._answers.get(Request(text), [])
        if len(steps) > 1:
            for step in steps[:-1]:
                first_few = self._tools[: self._tools.index(step.tool) + 1]
                if edits := (yield from self._edits_of_whole(text, first_few)):
                    raise Refusal(
                        f"no stable format: {_names([one.tool for one in steps])} undo each "
                        "other's edits. Make their settings agree, or keep one of them off this "
                        "file with `include`, `exclude` or `enabled`.",
                        self._origins(text)[edits[0].start] + 1,
                    )

    def _changed_lines(self) -> dict[Tool, set[int]]:
        """The lines of the file that each tool rewrote in some pass, or put lines before."""
        changed: dict[Tool, set[int]] = {tool: set() for tool in self._tools}
        for request, steps in self._answers.items():
            texts = [request.text, *(step.text for step in steps)] if request.base is None else []
            for step, (before, after) in zip(steps, itertools.pairwise(texts), strict=False):
                old, new = split_lines(before), split_lines(after)
                kept = {n: then for n, then in line_map(new, old).items() if new[n] == old[then]}
                inserted = (at for n, at in enumerate(origins(new, old)[:-1]) if n not in kept)
                places = self._origins(before)
                rewritten = {*range(len(old))}.difference(kept.values()).union(inserted)
                changed[step.tool].update(places[line] for line in rewritten)
        return changed

    def _origins(self, text: bytes) -> list[int]:
        return origins(split_lines(text), self._lines)

    def _finding(self, edit: Edit, changed_by: dict[Tool, set[int]]) -> Finding:
        span = range(edit.start, edit.end)
        tools = [tool for tool, lines in changed_by.items() if not lines.isdisjoint(span)]
        tools = tools or list(changed_by)
        message = f"{_names(tools)} {'formats' if len(tools) == 1 else 'format'} this differently"
        remark = self._language.remark(b"".join(self._lines[edit.start : edit.end]), edit.text)
        worst = min(tools, key=lambda tool: tool.level != "error")
        return Finding(
            worst.name,
            self._file.path,
            edit.start + 1,
            edit.end,
            f"{message}: {remark}" if remark else message,
            worst.level,
            edit.text,
        )


def _names(tools: Sequence[Tool]) -> str:
    return " and ".join(dict.fromkeys(tool.name for tool in tools))
