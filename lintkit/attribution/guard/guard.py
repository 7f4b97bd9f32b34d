"""Tests edits against the two texts that can be trusted: the file, and the tool's whole output."""

import collections
import functools
import re
import sys
from collections.abc import Iterator, Sequence

from lintkit.attribution.guard.meaning import InvalidText, is_between, meaning
from lintkit.model.edits import Edit, apply
from lintkit.model.errors import Refusal

_INVALID = object()
# Parsing once for each edit would cost more than the formatter does.
_SHARES = 3
_CONFLICT_MARKER = rb"(?m)^(?:<{7}|={7}|>{7})(?=\s)"


class Guard:
    """Judges edits to `lines`, of which the tool made the text `whole`."""

    def __init__(
        self, lines: Sequence[bytes], whole: bytes, language: str, keeps_meaning: bool
    ) -> None:
        self._lines = lines
        self._before = b"".join(lines)
        self._whole = whole
        self._language = language
        self._keeps_meaning = keeps_meaning
        self._meaning = functools.lru_cache(maxsize=3)(self._read)

    def accepts(self, edits: Sequence[Edit]) -> bool:
        """Tells whether the edits look safe, together and apart."""
        return self._keeps_words(edits) and all(map(self._is_sound, self._trials(edits)))

    def damage(self, text: bytes) -> str | None:
        """Says how `text` would harm the file even if the tool meant it, or gives None."""
        before, after = self._meaning(self._before), self._meaning(text)
        if after is _INVALID and before is not _INVALID:
            return f"would no longer be valid {self._language}"
        if self._keeps_meaning and after != before:
            return "would change its meaning"
        markers = re.findall(_CONFLICT_MARKER, self._before)
        if len(set(markers)) == 3 and re.findall(_CONFLICT_MARKER, text) != markers:
            return "would lose the markers of a merge conflict, so resolve that first"
        return None

    def _keeps_words(self, edits: Sequence[Edit]) -> bool:
        """Tests that no choice of edits leaves a word rarer, or commoner, than in both texts."""
        lost, gained = collections.Counter[bytes](), collections.Counter[bytes]()
        for edit in edits:
            old, new = _words(b"".join(self._lines[edit.start : edit.end])), _words(edit.text)
            lost.update(old - new)
            gained.update(new - old)
        if not lost and not gained:
            return True
        before, whole = _words(self._before), _words(self._whole)
        return lost <= before - whole and gained <= whole - before

    def _trials(self, edits: Sequence[Edit]) -> Iterator[bytes]:
        """Applies all of the edits, and then shares in which each is apart from its neighbours."""
        yield apply(self._lines, edits)
        if len(edits) > 1:
            yield from (
                apply(self._lines, edits[n::_SHARES]) for n in range(min(len(edits), _SHARES))
            )

    def _is_sound(self, text: bytes) -> bool:
        if self.damage(text):
            return False
        part, before = self._meaning(text), self._meaning(self._before)
        return part == before or is_between(part, before, self._meaning(self._whole))

    def _read(self, text: bytes) -> object:
        try:
            return meaning(text, self._language)
        except InvalidText as invalid:
            if self._keeps_meaning and text == self._before:
                raise _cannot_parse(invalid.__cause__) from None
            return _INVALID


def _words(text: bytes) -> collections.Counter[bytes]:
    return collections.Counter(re.findall(rb"[\w\x80-\xff]+", text.removeprefix(b"\xef\xbb\xbf")))


def _cannot_parse(error: BaseException | None) -> Refusal:
    python = "Python {}.{}".format(*sys.version_info)
    return Refusal(
        f"{python} cannot parse this ({getattr(error, 'msg', error)}), so lintkit cannot "
        "tell that reformatting is safe. Correct the line, run lintkit on a newer Python, "
        "or exclude the file.",
        getattr(error, "lineno", None),
    )
