"""What every formatter gets without code of its own: attribution, the guard, the fixed point."""

import abc
from collections.abc import Sequence

from lintkit.attribution.align import line_map
from lintkit.attribution.differences import Earlier
from lintkit.attribution.languages.detect import language_of
from lintkit.attribution.languages.language import Language
from lintkit.attribution.proposal import Damage, propose
from lintkit.model.check import File, Tool
from lintkit.model.edits import Edit, anchored, apply, split_lines
from lintkit.model.errors import Refusal, Unfinished
from lintkit.model.findings import Finding, Verdict
from lintkit.tools.style import Style

#: A real clang-format case takes 6.
MOST_PASSES = 10


class Formatter(Tool):
    """A tool that turns text into formatted text. It knows nothing of git or of findings."""

    #: Whether its edits must leave a syntax tree as it is. If not, they must leave it valid.
    keeps_meaning = False
    #: How to get past a statement that it cannot format safely.
    way_out = "Rewrite the line, or exclude the file."

    @abc.abstractmethod
    def style(self, path: str) -> Style:
        """The style that holds for `path`."""

    @abc.abstractmethod
    def format(self, file: File, style: Style) -> bytes:
        """What the formatter's in-place mode makes of `file`."""

    def plain_command(self, path: str) -> tuple[str, ...] | None:
        """The command that formats `path` without lintkit, less the path."""
        return None

    def plain_program(self) -> str | None:
        """Where that command's program is on this machine, in the version that lintkit runs."""
        return None

    def ignored_by(self, path: str) -> str | None:
        """The line of the formatter's own ignore list that covers `path`."""
        return None

    def covers(self, path: str) -> bool:
        return super().covers(path) and not self.ignored_by(path)

    def why_not(self, path: str) -> str | None:
        pattern = self.ignored_by(path)
        return super().why_not(path) or (pattern and f"excluded by {pattern}")

    def language(self, path: str) -> Language:
        return language_of(path)

    def settings_origin(self, path: str) -> str:
        return self.style(path).path or "no style file"

    def judge(self, file: File, earlier: Sequence[File]) -> Verdict:
        """Finds the edits that lead to a text with no difference of yours left in it."""
        judgement = _Judgement(self, file.path, earlier)
        edits = judgement.edits(file.text)
        if not edits:
            return Verdict()
        lines = split_lines(file.text)
        text = once = apply(lines, edits)
        for _ in range(MOST_PASSES):
            if not (later := judgement.edits(text)):
                break
            text = apply(split_lines(text), later)
        else:
            raise Refusal(
                f"no stable format: {self.name} still changes this after {MOST_PASSES} passes. "
                f"{self.way_out}", _line_in(lines, split_lines(text), later[0].start)
            )
        if text != once:
            edits = judgement.propose(lines, split_lines(text))
        return Verdict(
            tuple(self._finding(file.path, lines, edit) for edit in anchored(lines, edits)),
            plain=judgement.formatted.get(File(file.path, file.text)) == text,
            whole=judgement.whole,
        )

    def _finding(self, path: str, lines: Sequence[bytes], edit: Edit) -> Finding:
        remark = self.language(path).remark(b"".join(lines[edit.start:edit.end]), edit.text)
        message = f"{self.name} formats this differently" + (f": {remark}" if remark else "")
        return Finding(self.name, path, edit.start + 1, edit.end, message, replacement=edit.text)

    def shortcut(self, file: File, base: File) -> list[Edit] | None:
        """The edits of one pass, if it can find them without formatting the whole file."""
        return None


class _Judgement:
    """One file's passes, which share what has been formatted so far."""
    def __init__(self, formatter: Formatter, path: str, earlier: Sequence[File]) -> None:
        self._formatter = formatter
        self._path = path
        self._earlier = earlier
        self._style = formatter.style(path)
        self.language = formatter.language(path)
        self.whole = False
        self.formatted: dict[File, bytes] = {}

    def edits(self, text: bytes) -> list[Edit]:
        file = File(self._path, text)
        if len(self._earlier) == 1:
            quick = self._formatter.shortcut(file, self._earlier[0])
            if quick is not None:
                return quick
        formatted = self._format(file)
        if formatted == text:
            return []
        lines = split_lines(text)
        bases = [self._base(old, lines, split_lines(formatted)) for old in self._earlier]
        return self.propose(lines, split_lines(formatted), bases)

    def propose(
        self, lines: Sequence[bytes], formatted: Sequence[bytes], bases: Sequence[Earlier] = ()
    ) -> list[Edit]:
        tool = self._formatter
        try:
            edits, whole = propose(lines, formatted, self.language, bases, tool.keeps_meaning)
        except Damage as harm:
            raise Refusal(f"after {tool.name} this {harm}. {tool.way_out}", harm.line) from None
        self.whole |= whole
        return edits

    def _base(self, old: File, lines: Sequence[bytes], formatted: Sequence[bytes]) -> Earlier:
        old_lines = split_lines(old.text)
        unchanged = line_map(lines, old_lines)
        try:
            return Earlier(old_lines, split_lines(self._format(old)), unchanged)
        except Unfinished:
            raise
        except Refusal:
            # The change repairs a syntax error. Whatever is on the lines that it left is old.
            return Earlier(lines, formatted, {line: line for line in unchanged})

    def _format(self, file: File) -> bytes:
        if file not in self.formatted:
            formatted = self._formatter.format(file, self._style)
            if file.text.strip() and not formatted.strip():
                raise Refusal(
                    f"{self._formatter.name} printed nothing for it. If the tool is meant to skip "
                    "the file, exclude it."
                )
            self.formatted[file] = formatted
        return self.formatted[file]


def _line_in(original: Sequence[bytes], changed: Sequence[bytes], index: int) -> int:
    """The line of `original` that line `index` of `changed` came from."""
    mapped = line_map(changed, original)
    above = max((old for new, old in mapped.items() if new < index), default=-1)
    return min(above + 2, len(original))
