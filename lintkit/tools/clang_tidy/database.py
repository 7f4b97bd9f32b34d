"""Reads the compile database, which says how the build compiles each source."""

import codecs
import functools
import itertools
import os
import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from lintkit import system
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.tools.clang_tidy.file_kinds import is_source

DATABASE = "compile_commands.json"
DEFAULT_BUILD = "build"
_DEEPEST_RESPONSE_FILE = 8
_COMMENT = re.compile(r"/\*.*?\*/|^\s*//[^\n]*", re.DOTALL | re.MULTILINE)


class Command(NamedTuple):
    """Holds one way in which the build compiles a file, with its response files expanded."""

    directory: str
    file: str  # in full, as the database spells it
    words: tuple[str, ...]


class _Entry(msgspec.Struct):
    directory: str
    file: str
    command: str = ""
    arguments: list[str] = []


class Database:
    """Knows the commands for the repository's sources, by their paths."""

    def __init__(self, snapshot: Snapshot, build: str) -> None:
        """Reads the database in the folder `build`. Raises `SetupError` if it is of no use."""
        self.name = posixpath.normpath(posixpath.join(build, DATABASE))
        self._root = snapshot.repo.root
        self._split = functools.cache(system.split_command)
        self._real_folder = functools.cache(os.path.realpath)
        self._entries: dict[str, list[_Entry]] = {}
        for entry in _read(os.path.join(self._root, self.name), self.name, build):
            name = os.path.join(entry.directory, entry.file)
            path = self._path(name)
            is_generated = path not in snapshot.files or path in snapshot.untracked
            members = _unity_members(name) if is_generated else []
            for source in filter(None, map(self._path, members) if members else [path]):
                self._entries.setdefault(source, []).append(entry)
        if not self._entries:
            raise SetupError(
                f"{self.name} names no file of this repository. Configure the build again."
            )

    def __contains__(self, path: str) -> bool:
        return path in self._entries

    def commands(self, path: str) -> list[Command]:
        """Gives the commands for `path`, or else one for its nearest neighbour.

        clang-tidy itself carries a command over to another file.
        """
        entries = self._entries.get(path) or self._entries[self._neighbour(path)][:1]
        return list(dict.fromkeys(map(self._command, entries)))

    def _neighbour(self, path: str) -> str:
        def nearness(other: str) -> tuple[bool, int, bool]:
            is_alike = not is_source(path) or path.endswith(".c") == other.endswith(".c")
            shared = len(posixpath.commonprefix([path, other]))
            return is_source(other) and is_alike, shared, not other.endswith(".c")

        return max(self._entries, key=nearness)

    def _command(self, entry: _Entry) -> Command:
        try:
            words = self._expanded(entry.arguments or self._words(entry.command), entry.directory)
        except ValueError:  # an open quote
            words = []
        if not words:
            raise SetupError(f"{self.name} has no valid command for {entry.file}. Make it again.")
        # clang-tidy drops -MD, but with this form it would write the build's dependency file.
        words = [word for word in words if not word.startswith("-Wp,-M")]
        name = os.path.join(entry.directory, entry.file)
        return Command(entry.directory, name, _with_plain_headers(words, entry.directory))

    def _words(self, command: str) -> list[str]:
        # Splitting is slow, and the sources of one target differ only after this option.
        shared, option, rest = command.rpartition(" -o ")
        try:
            is_plain = not re.search(r"""["'\\]""", rest)
            own = (option + rest).split() if is_plain else self._split(option + rest)
            return [*self._split(shared), *own]
        except ValueError:
            return self._split(command)

    def _expanded(self, words: Sequence[str], directory: str, depth: int = 0) -> list[str]:
        """Puts the words of each response file in its place. clang-tidy reports a missing one."""
        expanded = []
        for word in words:
            is_response_file = word.startswith("@") and depth < _DEEPEST_RESPONSE_FILE
            text = _text(os.path.join(directory, word[1:])) if is_response_file else None
            if text is None:
                expanded.append(word)
            else:
                expanded += self._expanded(self._split(text), directory, depth + 1)
        return expanded

    def _path(self, name: str) -> str:
        """Gives the path from the repository's root, or nothing for a file elsewhere."""
        folder, last = os.path.split(name)
        real = os.path.join(self._real_folder(folder), last)
        if os.path.islink(real):
            real = os.path.realpath(real)
        return path_in(self._root, real)


def path_in(root: str, name: str) -> str:
    """Gives the path of the file `name` from `root`, or nothing if it is not below that."""
    return name[len(root) + 1 :].replace(os.sep, "/") if name.startswith(root + os.sep) else ""


def how_to_configure(build: str) -> str:
    """Gives the command with which CMake makes the database."""
    return f"cmake -B {shlex.quote(build)} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"


def _read(name: str, shown: str, build: str) -> list[_Entry]:
    try:
        with open(name, "rb") as file:
            content = file.read().removeprefix(codecs.BOM_UTF8)
        entries = msgspec.json.decode(content, type=list[_Entry])
        if b"\\u0000" in content:
            raise ValueError("it has a NUL character")
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise SetupError(
            f"clang-tidy needs {shown} ({reason}). Set `build` to the folder that has it, or "
            f"make it: {how_to_configure(build)}"
        ) from None
    for entry in entries:
        entry.directory = os.path.join(os.path.dirname(name), entry.directory)
    return entries


def _text(name: str) -> str | None:
    try:
        with open(name, encoding="utf-8-sig", errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return None


def _unity_members(name: str) -> list[str]:
    """Lists the sources that a generated file includes, if it does nothing else.

    Each is then judged by itself, since many checks look only at the file that is compiled.
    """
    lines = filter(None, map(str.strip, _COMMENT.sub("", _text(name) or "").splitlines()))
    members = []
    for line in lines:
        found = re.fullmatch(r'#\s*include\s*["<](.+)[">]', line)
        if not found or not is_source(found[1]):
            return []
        members.append(os.path.join(os.path.dirname(name), found[1]))
    return members


def _with_plain_headers(words: list[str], directory: str) -> tuple[str, ...]:
    """Has a precompiled header read as text, since the built one holds the working files."""
    if "-include" not in words:
        return tuple(words)
    plain: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "-include" and plain[-1:] not in (["-Xclang"], ["-Xpreprocessor"]):
            # The driver would take NAME.gch or NAME.pch in its place.
            plain += ["-Xclang", word, "-Xclang", *itertools.islice(rest, 1)]
        else:
            plain.append(word)
        match plain[-8:]:
            # CMake names both forms to clang.
            case [_, "-include-pch", _, built, "-Xclang", "-include", "-Xclang", _] if (
                os.path.exists(os.path.join(directory, built))
            ):
                del plain[-8:-4]
    return tuple(plain)
