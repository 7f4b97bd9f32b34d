"""Runs clang-tidy on one source with one compile command, unless the cache has the answer."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import PurePath

from lintkit import system
from lintkit.cache import Cache
from lintkit.model.errors import Refusal, SetupError
from lintkit.processes.context import Context
from lintkit.processes.process import Finished
from lintkit.tools.clang_tidy.cache import Answer, Dependencies, SourceCache
from lintkit.tools.clang_tidy.database import DATABASE, Command, path_in
from lintkit.tools.clang_tidy.diagnostics import Diagnostic, read_exported
from lintkit.tools.clang_tidy.includers import included_names
from lintkit.tools.clang_tidy.overlay import SETTINGS_FILE, Overlay, write_json
from lintkit.tools.clang_tidy.program import ClangTidyProgram

# The compiler's front end lists each file that it opens, and prints its search path. Unlike
# -MD, this works with every driver, and also when a header is missing.
_LIST_DEPENDENCIES = ("-v", "-sys-header-deps", "-header-include-file")
_SEARCH_PATH = re.compile(r"(?ms)^clang Invocation:.*?^End of search list\.\r?\n")
_FOLDER = re.compile(r'(?m)^(?: (?!")(.+?)|ignoring nonexistent directory "(.+)")\r?$')
_OUTPUT_OPTIONS = ("-o", "-MF", "-MT", "-MQ", "-MJ")


class Runner:
    """Gets the diagnostics of sources as one overlay shows them."""

    def __init__(
        self, context: Context, program: ClangTidyProgram, overlay: Overlay, timeout: float
    ) -> None:
        self._context = context
        self._program = program
        self.overlay = overlay
        self._timeout = timeout
        self._names_in = functools.cache(lambda file: included_names(overlay.read(file) or b""))
        self._embeds = functools.cache(lambda file: b"#embed" in (overlay.read(file) or b""))
        self._options_in = functools.cache(self._options_for_settings)
        self._add_root = functools.cache(overlay.add_root)

    def judge(self, path: str, command: Command, cache: Cache) -> Answer:
        """Gives all that clang-tidy says of the source `path`. The command may be a neighbour's."""
        overlay = self.overlay
        source = os.path.normpath(os.path.join(overlay.root, path))
        if overlay.real(command.file) == source:
            source = command.file
        for folder in map(str, PurePath(command.file).parents):
            if folder != overlay.root and overlay.real(folder) == overlay.root:
                self._add_root(folder)
        key = self._program.identity, source, command.directory, *command.words
        answers = SourceCache(cache, overlay, key)
        if known := answers.look_up():
            return known
        while True:
            description, aliases = overlay.description()
            scratch = self._context.scratch_folder()
            diagnostics, read = self._run(source, command, description, scratch)
            system.remove(scratch)  # an editor's server lives for days
            # Through a link that the overlay did not know, the compiler saw the working file.
            if not read or overlay.add_aliases([*read.files, *read.findable(overlay)]) <= aliases:
                break
        files = read.files if read else ()
        if moving := next(filter(overlay.was_written_to, files), None):
            shown = path_in(overlay.root, moving) or moving
            raise Refusal(f"{shown} changed while lintkit was reading it. Run lintkit again.")
        # The compiler does not list a file that it embeds.
        if read and not any(map(self._embeds, files)):
            answers.remember(read, diagnostics)
        return Answer(diagnostics, list(map(overlay.real, files)))

    def _run(
        self, source: str, command: Command, description: str, folder: str
    ) -> tuple[list[Diagnostic], Dependencies | None]:
        """Runs clang-tidy. There are no dependencies if the compiler rejected the command."""
        entry = {"directory": command.directory, "file": command.file, "arguments": command.words}
        write_json(os.path.join(folder, DATABASE), [entry])
        exported, listed = os.path.join(folder, "fixes.yaml"), os.path.join(folder, "headers")
        front_end = (word for one in (*_LIST_DEPENDENCIES, listed) for word in ("-Xclang", one))
        # With -Werror, old warnings would use up the limit and hide the new ones.
        flags = (*front_end, "-Xclang", "-ferror-limit", "-Xclang", "0")
        options = [f"-p={folder}", f"--export-fixes={exported}", "--quiet"]
        options += [*self._options_in(os.path.dirname(source)), source]
        done = self._call(description, [*(f"--extra-arg={flag}" for flag in flags), *options])
        printed = os.fsdecode(done.stderr)
        diagnostics = read_exported(_content(exported), command.directory, self.overlay)
        search_path = _SEARCH_PATH.search(printed)
        if "no checks enabled" in printed:
            return self._without_checks(source), None
        if not diagnostics and (done.status or not search_path):
            said = Finished(done.status, done.stdout, os.fsencode(_SEARCH_PATH.sub("", printed)))
            raise Refusal(f"clang-tidy did not judge it:\n{said.complaint()}")
        if not search_path or not all(one.remark.file for one in diagnostics if one.is_error):
            return diagnostics, None
        opened = re.sub(r"\\(.)", r"\1", os.fsdecode(_content(listed))).splitlines()
        folders = ["".join(groups) for groups in _FOLDER.findall(search_path[0])]
        return diagnostics, self._dependencies(command, [source, *opened], folders)

    def _dependencies(
        self, command: Command, opened: Sequence[str], searched: Sequence[str]
    ) -> Dependencies:
        files = {os.path.join(command.directory, name) for name in opened}
        folders = {os.path.join(command.directory, name) for name in (".", *searched)}
        names = {name for file in files for name in self._names_in(file)}
        # These take in the names that a macro or an option gave.
        names.update(filter(None, (path_in(folder, file) for folder in folders for file in files)))
        beside = set(map(os.path.dirname, files))
        above = {up for one in beside for up in (PurePath(one), *PurePath(one).parents)}
        files.update(str(folder / SETTINGS_FILE) for folder in above)
        files.update(self._named_by(command))
        return Dependencies(*(tuple(sorted(part)) for part in (files, folders | beside, names)))

    def _named_by(self, command: Command) -> list[str]:
        """Lists the other inputs that the command names, such as a module or a plug-in."""
        words = zip(command.words, command.words[1:], strict=False)
        values = (word.rpartition("=")[2] for last, word in words if last not in _OUTPUT_OPTIONS)
        names = (os.path.join(command.directory, value) for value in values)
        own = self.overlay.real(command.file)
        return [name for name in names if os.path.isfile(name) and self.overlay.real(name) != own]

    def _options_for_settings(self, folder: str) -> list[str]:
        """Checks the settings of a folder, and has every header count unless they choose some."""
        options = ["--dump-config", os.path.join(folder, "source.cc"), "--"]
        done = self._call(self.overlay.description()[0], options)
        # clang-tidy would go on with its defaults.
        if done.status or re.search(rb"Error parsing|Can't read", done.stderr):
            said = done.complaint().replace(self.overlay.root + os.sep, "")
            raise SetupError(f"clang-tidy cannot use its settings:\n{said}")
        is_unset = re.search(rb"(?m)^HeaderFilterRegex: *''\r?$", done.stdout)
        return ["--header-filter=.*"] if is_unset and not self._program.filters_headers else []

    def _without_checks(self, source: str) -> list[Diagnostic]:
        """Passes a source whose folder turns every check off. Otherwise that is a mistake."""
        overlay = self.overlay
        for folder in PurePath(overlay.real(source)).parents:
            if path_in(overlay.root, str(folder)) and overlay.digest(str(folder / SETTINGS_FILE)):
                return []
        raise SetupError(f"no check is enabled. List some under `Checks` in {SETTINGS_FILE}.")

    def _call(self, description: str, options: Sequence[str]) -> Finished:
        command = self._program.command([f"--vfsoverlay={description}", *options])
        return self._context.processes.run(command, b"", self._timeout, self.overlay.root)


def _content(name: str) -> bytes:
    try:
        with open(name, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""
