"""Reads the messages in what a tool printed."""

import functools
import itertools
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from lintkit.model.findings import Message
from lintkit.tools.presets.preset import Preset

_STANDARD_INPUT = ("-", "stdin", "<stdin>", "(stdin)")
# cpplint can give "None" for a line.
_PLACE = r":(?:(?P<line>\d{1,9})|None)(?::(?P<column>\d{1,9}))?(?::\d+)*:[ \t]*(?P<message>\S.*)"
_LONGEST_MESSAGE = 10_000


class Printed(NamedTuple):
    messages: list[Message]
    #: The lines that belong to no message.
    rest: list[str]


class Reader:
    def __init__(self, tool: str, pattern: str | None, preset: Preset | None) -> None:
        self._tool = tool
        self._pattern = pattern
        self._preset = preset or Preset(wraps=True)
        self._is_known = bool(pattern or preset)

    def read(
        self, output: str, paths: Sequence[str], locate: Callable[[str], str | None]
    ) -> Printed:
        """`locate` gives the path of a file, "" for one outside the tree, or None for no file."""
        printed = Printed([], [])
        done = 0
        follows = False  # whether the lines from `done` on come after a message
        for found in self._matches(output, paths):
            name = found.groupdict().get("path") or "-"
            path = paths[0] if name in _STANDARD_INPUT and len(paths) == 1 else locate(name)
            if path is None or found.start() < done:
                continue
            self._add_lines(printed, output[done : found.start()], follows, is_last=False)
            done = found.end()
            message = self._message(found, path)
            if not (self._preset.has_notes and message.text.startswith("note: ")):
                printed.messages.append(message)
                follows = True
                continue
            if follows:
                last = printed.messages[-1]
                is_same_place = (last.path, last.line) == (path, message.line)
                _extend(printed, message.text if is_same_place else found[0].strip())
            if not self._is_known:  # it may be what the tool fails for
                printed.rest.append(message.text)
        self._add_lines(printed, output[done:], follows, is_last=True)
        return printed._replace(messages=list(map(self._with_code, printed.messages)))

    def _matches(self, output: str, paths: Sequence[str]) -> Iterator[re.Match[str]]:
        # A path may hold a colon, and on Windows a full name does.
        odd = "".join(rf"(?:\./)?{re.escape(path)}|" for path in paths if ":" in path)
        usual = rf"(?P<path>{odd}(?:[A-Z]:[\\/]|[a-z]:\\)?[^:\n]+){_PLACE}"
        patterns = [f"^{one}" for one in (*self._preset.patterns, usual)]
        found = (
            match
            for pattern in ([self._pattern] if self._pattern else patterns)
            for match in re.finditer(pattern, output, re.MULTILINE)
        )
        return iter(sorted(found, key=lambda match: match.start()))

    def _message(self, found: re.Match[str], path: str) -> Message:
        groups = found.groupdict()
        text = (groups.get("message") or found[0]).strip().removeprefix("error: ")
        line, column = _number(groups.get("line")), _number(groups.get("column"))
        if groups.get("column"):
            column += 1 - self._preset.first_column
        if not path:
            text, line, column = found[0].strip(), 0, 0
        return Message(text, path, line, line, column or None, groups.get("code"))

    def _add_lines(self, printed: Printed, text: str, follows: bool, is_last: bool) -> None:
        """`text` starts with the end of the line before it."""
        if not text.strip():
            return
        lines = text.rstrip().split("\n")
        follows = follows and self._preset.wraps
        for number, line in enumerate(lines):
            # The last line of all tends to count the messages.
            is_total = is_last and number == len(lines) - 1 and re.match(r"(?!\s).*\d", line)
            if not line.strip() or re.fullmatch(self._preset.noise, line):
                follows = follows and not number
            elif follows and (self._is_known or not is_total):
                _extend(printed, line.rstrip())
            else:
                printed.rest.append(line.strip())

    def _with_code(self, message: Message) -> Message:
        found = re.search(self._preset.code, message.text) if self._preset.code else None
        return replace(message, code=found[1]) if found and not message.code else message


def plain_text(output: bytes, root: str) -> str:
    """Without colours, and with nothing that depends on where the checkout is."""
    text = re.sub(r"\x1b\[[\d;]*[mK]|\r\r?(?=\n)", "", output.decode(errors="surrogateescape"))
    for name, separator in itertools.product((root, root.replace(os.sep, "/")), (os.sep, "/")):
        text = text.replace(name + separator, "")
    return text.replace(root, ".").replace(root.replace(os.sep, "/"), ".")


def locator(root: str, is_in_tree: Callable[[str], object]) -> Callable[[str], str | None]:
    @functools.cache
    def locate(name: str) -> str | None:
        for path in (posixpath.normpath(name), posixpath.normpath(name.strip().replace("\\", "/"))):
            if is_in_tree(path):
                return path
        return "" if "\0" not in name and os.path.isfile(os.path.join(root, name)) else None

    return locate


def _extend(printed: Printed, line: str) -> None:
    last = printed.messages[-1]
    if len(last.text) < _LONGEST_MESSAGE:
        printed.messages[-1] = replace(last, text=f"{last.text}\n{line}")
    else:
        printed.rest.append(line)


def _number(digits: str | None) -> int:
    return int(digits) if digits and digits.isdecimal() and len(digits) < 10 else 0
