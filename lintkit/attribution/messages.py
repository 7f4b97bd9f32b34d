"""Tells which messages of a linter or a rule are new, and which the base had too.

A message is old if the base had it on the same unchanged line, as often. It is the same message if
it has the same code and, numbers aside, no word that the base's lacked.

    base                                  change
                                          1  import re    F401 're' is unused    new
    1  import os    F401 'os' is unused   2  import os    F401 'os' is unused    old

A fix may indent, split, join or move an old line. Its message is then paired with its twin: the
same message on a line of the base that had the same code in another layout.
"""

import collections
import re
from collections.abc import Callable, Iterable, Sequence

from lintkit.attribution.align import line_map
from lintkit.model.check import File, Source
from lintkit.model.edits import split_lines
from lintkit.model.findings import Message
lazy from lintkit.attribution.languages import python_imports

# Some tools quote the source, with the lines around it, as in ` 12 | x = 1`. And a note may
# be given only once, so that it passes to the next message when the first is mended.
_ASIDES = r"(?m)^ *\d* \|.*|(?<=\n)(.*:\d+: )?note: .*"
# What formatters add and take away.
_LAYOUT = b" \t\r\n\f\\'\"(),"

# Past this many alike in one file, comparing each with each would take too long.
_MOST_TWINS = 500

type _Place = tuple[int | None, ...]


class OldMessages:
    """Holds what a tool said of one earlier version of a file. Each excuses one message."""

    def __init__(self, file: File, old: Iterable[Message], base: File) -> None:
        self._file = file
        self._base = base
        self._lines, self._base_lines = split_lines(file.text), split_lines(base.text)
        self._unchanged = unchanged_lines(file, base)
        # A message may spell the path, also as a module or as a header guard.
        self._renamed = words(f"{base.path} {file.path}") if base.path != file.path else frozenset()
        self._unused: dict[_Place, list[Message]] = collections.defaultdict(list)
        for message in old:
            self._unused[tuple(_lines(message))].append(message)

    def new_among(self, messages: Sequence[Message]) -> list[Message]:
        """Picks the messages that have no old one on their lines, nor a twin in another layout."""
        new = list(messages)
        for exactly in (True, False):  # so that a short message does not use up a longer one's
            new = [
                one
                for one in new
                if not self._take(one, tuple(map(self._unchanged.get, _lines(one))), exactly)
            ]
        if not new or isinstance(self._base, Source):
            return new
        # "No module docstring" stays on line 1 when a line is put above the one that was first.
        if 1 not in self._unchanged and 1 in self._unchanged.values():
            new = [one for one in new if one.end_line != 1 or not self._take(one, (1,), False)]
        if not self.has_twins(new):
            return new
        code, base_code = (one.text.translate(None, _LAYOUT) for one in (self._file, self._base))

        def is_laid_out_anew(message: Message, twin: Message) -> bool:
            ours, theirs = _code_at(message, self._lines), _code_at(twin, self._base_lines)
            is_part = bool(ours and theirs) and (ours in theirs or theirs in ours)
            return ours == theirs != b"" or (is_part and ours in base_code and theirs in code)

        return self._without_twins(new, is_laid_out_anew)

    def has_twins(self, messages: Sequence[Message]) -> bool:
        """Tells whether the base has an unused message that says the same as one of these."""
        unused = {self._gist(one) for twins in self._unused.values() for one in twins}
        return not unused.isdisjoint(map(self._gist, messages))

    def new_after_fix(self, messages: Sequence[Message], fixed_base: bytes) -> list[Message]:
        """Picks the messages that are not twins on lines which the fixers make of the base too."""
        made = unchanged_lines(self._file, File(self._base.path, fixed_base))
        kept = set(self._unchanged.values())

        def was_rewritten(message: Message, twin: Message) -> bool:
            return made.keys() >= set(_lines(message)) and not kept.issuperset(_lines(twin))

        return self._without_twins(messages, was_rewritten)

    def new_after_sort(self, messages: Sequence[Message]) -> list[Message]:
        """Picks the messages that are not about an old import, which a sorter may have merged."""
        ours, theirs = (python_imports.by_line(one.text) for one in (self._file, self._base))

        def is_about_one_import(message: Message, twin: Message) -> bool:
            names = ours.get(message.line, set()) & theirs.get(twin.line, set())
            return any(frozenset() < words(name) <= words(message.text) for name in names)

        return self._without_twins(messages, is_about_one_import)

    def _take(self, message: Message, place: _Place, exactly: bool) -> bool:
        """Uses up the old message at `place` that excuses `message`, if there is one."""
        unused = self._unused.get(place)
        if not unused:
            return False
        code, said = self._gist(message)
        for index, old in enumerate(unused):
            old_code, then = self._gist(old)
            is_same = code == old_code and (said == then or (said < then and not exactly))
            if is_same and not _has_grown(message, old):
                del unused[index]
                return True
        return False

    def _without_twins(
        self, messages: Sequence[Message], is_twin: Callable[[Message, Message], bool]
    ) -> list[Message]:
        by_gist = collections.defaultdict(list)
        for unused in self._unused.values():
            for old in unused:
                by_gist[self._gist(old)].append(old)
        new = []
        for message in messages:
            alike = by_gist[self._gist(message)]
            twins = (old for old in alike[:_MOST_TWINS] if not _has_grown(message, old))
            if twin := next((old for old in twins if is_twin(message, old)), None):
                alike.remove(twin)
                self._unused[tuple(_lines(twin))].remove(twin)
            else:
                new.append(message)
        return new

    def _gist(self, message: Message) -> tuple[str | None, frozenset[str]]:
        return message.code, words(message.text) - self._renamed


def on_changed_lines(messages: Sequence[Message], file: File, base: File) -> list[Message]:
    """Picks the messages that are about a line which the base did not have."""
    unchanged = unchanged_lines(file, base)
    return [one for one in messages if not all(line in unchanged for line in _lines(one))]


def words(text: str) -> frozenset[str]:
    """Gives the words of a message, without numbers, and so without plurals."""
    found = re.findall(r"[^\W_]+", re.sub(_ASIDES, "", text).lower())
    return frozenset(word.removesuffix("s") or word for word in found if not word[0].isdigit())


def unchanged_lines(file: File, base: File) -> dict[int, int]:
    """Maps the number of each line that `file` has from `base` to its number there."""
    if isinstance(base, Source):
        return {new + 1: then + 1 for new, then in base.moved.items()}
    lines, base_lines = split_lines(file.text), split_lines(base.text)
    mapped = {new + 1: then + 1 for new, then in line_map(lines, base_lines).items()}
    # Line 0, the file as a whole, is in every version, and so is the place past the last line.
    return mapped | {0: 0, len(lines) + 1: len(base_lines) + 1}


def _has_grown(message: Message, old: Message) -> bool:
    return (message.measure or 0) > (old.measure or 0)


def _code_at(message: Message, lines: Sequence[bytes]) -> bytes:
    return b"".join(lines[max(message.line - 1, 0) : message.end_line]).translate(None, _LAYOUT)


def _lines(message: Message) -> range:
    return range(message.line, message.end_line + 1)
