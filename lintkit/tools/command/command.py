"""A tool that runs as a command in the private checkout: a table of the config, or a hook."""

import abc
import functools
import hashlib
import itertools
import math
import os
import posixpath
import re
from collections.abc import Sequence

from lintkit import system
from lintkit.execution import warm
from lintkit.execution.checkout import Checkout
from lintkit.execution.context import Context
from lintkit.execution.process import Finished
from lintkit.execution.tree import Tree
from lintkit.execution.variables import deciding_variables, tool_variables
from lintkit.git.snapshot import Snapshot
from lintkit.model.patterns import Patterns, Scope
from lintkit.tools.command import extras
from lintkit.tools.command.config_files import ConfigFiles, named_paths
from lintkit.tools.command.invocation import Calls, Invocation
from lintkit.tools.command.meaning import meaning
from lintkit.tools.command.program import Program
from lintkit.tools.contract import Depends, Output, Tool, Workspace
from lintkit.tools.presets.preset import Preset

_MODULES = (".py", ".pyi", ".pyx", ".pxd", ".so", ".pyd")
# A plug-in's settings are not known, but they are in a file like these at the root.
_PLUG_IN_SETTINGS = r"\.[^/]*|[^/]*\.(toml|cfg|ini)"
_MOST_FILES = 500  # in one call, so that `timeout` is enough for it


