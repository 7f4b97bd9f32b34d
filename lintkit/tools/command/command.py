"""Runs a table of the config, or a hook, as a command in the private checkout."""

import abc
import functools
import itertools
import os
import subprocess
from collections.abc import Sequence

from msgspec.structs import replace

from lintkit.checkout.checkout import Checkout
from lintkit.checkout.tree import Tree
from lintkit.checkout.variables import (
    deciding_variables,
    in_checkout,
    passed_variables,
    tool_variables,
    withheld_advice,
)
from lintkit.checkout.workspace import Workspace
from lintkit.checkout.world import World, world_of
from lintkit.git.snapshot import Snapshot
from lintkit.model.patterns import Scope
from lintkit.model.reach import Reach
from lintkit.processes import warm
from lintkit.processes.context import Context
from lintkit.processes.process import Finished
from lintkit.tools.command import extras, user_files
from lintkit.tools.command.batches import batches
from lintkit.tools.command.boundaries import hide_settings_above
from lintkit.tools.command.invocation import Invocation
from lintkit.tools.command.meaning import meaning
from lintkit.tools.command.program import Program
from lintkit.tools.command.settings import CommandSettings, digest
from lintkit.tools.command.traits import traits_of
from lintkit.tools.contract import Batch, Batching, Inputs, Output, Release, Tool
from lintkit.tools.excerpts.excerpts import Excerpts
from lintkit.tools.presets.launchers import program_words
from lintkit.tools.presets.preset import Preset
lazy from lintkit.tools.excerpts.black import BlackExcerpts, is_ordinary


