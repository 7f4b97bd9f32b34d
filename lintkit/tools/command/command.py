"""A tool that runs as a command in the private checkout: a table of the config, or a hook."""

import abc
import functools
import hashlib
import itertools
import os
import posixpath
import re
from collections.abc import Sequence

from lintkit.checkout.checkout import Checkout
from lintkit.checkout.tree import Tree
from lintkit.checkout.variables import deciding_variables, in_checkout, tool_variables
from lintkit.git.snapshot import Snapshot
from lintkit.model.patterns import Patterns, Scope
from lintkit.processes import warm
from lintkit.processes.context import Context
from lintkit.processes.process import Finished
from lintkit.tools.command import extras, user_files
from lintkit.tools.command.batches import batches
from lintkit.tools.command.boundaries import hide_settings_above
from lintkit.tools.command.config_files import ConfigFiles
from lintkit.tools.command.invocation import Batching, Invocation
from lintkit.tools.command.meaning import meaning
from lintkit.tools.command.program import Program
from lintkit.tools.contract import Depends, Output, Tool, Workspace
from lintkit.tools.presets.preset import Preset

_MODULES = (".py", ".pyi", ".pyx", ".pxd", ".so", ".pyd")
# A plug-in's settings are not known, but they are in a file like these at the root.
_PLUG_IN_SETTINGS = r"\.[^/]*|[^/]*\.(toml|cfg|ini)"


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
        self.judges_files_apart = how.batching is Batching.FILE or (
            self.keeps_to_its_files and how.batching is not Batching.PROJECT
        )
        self.has_unknown_output = not how.preset and not how.pattern
        self.is_project_wide = how.batching is Batching.PROJECT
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
        return self._config_files.names().union(map(posixpath.basename, self._read_files))

    def setting_paths(self) -> list[str]:
        return self._config_files.everywhere

    def settings(self, path: str) -> object:
        meanings = [self._config_files.meaning(file) for file in self._config_files.of(path)]
        return self._how.release, self._how.command, self._how.pattern, meanings, self._read_digest

    def settings_origin(self, path: str) -> str:
        return ", ".join(self._config_files.of(path)) or "no config file"

    def tells_old_from_new(self) -> bool:
        scripts = " ".join(self._how.command), *map(self._config_files.text, self.setting_paths())
        folders = os.get_exec_path({**self._context.environ, **self.program.variables})
        folders += map(os.path.dirname, self.program.command[:1])
        return not user_files.may_be_imported(scripts, folders, self._snapshot.repo.root)

    def extras(self) -> list[str]:
        return self._extras

    @functools.cached_property
    def _extras(self) -> list[str]:
        how = self._how
        read = extras.find(self._snapshot, how.reads or (), ())
        # `reads` is shared by all hooks. One that keeps to its files goes where its settings lead.
        if how.role == "hook" and self.keeps_to_its_files and read:
            texts = list(map(self._config_files.text, self.setting_paths()))
            read = [path for path in read if any(path in text for text in texts)]
        named = extras.named_by(how.command, self._snapshot) if how.names_paths else ()
        return sorted({*read, *extras.find(self._snapshot, (), named)})

    @functools.cached_property
    def _read_files(self) -> list[str]:
        """Those of `reads` that it does not judge, such as a list of words, act as settings."""
        if not self._how.reads or self._how.role == "hook":
            return []
        read = Patterns(self._how.reads).select(self._snapshot.files)
        return sorted(path for path in read if not self.covers(path))

    @functools.cached_property
    def _read_digest(self) -> str:
        return _digest([(path, self._snapshot.blob_id(path)) for path in self._read_files])

    def depends(self) -> Depends:
        how, preset = self._how, self._preset
        says_what_it_reads = how.reads is not None and how.role != "hook"
        if self.always_runs or preset.depends is Depends.ANYTHING or self.extras():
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
        how = self._how
        if how.batching is Batching.FILE and paths:
            return [[path] for path in paths]
        if "{paths}" not in how.command:
            return [paths]
        program = "".join(self.program.command[:1])
        settings = self._config_files.among(self.setting_paths())
        return batches(paths, how.batching, self._preset, program, settings, cores)

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        output = part = self._run_once(workspace, paths)
        # One that stops at its first bad file would hide new problems behind an old one.
        while self._how.preset is None and "{paths}" in self._how.command and self.can_be_halved:
            named = {message.path for message in part.messages if message.level == "error"}
            rest = [path for path in paths if path not in named]
            if len(named) != 1 or len(rest) in (0, len(paths)):
                break
            paths, part = rest, self._run_once(workspace, rest)
            output.add(part)
        return output

    def _run_once(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        assert workspace.checkout
        is_fed = self._how.batching is Batching.FILE and paths
        stdin = workspace.tree.content(paths[0]) if is_fed else b""
        done = self.call(workspace.checkout, self.program.command, paths, stdin)
        return meaning(self.name, self._how, done, workspace, paths)

    def call(
        self, checkout: Checkout, command: Sequence[str], paths: Sequence[str], stdin: bytes
    ) -> Finished:
        """Runs `command` with the names of `paths` in it."""
        hide_settings_above(self._context, checkout.root, self._preset)
        # So that no name is read as an option, or as a file of options.
        names = [f"./{path}" if path[0] in "-@" else path for path in paths]
        first = "".join(names[:1]) if self._how.batching is Batching.FILE else "{path}"
        arguments = (
            names if word == "{paths}" else [word.replace("{path}", first)] for word in command[1:]
        )
        words = [os.path.join(checkout.root, command[0]), *itertools.chain(*arguments)]
        if not self.program.is_isolated:  # a script that PATH finds among the user's files
            words = [in_checkout(word, checkout) for word in words]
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


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
