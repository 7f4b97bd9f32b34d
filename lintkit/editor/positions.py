"""Gives places in a text as the protocol counts them: in the code units that the editor chose."""

import re

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec
from rapidfuzz.distance import Postfix, Prefix

from lintkit.model.edits import Edit, split_lines
from lintkit.model.findings import Finding


class Positions:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.lines = split_lines(text.encode(errors="replace"))
        self._shows_mark = text.startswith("\ufeff")
        self._line_ends = set(re.findall(r"\r?\n", text)) or {"\n"}
        self._codec = codec

    def of_finding(self, finding: Finding) -> lsp.Range:
        """Finds the word at a finding's column, or else the part of its lines that it is about."""
        first = max(min(finding.line, len(self.lines)) - 1, 0)
        end = max(finding.end_line, first + 1)
        text = self._text(first, end).rstrip("\r\n")
        start, stop = len(text) - len(text.lstrip(" \t")), len(text)
        if finding.replacement is not None:
            start, stop = _difference(text, self._decoded(finding.replacement, first))
        elif finding.column:
            start = finding.column - 1
            if finding.check == "clang-tidy":  # it counts bytes
                start = len(text.encode()[:start].decode(errors="ignore"))
            word = re.match(r"\w+|.", text[start:])
            stop = start + (word.end() if word else 0)
        return lsp.Range(self._after(first, text[:start]), self._after(first, text[:stop]))

    def text_edit(self, edit: Edit) -> lsp.TextEdit | None:
        """Gives an edit the text's own line ends, or gives None if it then changes nothing."""
        old, new = self._text(edit.start, edit.end), self._decoded(edit.text, edit.start)
        # The editor decides how line ends are saved, and would add its own to a carriage return.
        if len(self._line_ends) == 1:
            new = re.sub(r"\r?\n", next(iter(self._line_ends)), new)
        span = lsp.Range(lsp.Position(edit.start, 0), self._after(edit.start, old))
        return lsp.TextEdit(span, new) if new != old else None

    def _text(self, start: int, end: int) -> str:
        return b"".join(self.lines[start:end]).decode(errors="replace")

    def _decoded(self, text: bytes, line: int) -> str:
        """Decodes text from `line` on, without a byte order mark that the editor hides."""
        return text.decode("utf-8" if line or self._shows_mark else "utf-8-sig", "replace")

    def _after(self, line: int, text: str) -> lsp.Position:
        """Finds where `text` ends, if it starts at `line`."""
        last = text.rpartition("\n")[2].removesuffix("\r")
        return lsp.Position(line + text.count("\n"), self._codec.client_num_units(last))


def _difference(old: str, new: str) -> tuple[int, int]:
    """Finds the part of `old` that differs from `new`: at least a character, so that it shows."""
    old_end, new = len(old), new.replace("\r\n", "\n").removesuffix("\n")
    if "\r\n" in old:
        new = new.replace("\n", "\r\n")
    start = Prefix.similarity(old, new)
    stop = old_end - Postfix.similarity(old[start:], new[start:])
    start = max(min(start, old_end - 1), 0)
    return start, max(stop, start + 1)