class CommandTool(Tool):
    needs_checkout = True

    def __init__(
        self, context: Context, name: str, scope: Scope, snapshot: Snapshot, how: Invocation
    ) -> None:
        super().__init__(name, scope)
        self._context = context
        self._snapshot = snapshot
        self._how = how
        self._preset = how.preset or Preset()
        self.level = how.level
        may_rewrite = how.preset is None or self._preset.rewrites
        self.rewrites = may_rewrite if how.role == "hook" else how.role != "lint"
        self.keeps_to_its_files = bool(how.preset) and self._preset.depends is Depends.FILE
        # These options keep Python from the code that steers an editable install's imports.
        self.tells_old_from_new = not re.match(r"\S*python[\d.]* -\w*[IE]", " ".join(how.command))
        self.is_project_wide = how.calls is Calls.PROJECT
        self.can_be_halved = not self.is_project_wide
        names = {name, *self._preset.program[:1]}
        self._config_files = ConfigFiles(
            snapshot, how.config_files, how.command, names, self._preset
        )

    @abc.abstractmethod
    def find_program(self) -> Program:
        """Installs it if need be. Raises `SetupError`."""

    @functools.cached_property
    def program(self) -> Program:
        return self.find_program()

    def version(self) -> str:
        return self.program.version

    def origin(self) -> str:
        return self.program.origin

    def setting_files(self) -> frozenset[str]:
        return self._config_files.names()

    def setting_paths(self) -> list[str]:
        return self._config_files.everywhere

    def settings(self, path: str) -> object:
        meanings = [self._config_files.meaning(file) for file in self._config_files.of(path)]
        return self._how.release, self._how.command, self._how.pattern, meanings

    def settings_origin(self, path: str) -> str:
        return ", ".join(self._config_files.of(path)) or "no config file"

    def extras(self) -> list[str]:
        return [*self._named_extras, *self._read_extras]

    @functools.cached_property
    def _named_extras(self) -> list[str]:
        return extras.find(self._snapshot, (), named_paths(self._how.command))

    @functools.cached_property
    def _read_extras(self) -> list[str]:
        return extras.find(self._snapshot, self._how.reads or (), ())

    def depends(self) -> Depends:
        how, preset = self._how, self._preset
        says_what_it_reads = how.reads is not None and how.role != "hook"
        # A hook's `reads` is shared by all hooks, whether they read it or not.
        sees_extras = self._named_extras or (says_what_it_reads and self._read_extras)
        if self.always_runs or preset.depends is Depends.ANYTHING or sees_extras:
            return Depends.ANYTHING
        if not self.program.is_isolated and not says_what_it_reads:
            return Depends.ANYTHING
        if how.preset is None and not says_what_it_reads:
            return Depends.REPOSITORY
        texts = map(self._config_files.text, self.setting_paths())
        loads_code = preset.local_code and any(re.search(preset.local_code, one) for one in texts)
        return Depends.TREE if self.is_project_wide or loads_code else preset.depends

    def cache_key(self, path: str) -> str:
        return f"{self._identity} {path}"

    @functools.cached_property
    def _identity(self) -> str:
        prefixes = self._preset.variables if self._how.preset else None
        variables = deciding_variables(self._context, prefixes)
        folder = os.path.basename(self._snapshot.repo.root)
        return _digest(self._how, self.program.identity, variables, folder)

    def inputs(self, tree: Tree) -> str:
        paths, preset = tree.paths(), self._preset
        read = {*self.setting_paths(), *self._config_files.among(paths)}
        read.update(
            path for path in paths if "/" not in path and re.fullmatch(_PLUG_IN_SETTINGS, path)
        )
        read.update(Patterns(self._how.reads or ()).select(paths))
        if preset.reads:
            read.update(path for path in paths if path.endswith(preset.reads))
        read.update(
            [self._snapshot.resolve(path) or path for path in read if path in tree.listing.links]
        )
        names: set[str] = set()
        if preset.finds_modules:
            names = {path if path.endswith(_MODULES) else posixpath.dirname(path) for path in paths}
            names.update(tree.listing.submodules, tree.listing.links)
        return _digest([(path, tree.entry(path)) for path in sorted(read)], sorted(names))

    def duration(self, files: int) -> float:
        """In starts of a program."""
        return 1 + files / min(self._preset.files_per_start, 20)

    def batches(self, tree: Tree, paths: Sequence[str], cores: int) -> list[Sequence[str]]:
        calls = self._how.calls
        if calls is Calls.FILE and paths:
            return [[path] for path in paths]
        if "{paths}" not in self._how.command:
            return [paths]
        if suffix := self._preset.shadowed_by:
            stubs = {path.removesuffix(suffix) for path in paths if path.endswith(suffix)}
            paths = [
                path for path in paths
                if path.endswith(suffix) or posixpath.splitext(path)[0] not in stubs
            ]
        length = sum(len(os.fsencode(path)) + 11 for path in paths)
        count = math.ceil(length / system.longest_command("".join(self.program.command[:1])))
        if calls is Calls.BATCHES:
            worthwhile = min(cores, len(paths) // self._preset.files_per_start)
            count = max(count, worthwhile, math.ceil(len(paths) / _MOST_FILES))
        # Dealt in turns, because neighbours tend to be alike in size.
        return [paths[first::count] for first in range(count)] or [paths]

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        assert workspace.checkout
        stdin = workspace.tree.content(paths[0]) if self._how.calls is Calls.FILE and paths else b""
        done = self.call(workspace.checkout, self.program.command, paths, stdin)
        return meaning(self.name, self._how, done, workspace, paths)

    def call(
        self, checkout: Checkout, command: Sequence[str], paths: Sequence[str], stdin: bytes
    ) -> Finished:
        """Runs `command` with the names of `paths` in it."""
        self._hide_settings_above(checkout.root)
        # So that no name is read as an option, or as a file of options.
        names = [f"./{path}" if path[0] in "-@" else path for path in paths]
        first = "".join(names[:1]) if self._how.calls is Calls.FILE else "{path}"
        arguments = (
            names if word == "{paths}" else [word.replace("{path}", first)] for word in command[1:]
        )
        words = [os.path.join(checkout.root, command[0]), *itertools.chain(*arguments)]
        own = {**self._preset.environment, **self.program.variables}
        variables = tool_variables(self._context, checkout, own, self.program.is_isolated)
        context, root = self._context, checkout.root
        if self.program.is_isolated:
            process = warm.start(
                context, words, root, variables, import_ahead=bool(self._how.preset)
            )
        else:
            process = context.processes.start(words, root, variables)
        return context.processes.finish(process, words[0], stdin, self._how.timeout)

    def _hide_settings_above(self, root: str) -> None:
        """The cache is in the user's home, so a search upwards would find personal settings."""
        parent, name = os.path.split(root)
        boundaries = {".editorconfig": "root = true\n"}
        if self._preset.boundary:
            folders = itertools.accumulate(
                parent.split(os.sep)[:-1], lambda a, b: f"{a}{os.sep}{b}"
            )
            names = [f"{up}{os.sep}{one}" for up in folders for one in self._preset.config_files]
            if any(map(os.path.exists, names)):
                boundaries[self._preset.boundary[0]] = self._preset.boundary[1]
        for file_name, text in boundaries.items():
            target = os.path.join(parent, file_name)
            self._context.once(
                ("boundary", target, os.stat(parent).st_ino),
                functools.partial(_write, target, text.replace("{root}", name))
            )


def _write(name: str, text: str) -> None:
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
