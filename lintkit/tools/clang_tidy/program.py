"""Finds clang-tidy, and makes the user's arguments safe to run on the real paths."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterator, Sequence

from lintkit import system
from lintkit.config.settings import ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.processes.packages import requirement
from lintkit.tools.command.program import find_program, site_folders
from lintkit.tools.contract import Release

NAME = "clang-tidy"
# lintkit applies fix-its itself, and these would write the working files.
_WRITING = ("fix", "fix-errors", "fix-notes")
_SET_BY_LINTKIT = ("p", "export-fixes", "vfsoverlay", "quiet")
_TAKES_A_VALUE = re.compile(
    r"p|export-fixes|vfsoverlay|config(-file)?|load|checks|.+-(arg|filter).*"
)
_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "INCLUDE", "SDKROOT", "USER")


class ClangTidyProgram:
    """Holds the binary and the arguments that every source gets. Making one may install it."""

    def __init__(self, context: Context, own: ToolSettings, snapshot: Snapshot) -> None:
        pinned = [requirement(NAME, own.version)] if own.version else []
        requires = *pinned, *own.requires
        found = find_program(context, f"tools.{NAME}.lint", [NAME], requires, snapshot)
        self.release = Release(found.version, found.origin)
        self._binary = _native_binary(found.command[0]) if found.version else found.command[0]
        options = [
            (name, value)
            for name, value in _options(own.args, snapshot)
            if name not in _WRITING + _SET_BY_LINTKIT
        ]
        self.filters_headers = any(name == "header-filter" for name, _ in options)
        #: The compiler flags among the arguments.
        self.flags = [value or "" for name, value in options if name.startswith("extra-arg")]
        files = {
            value: _content(value, snapshot)
            for name, value in options
            if value and name in ("config-file", "load")
        }
        digests = [hashlib.sha256(content).hexdigest() for content in files.values()]
        variables = list(map(context.environ.get, _VARIABLES))
        #: All that decides its messages, besides a source's command and the files that it reads.
        self.identity = repr((found.identity, options, digests, variables))
        self._arguments = []
        for name, value in options:
            if value and name == "config-file":  # which is read past the overlay
                value = _copy(context, files[value])
            self._arguments.append("=".join(_spelled(name, value)))

    def command(self, options: Sequence[str]) -> list[str]:
        """Gives the command line with the user's arguments, and then these."""
        return [self._binary, *self._arguments, *options]


def _options(words: Sequence[str], snapshot: Snapshot) -> Iterator[tuple[str, str | None]]:
    """Gives the name and value of each option. A word that is no option has an empty name."""
    rest = iter(_expanded(words, snapshot))
    for word in rest:
        if found := re.fullmatch(r"--?(\w[\w-]*)(?:=(.*))?", word, re.DOTALL):
            is_apart = found[2] is None and _TAKES_A_VALUE.fullmatch(found[1])
            yield found[1], next(rest, "") if is_apart else found[2]
        elif word == "--" or word.startswith("@"):
            raise SetupError(
                f"tools.{NAME}.args cannot hold {word}. Give a compiler flag as --extra-arg=FLAG."
            )
        else:
            yield "", word


def _expanded(words: Sequence[str], snapshot: Snapshot) -> Iterator[str]:
    for word in words:
        if word.startswith("@"):
            try:
                yield from system.split_command(os.fsdecode(_content(word[1:], snapshot)))
            except ValueError as error:
                raise SetupError(f"tools.{NAME}.args: cannot read {word[1:]}: {error}") from None
        else:
            yield word


def _spelled(name: str, value: str | None) -> list[str]:
    return [*([f"--{name}"] if name else []), *([] if value is None else [value])]


def _content(name: str, snapshot: Snapshot) -> bytes:
    """Reads a file that an argument names: as it is judged, or else from the disk."""
    if (content := snapshot.read(posixpath.normpath(name))) is not None:
        return content
    try:
        with open(os.path.join(snapshot.repo.root, name), "rb") as file:
            return file.read()
    except OSError as error:
        raise SetupError(f"tools.{NAME}.args: cannot read {name}: {error.strerror}") from None


def _copy(context: Context, content: bytes) -> str:
    name = os.path.join(context.scratch_folder(), "config-file")
    with open(name, "wb") as file:
        file.write(content)
    return name


def _native_binary(script: str) -> str:
    """Finds what a wheel's script starts, which saves starting Python for each source."""
    inside = os.path.join("clang_tidy", "data", "bin", NAME + system.PROGRAM_SUFFIX)
    names = (os.path.join(site, inside) for site in site_folders(os.path.dirname(script)))
    return next(filter(os.path.isfile, map(os.path.normpath, names)), script)
