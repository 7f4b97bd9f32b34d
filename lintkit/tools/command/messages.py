"""Reads the messages in what a tool printed.

Given the file a.py, a tool with no preset prints:

    a.py:3:1: error: unused import      a problem on line 3
    could not load a plug-in            a line, which must be shown unless the base printed it too
"""

import functools
import itertools
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
lazy import json

import msgspec
from msgspec.structs import replace

from lintkit.model.findings import Level, Message
from lintkit.tools.presets.preset import Preset

#: Gives the path of a file that a tool names, "" for one outside the tree, or None for no file.
type Locate = Callable[[str], str | None]

_STANDARD_INPUT = ("-", "stdin", "<stdin>", "(stdin)")
# cpplint can give "None" for a line.
_PLACE = (
    r":(?:(?P<line>\d{1,9})|None)(?::(?P<column>\d{1,9}))?(?::\d+)*"
    r"(?::|(?= (?:error|warning)\b))[ \t]*(?P<message>\S.*)"
)
_TRACEBACK = "Traceback (most recent call last):"
# Colours and other controls, links, and the choice of a character set.
_ESCAPES = r"\x1b(?:\[[\d;?]*[A-Za-z]|\]8;[^\x1b\a\n]*(?:\x1b\\|\a)|\(B)"
_LONGEST_MESSAGE = 10_000


class Printed(NamedTuple):
    """Holds all that a call printed, less its preset's noise."""

    #: Its problems, and each other line with the kind "line", in the order of printing.
    messages: list[Message]
    #: The messages at which it stopped analysing a file, or everything if they have no path.
    stops: list[Message]
    #: It printed a Python traceback, and not as part of a message.
    has_traceback: bool


class _Span(NamedTuple):
    """Holds a part of the output whose form is known."""

    start: int
    end: int
    messages: list[Message]
    is_fatal: bool = False


