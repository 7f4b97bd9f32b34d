"""Runs clang-format as the native binary: the wheel's launcher takes ten times as long."""

import functools
import os
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from lintkit import system
from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.checkout.tree import Tree
from lintkit.config.settings import Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import File
from lintkit.model.errors import Refusal, SetupError
from lintkit.model.patterns import Scope
from lintkit.processes.context import Context
from lintkit.processes.packages import is_release_of, provide_package
from lintkit.tools.clang_format.ignore import IgnoreLists
from lintkit.tools.clang_format.style_files import END_OF_SEARCH, ClangFormatStyles
from lintkit.tools.clang_format.wheel import binary, launcher
from lintkit.tools.contract import Inputs, Release
from lintkit.tools.formatter import Formatter, formatter_traits

_WAY_OUT = "Put it between `// clang-format off` and `// clang-format on`, or exclude the file."


class Binary(NamedTuple):
    path: str
    version: str
    origin: str
    command: str | None  # what a person would run


class ClangFormat(Formatter):
    """Formats C and C++, with copies of the style files that hide any outside the repository."""

    name = "clang-format"
    seconds_per_byte = 1.5e-6
    settings: ClangFormatStyles

    def __init__(
        self, context: Context, own: ToolSettings, config: Config, snapshot: Snapshot
    ) -> None:
        super().__init__()
        self.traits = formatter_traits(own, language=CPP_SUFFIXES[0], way_out=_WAY_OUT)
        self.settings = ClangFormatStyles(snapshot, own.style)
        self.settings.release = own.version, own.executable
        self.scope = Scope(own.include, config.exclude, own.exclude, suffixes=CPP_SUFFIXES)
        self.scope.ignored_by = IgnoreLists(snapshot, self._major_version).ignored_by
        self._context = context
        self._own = own
        self._timeout = own.timeout or config.timeout
        self._root = snapshot.repo.root

    @functools.cached_property
    def _program(self) -> Binary:
        if self._own.executable:
            return self._named_program(self._own.executable)
        package, origin = provide_package(self._context, "clang-format", self._own.version)
        return Binary(binary(package), package.version, origin, launcher(package))

    def _named_program(self, name: str) -> Binary:
        path = system.find_program(os.path.join(self._root, name) if "/" in name else name)
        if path is None:
            raise SetupError(
                f"tools.clang-format.executable: {name} is not installed. Install it, or give "
                "`version` in its place."
            )
        printed = self._context.processes.run([path, "--version"], b"", self._timeout).stdout
        found = re.search(r"clang-format version (\d+\.\S+)", printed.decode(errors="replace"))
        if not found:
            raise SetupError(f"tools.clang-format.executable: {path} is not a clang-format")
        if self._own.version and not is_release_of(found[1].split("-")[0], self._own.version):
            raise SetupError(
                f"{path} is version {found[1]}, but the config asks for {self._own.version}"
            )
        return Binary(path, found[1], path, path)

    def release(self) -> Release:
        return Release(self._program.version, self._program.origin)

    def _major_version(self) -> int:
        return int((self._own.version or self._program.version).partition(".")[0])

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        styles = {path: self.settings.style(path).digest for path in paths}
        return Inputs(f"{self._program.version} {self._own.executable}", styles)

    def plain_command(self, path: str) -> tuple[str, ...] | None:
        command = self._own.executable or "clang-format", "-i"
        chosen = self._own.style or "file"
        if chosen.startswith("file:") or "/" in command[0]:
            return None  # those paths hold only at the root
        if chosen == "file":
            return command if self.settings.style(path).path else (*command, "--style=LLVM")
        return *command, f"--style={chosen}"

    def plain_program(self) -> str | None:
        return self._program.command

    def format(self, file: File) -> bytes:
        style = self.settings.style(file.path)
        copies = self.settings.lay_out(self._context, style)
        name = os.path.join(os.path.dirname(next(reversed(copies))), posixpath.basename(file.path))
        command = [self._program.path, "--style=file", f"--assume-filename={name}"]
        done = self._context.processes.run(command, file.text, self._timeout)
        if done.status == 0:
            return done.stdout
        complaint = done.complaint()
        if END_OF_SEARCH in complaint:
            raise Refusal(
                "the style has no section for the language that clang-format takes this file for. "
                "A header that uses a name such as CGRect or NSString is taken for Objective-C. "
                "Remove `Language` from the style, add an ObjC section, or exclude the file."
            )
        for copy, path in copies.items():
            if copy in complaint:
                cause = complaint.split("\n")[0].replace(copy, path).replace("YAML:", f"{path}:")
                raise SetupError(
                    f"clang-format {self._program.version} rejects the style: {cause}", path
                )
        raise Refusal(f"clang-format failed: {complaint}")
