"""Keeps users' text from acting on a terminal or in a shell."""

import os
import re
import shlex
from collections.abc import Iterable

from lintkit import system

# Control characters but tab, invisible ones that reorder or break lines, and undecodable bytes.
_UNSAFE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def visible(text: str | bytes) -> str:
    """Gives one line of text, with each unsafe character written as its escape."""
    if isinstance(text, bytes):
        text = text.decode(errors="surrogateescape")
    return text if text.isprintable() else re.sub(_UNSAFE, _escape, text)


def visible_lines(text: str, indent: str = "") -> str:
    return f"\n{indent}".join(visible(line) for line in text.replace("\r\n", "\n").split("\n"))


def _escape(character: re.Match[str]) -> str:
    code = ord(character[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00  # a byte that was not UTF-8
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def shell_command(words: Iterable[str]) -> str:
    """Quotes a command, to be pasted into a shell of this system."""
    return " ".join(map(windows_word if system.IS_WINDOWS else _posix_word, words))


def windows_word(word: str) -> str:
    """Quotes a word for cmd, PowerShell and Git Bash at once, as any of them may get it."""
    if re.fullmatch(r"[\w./:=+-]+", word) and not re.match(r"-[^-].*[.:]", word):
        return word
    expands = re.compile('[$`!"\u201c-\u201e]')  # between double quotes, in one of the three
    shown = re.sub(f"{_UNSAFE}|\t", "?", word)
    if expands.search(shown) and not re.search("[&|<>^%'\"\u2018-\u201b]", shown):
        return f"'{shown}'"  # cmd keeps the quotes, and finds no such file
    # What no quoting makes safe in all three gives way to a character that no name has.
    return '"' + re.sub(r"\\$", "/", expands.sub("?", shown)) + '"'


def _posix_word(word: str) -> str:
    """Quotes a word. One that cannot be shown as it is gets the `$'…'` quoting of bash."""
    if visible(word) == word and "\t" not in word:
        return shlex.quote(word)
    plain = set(range(32, 127)) - set(b"\\'")
    return "$'" + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in os.fsencode(word)) + "'"