class CommandTool(Tool):
    """Starts a program with the names of files, and reads what it prints."""

    settings: CommandSettings

    def __init__(
        self, context: Context, name: str, scope: Scope, snapshot: Snapshot, how: Invocation
    ) -> None:
        self.name = name
        self.scope = scope
        self.traits = traits_of(how)
        self.settings = CommandSettings(name, scope, snapshot, how)
        self._context = context
        self._snapshot = snapshot
        self._how = how
        self._preset = how.preset or Preset()

    @abc.abstractmethod
    def find_program(self) -> Program:
        """Finds the program, after installing it if need be. Raises `SetupError`."""

    @functools.cached_property
    def program(self) -> Program:
        return self.find_program()

    def release(self) -> Release:
        return Release(self.program.version, self.program.origin)

    def is_isolated(self) -> bool:
        """Tells whether its program has an environment of its own."""
        return self.program.is_isolated

    def world(self) -> World:
        return self._world

    @functools.cached_property
    def _world(self) -> World:
        return world_of(
            self._snapshot,
            self.traits.reach,
            self._extras(),
            is_isolated=self.is_isolated(),
            lists_reads=self._how.reads is not None,
            finds_modules=self._preset.finds_modules,
            asks_only_git=self._preset.asks_only_git,
            has_commits=self._how.judges_commits,
        )

    def _extras(self) -> list[str]:
        """Lists the ignored paths and submodules that the config or the command asks for."""
        how, snapshot = self._how, self._snapshot
        shared = extras.find(snapshot, how.shared_reads, ())
        if shared and self.traits.reach is Reach.FILE:  # it goes only where its settings lead
            shared = [path for path in shared if any(path in one for one in self.settings.texts())]
        named = extras.named_by(how.command, snapshot, how.cwd) if how.names_paths else ()
        # A type checker that misses such a folder may pass in silence. Others might write to it.
        if how.preset and self.traits.edits == "none" and self.traits.reach >= Reach.TREE:
            files = self.settings.files
            own = [repr(files.meaning(path)) for path in files.of("") if "/" not in path]
            shared += extras.siblings([*how.command, *own], snapshot)
        return sorted({*shared, *extras.find(snapshot, how.reads or (), named)})

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        how, program = self._how, self.program
        prefixes = how.preset.variables if how.preset and not how.wraps_preset else None
        variables = deciding_variables(self._context, prefixes)
        folder = os.path.basename(self._snapshot.repo.root)
        files = self.settings.digest_in(tree) if self.traits.reach < Reach.TREE else ""
        passed = passed_variables(self._context, how.pass_env)
        return Inputs(digest(how, program.identity, variables, passed, folder, files))

    def batches(self, tree: Tree, paths: Sequence[str], cores: int) -> list[Batch]:
        groups: list[Sequence[str]] = [paths]
        if self._how.batching is Batching.FILE and paths:
            groups = [[path] for path in paths]
        elif "{paths}" in self._how.command:
            program = "".join(self.program.command[:1])
            settings = self.settings.files.among(self.settings.paths())
            groups = batches(paths, self._how.batching, self._preset, program, settings, cores)
        if most := self._how.most_files:
            groups = [one[at : at + most] for one in groups for at in range(0, len(one) or 1, most)]
        # The unit of work is one start of the program.
        return [Batch(one, 1 + len(one) / min(self._preset.files_per_start, 20)) for one in groups]

    def excerpts(self, paths: Sequence[str]) -> Excerpts | None:
        if (
            self._preset.program != ("black",)
            or self.traits.reach is not Reach.FILE
            or self._how.cwd
        ):
            return None

        def call(workspace: Workspace, arguments: Sequence[str], stdin: bytes) -> Finished:
            assert workspace.checkout
            return self.call(workspace.checkout, [*command[:-1], *arguments], (), stdin)

        command, version = self.program.command, self.program.version
        if is_ordinary(program_words(command), version, self._snapshot, paths):
            return BlackExcerpts(call, paths)
        return None

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        output = last = self._run_once(workspace, paths)
        # A command may stop at its first bad file, where an old problem would hide new ones. So
        # that file goes to the end. Leaving it out would break a command that reads across files.
        first, behind = list(paths), list[str]()
        while self._may_stop_early and (path := _only_file_named(last)) in first[:-1]:
            first.remove(path)
            behind.append(path)
            last = self._run_once(workspace, [*first, *behind])
            known = set(output.messages)
            output.add(replace(last, messages=[one for one in last.messages if one not in known]))
        return output

    @property
    def _may_stop_early(self) -> bool:
        """Tells whether its old messages pass although no preset says that it lists them all."""
        is_forgiven = self.traits.forgives == "all" and self._how.role in ("lint", "any")
        return is_forgiven and not self._how.preset and not self.traits.is_project_wide

    def _run_once(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        assert workspace.checkout
        is_fed = self._how.batching is Batching.FILE and paths
        stdin = workspace.tree.content(paths[0]) if is_fed else b""
        done = self.call(workspace.checkout, self.program.command, paths, stdin)
        output = self.read(done, workspace, paths)
        if output.fails and self.traits.forgives == "all" and self._may_import_user_files():
            output.messages = [replace(one, kind="failure") for one in output.messages]
        return output

    def read(self, done: Finished, workspace: Workspace, paths: Sequence[str]) -> Output:
        """Works out what a finished call means. Raises `Refusal` if it judged nothing."""
        assert workspace.checkout
        advise = functools.partial(self._advice, workspace.checkout)
        return meaning(self.name, self._how, done, workspace, paths, advise)

    def _advice(self, checkout: Checkout, printed: str) -> str:
        """Names what the developer has, and a tool that failed seems to have lacked."""
        variable = withheld_advice(self._context, printed, self._how.pass_env)
        return variable + extras.advice(printed, checkout)

    def _may_import_user_files(self) -> bool:
        scripts = " ".join(self._how.command), *self.settings.texts()
        folders = os.get_exec_path({**self._context.environ, **self.program.variables})
        root = self._snapshot.repo.root
        return self.world().is_redirected and user_files.may_be_imported(scripts, folders, root)

    def call(
        self, checkout: Checkout, command: Sequence[str], paths: Sequence[str], stdin: bytes
    ) -> Finished:
        """Runs `command` with the names of `paths` in it."""
        world = self.world()
        checkout.furnish(self._context, world)
        hide_settings_above(self._context, checkout.root, self._preset)
        # So that no name is read as an option, or as a file of options.
        names = [path.removeprefix(f"{self._how.cwd}/") for path in paths]
        names = [f"./{name}" if name[0] in "-@" else name for name in names]
        first = "".join(names[:1]) if self._how.batching is Batching.FILE else "{path}"
        arguments = (
            names if word == "{paths}" else [word.replace("{path}", first)] for word in command[1:]
        )
        words = [os.path.join(checkout.root, command[0]), *itertools.chain(*arguments)]
        if world.is_redirected:  # a script that PATH finds among the user's files
            words = [in_checkout(word, checkout) for word in words]
        form = {} if self._how.pattern else self._preset.form_variables
        own = {**self._preset.environment, **form, **self.program.variables}
        own |= passed_variables(self._context, self._how.pass_env)
        variables = tool_variables(self._context, checkout, world, own)
        context, root = self._context, os.path.normpath(os.path.join(checkout.root, self._how.cwd))
        variables["PWD"] = root
        # rg and others search a pipe, however empty, in place of their folder.
        source = subprocess.PIPE if stdin else subprocess.DEVNULL
        if self.program.is_isolated and context.takes_shortcuts:
            process = warm.start(context, words, root, variables, bool(self._how.preset), source)
        else:
            process = context.processes.start(words, root, variables, source)
        return context.processes.finish(process, words[0], stdin, self._how.timeout)


def _only_file_named(output: Output) -> str:
    """Gives the file that all of the output's errors are in, or "" if there is no such file."""
    named = {one.path for one in output.messages if (one.kind, one.level) == ("problem", "error")}
    return named.pop() if len(named) == 1 else ""