class Reader:
    """Reads by the user's pattern, else by the preset, else as `path:line[:column]: message`."""

    def __init__(self, pattern: str | None, preset: Preset | None) -> None:
        self._pattern = pattern
        self._preset = preset or Preset()
        self._has_preset = preset is not None

    def read(self, output: str, paths: Sequence[str], locate: Locate) -> Printed:
        """Reads the output of a call that was given `paths`."""

        def place(name: str) -> str | None:
            return paths[0] if name in _STANDARD_INPUT and len(paths) == 1 else locate(name)

        spans = itertools.chain(self._json(output, place), self._matches(output, paths, place))
        read: list[Message] = []
        fatal = set()  # indexes of `read`
        done = 0
        for span in sorted(spans, key=lambda span: span.start):
            if span.start < done:
                continue
            self._add_lines(read, output[done : span.start])
            done = span.end
            for message in span.messages:
                if span.is_fatal:
                    fatal.add(len(read))
                self._add(read, message)
        self._add_lines(read, output[done:])

        printed = Printed([], [], any(one.text == _TRACEBACK for one in read))
        for index, message in enumerate(read):
            if message.kind != "problem":
                printed.messages.append(message)
                continue
            message = self._completed(message)
            is_stop = index in fatal or re.search(self._preset.fatal, with_code(message))
            (printed.stops if is_stop else printed.messages).append(message)
        return printed

    def _json(self, output: str, place: Locate) -> Iterator[_Span]:
        """Finds the JSON documents, which may have lines of a log around them."""
        form = self._preset.json_form
        if form is None or self._pattern:
            return
        decoder = json.JSONDecoder()
        for found in re.finditer(r"(?m)^[\[{]", output):
            try:
                value, end = decoder.raw_decode(output, found.start())
                items = value if isinstance(value, list) else [value]
                said = [one for item in items for one in msgspec.convert(item, form).messages()]
            except ValueError:  # so it is read as lines
                continue
            yield _Span(found.start(), end, [self._placed(one, place) for one in said])

    def _placed(self, message: Message, place: Locate) -> Message:
        path = place(message.path) if message.path else ""
        if message.path and not path:
            text = f"{message.path}:{message.line}: {message.text}"
            return replace(message, text=text, path="", line=0, end_line=0, column=None)
        return replace(message, path=path, level=self._level(message.level))

    def _matches(self, output: str, paths: Sequence[str], place: Locate) -> Iterator[_Span]:
        # A path may hold a colon, and on Windows a full name does.
        odd = "".join(rf"(?:\./)?{re.escape(path)}|" for path in paths if ":" in path)
        usual = rf"(?P<path>{odd}(?:[A-Z]:[\\/]|[a-z]:\\)?[^:\n]+){_PLACE}"
        known = [f"^{one}" for one in self._preset.patterns or [usual]]
        for pattern in [self._pattern] if self._pattern else known:
            for found in re.finditer(pattern, output, re.MULTILINE):
                groups = found.groupdict()
                is_fatal = bool(groups.get("fatal"))
                name = groups.get("path")
                path = "" if is_fatal and not name else place(name or "-")
                if path is not None:
                    yield _Span(*found.span(), [self._message(found, path)], is_fatal)

    def _message(self, found: re.Match[str], path: str) -> Message:
        groups = found.groupdict()
        level = self._level(groups.get("level") or "error")
        if not path:
            return Message(found[0].strip(), level=level)
        text = (groups.get("message") or found[0]).strip().removeprefix("error: ")
        line, column = _number(groups.get("line")), groups.get("column")
        given = _number(column) if column else None
        return Message(text, path, line, line, given, groups.get("code"), level)

    def _level(self, word: str) -> Level:
        """Gives "warning" for a message that cannot be what the tool fails for."""
        passing = ("info",) if self._preset.warnings_fail else ("info", "warn")
        return "warning" if word.lower().startswith(passing) else "error"

    def _add(self, read: list[Message], message: Message) -> None:
        """Adds a message, or a note, which is no problem by itself."""
        is_note = message.text.startswith("note: ")
        if is_note and not self._has_preset:
            read.append(Message(f"{message.path}:{message.line}: {message.text}", kind="line"))
        elif not (self._preset.has_notes and re.match(r"(.*?:\d+: )?note: ", message.text)):
            read.append(message)
        elif read and read[-1].kind == "problem":
            last = read[-1]
            is_here = not is_note or (last.path, last.line) == (message.path, message.line)
            _extend(read, ("" if is_here else f"{message.path}:{message.line}: ") + message.text)

    def _add_lines(self, read: list[Message], text: str) -> None:
        for line in text.split("\n"):
            if not line.strip() or re.fullmatch(self._preset.noise, line):
                continue
            follows = read and read[-1].kind == "problem"
            if follows and re.fullmatch(self._preset.continuation, line):
                _extend(read, line.rstrip())
            else:
                read.append(Message(line.rstrip(), kind="line"))

    def _completed(self, message: Message) -> Message:
        """Takes the code out of the text, finds the measure, and counts columns from 1."""
        preset = self._preset
        if preset.code and not message.code and (found := re.search(preset.code, message.text)):
            text = message.text[: found.start()] + message.text[found.end() :]
            message = replace(message, text=text, code=found[1])
        measure = re.search(preset.measure, with_code(message)) if preset.measure else None
        column = 0 if message.column is None else message.column + 1 - preset.first_column
        return replace(
            message,
            column=column if column > 0 else None,
            measure=int(measure[1]) if measure else None,
        )


def plain_text(output: bytes, root: str) -> str:
    """Gives the output without colours, and with nothing that depends on where the checkout is."""
    text = re.sub(rf"{_ESCAPES}|\r\r?(?=\n)", "", output.decode(errors="surrogateescape"))
    in_json = (json.dumps(root + os.sep, ensure_ascii=escaped)[1:-1] for escaped in (True, False))
    slashed = root.replace(os.sep, "/")
    for prefix in (*in_json, root + os.sep, f"{root}/", slashed + os.sep, f"{slashed}/"):
        text = text.replace(prefix, "")
    text = text.replace(root, ".").replace(slashed, ".")
    return text.replace(os.path.dirname(root) + os.sep, "../")


def locator(root: str, is_in_tree: Callable[[str], object]) -> Locate:
    """Gives a `Locate` for a tool that ran in the folder `root`."""

    @functools.cache
    def locate(name: str) -> str | None:
        for path in (posixpath.normpath(name), posixpath.normpath(name.strip().replace("\\", "/"))):
            if is_in_tree(path):
                return path
        return "" if "\0" not in name and os.path.isfile(os.path.join(root, name)) else None

    return locate


def with_code(message: Message) -> str:
    """Gives a message as "CODE text"."""
    return f"{message.code} {message.text}" if message.code else message.text


def _extend(read: list[Message], line: str) -> None:
    last = read[-1]
    if len(last.text) < _LONGEST_MESSAGE:
        read[-1] = replace(last, text=f"{last.text}\n{line}")


def _number(digits: str | None) -> int:
    return int(digits) if digits and digits.isdecimal() and len(digits) < 10 else 0
