"""Applies the fix-its of chosen warnings to the texts that were judged, each one whole or not."""

import collections
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Sequence

from lintkit.attribution.languages.cpp import COMMENT_OR_LITERAL
from lintkit.model.findings import Message
from lintkit.tools.clang_tidy.database import path_in
from lintkit.tools.clang_tidy.diagnostics import Replacement
from lintkit.tools.clang_tidy.overlay import Overlay

Fix = Sequence[Replacement]
_SPACE = b" \t\r\n"


class FixItsSeen:
    """Gathers the fix-its that the sources give, since each renames only the uses that it sees."""

    def __init__(self) -> None:
        self._read: dict[str, Collection[str]] = {}
        self._versions: dict[Message, list[tuple[str, Fix]]] = collections.defaultdict(list)

    def add(self, source: str, read: Collection[str], fixes: Iterable[tuple[Message, Fix]]) -> None:
        """Takes in one source, with the paths that it read and the fix-it of each warning."""
        self._read[source] = read
        for message, fix in fixes:
            self._versions[message].append((source, fix))

    def whole(self, message: Message, readers: Iterable[str]) -> Fix:
        """Joins the fix-its for a warning. `readers` are the sources that may read its file.

        There is none unless each of those was run, and gave one if it read the file. For
        example, a source that uses a name in a macro keeps quiet about renaming it.
        """
        versions = sorted(self._versions[message])
        agreed = {source for source, _ in versions}
        is_agreed = all(
            source in agreed or message.path not in self._read.get(source, [message.path])
            for source in readers
        )
        if not (versions and is_agreed and all(fix for _, fix in versions)):
            return ()
        first = versions[0][1]
        others = (part for _, fix in versions[1:] for part in fix if part not in first)
        return [*first, *dict.fromkeys(others)]


def fixed_texts(
    fixes: Iterable[Fix], overlay: Overlay, may_edit: Callable[[str], bool]
) -> dict[str, bytes]:
    """Gives the new text of each path that the fix-its edit. Of two that clash, the first wins."""
    taken: dict[str, list[Replacement]] = collections.defaultdict(list)
    for fix in fixes:
        parts = [_in_judged_text(part, overlay, may_edit) for part in fix]
        whole = [
            one for one in parts if one and not (one.adds_an_include and one in taken[one.file])
        ]
        pairs = [(one, other) for one in whole for other in taken[one.file]]
        pairs += itertools.combinations(whole, 2)
        if all(parts) and not any(itertools.starmap(_overlap, pairs)):
            for one in whole:
                taken[one.file].append(one)
    return {
        path: _applied(overlay.tree.content(path), parts) for path, parts in taken.items() if parts
    }


def _in_judged_text(
    part: Replacement, overlay: Overlay, may_edit: Callable[[str], bool]
) -> Replacement | None:
    """Gives the same edit by path, for the text as git stores it. None if it cannot be made."""
    path = path_in(overlay.root, part.file)
    # clang-tidy exports this character in place of bytes that are not UTF-8.
    if not may_edit(path) or "\N{REPLACEMENT CHARACTER}" in part.text:
        return None
    judged, read = overlay.tree.content(path), overlay.read(part.file) or b""
    start, end = part.offset, part.offset + part.length
    if read != judged:
        if read.replace(b"\r\n", b"\n") != judged:
            return None
        start, end = (at - read.count(b"\r\n", 0, at) for at in (start, end))
    if (
        not part.text
        and _is_initializer(judged[start:end])
        and _is_by_directive(judged, start, end)
    ):
        return None  # which comma has to go with it depends on the configuration
    line_end = "\r\n" if judged.partition(b"\n")[0].endswith(b"\r") else "\n"
    text = part.text.replace("\r\n", "\n").replace("\n", line_end)
    return Replacement(path, start, end - start, text)


def _overlap(one: Replacement, other: Replacement) -> bool:
    return (
        one.file == other.file
        and one.offset < other.offset + other.length
        and other.offset < one.offset + one.length
    )


def _is_initializer(removed: bytes) -> bool:
    return bool(re.fullmatch(rb"(?s)\w.*[)}]", removed.strip()))


def _is_by_directive(text: bytes, start: int, end: int) -> bool:
    line_before = text[:start].rstrip().rpartition(b"\n")[2]
    return any(part.lstrip().startswith(b"#") for part in (line_before, text[end:]))


def _applied(text: bytes, parts: Iterable[Replacement]) -> bytes:
    result = bytearray()
    removals = []
    done = 0
    for part in sorted(parts, key=lambda part: (part.offset, part.length)):
        result += text[done : part.offset] + part.text.encode()
        done = part.offset + part.length
        if not part.text:
            removals.append((len(result), text[part.offset : done]))
    result += text[done:]
    for at in sorted(_stray_punctuation(bytes(result), removals), reverse=True):
        del result[at]
    return bytes(result)


def _stray_punctuation(text: bytes, removals: Sequence[tuple[int, bytes]]) -> list[int]:
    """Finds the commas and colons that removals left over, as in `Box() : , width(1) {}`.

    A fix-it counts on that being done: `clang-tidy --fix` does it, but does not export it.
    """

    def masked(found: re.Match[bytes]) -> bytes:
        return (b" " if found["comment"] else b"x") * len(found[0])

    code = bytearray(re.sub(COMMENT_OR_LITERAL, masked, text) if removals else b"")
    strays = []
    for at, removed in removals:
        before = len(code[:at].rstrip(_SPACE)) - 1
        after = len(code) - len(code[at:].lstrip(_SPACE))
        pair = bytes(code[before : before + 1] + code[after : after + 1])
        if pair in (b",,", b":,", b"(,"):
            strays.append(after)
        elif pair == b",)" or (pair in (b",{", b":{", b":=") and _is_initializer(removed)):
            strays.append(before)
        else:
            continue
        code[strays[-1]] = _SPACE[0]
    return strays
