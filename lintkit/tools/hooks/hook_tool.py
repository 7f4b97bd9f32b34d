"""Runs a hook as a tool that runs in the private checkout."""

import posixpath
import sys
from collections.abc import Sequence

from msgspec.structs import replace

from lintkit.config.settings import Config
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.findings import Message
from lintkit.model.patterns import Scope
from lintkit.model.reach import Reach
from lintkit.processes.context import Context
from lintkit.tools.command.command import CommandTool
from lintkit.tools.command.invocation import PROJECT_TIMEOUT_FACTOR, Invocation, Role
from lintkit.tools.command.program import Program
from lintkit.tools.contract import Batching, Output, Workspace
from lintkit.tools.hooks import pygrep
from lintkit.tools.hooks.hook import Hook
from lintkit.tools.hooks.hook_settings import settings_of
from lintkit.tools.hooks.program import hook_program, origin_of, starts_script
from lintkit.tools.presets.lookup import preset_for, preset_named, with_form, without_fixes
from lintkit.tools.presets.preset import Preset


class HookTool(CommandTool):
    """Calls a hook as its runner would.

    A linter that is told to fix, as in `ruff check --fix`, is run without that flag for the
    verdict. The hook as it was declared is then its `fixer`.
    """

    def __init__(
        self,
        context: Context,
        name: str,
        hook: Hook,
        scope: Scope,
        config: Config,
        snapshot: Snapshot,
        role: Role = "any",
    ) -> None:
        self._hook = hook
        told = settings_of(name, hook, config)
        found = self._find_preset(snapshot)
        preset = preset_named(told.preset) if told.preset and not found else found
        declared = hook.command if told.pattern else with_form(hook.command, found)
        command = without_fixes(declared, found) if role == "any" else declared
        self._hook = replace(hook, command=command)
        self._names = ("{paths}",) if hook.pass_filenames else ()
        how = Invocation(
            label=f"the hook {name}",
            command=(*self._command(), *self._names),
            role=role,
            batching=_batching(hook, preset),
            # Hooks were written for a runner that has no limit.
            timeout=told.timeout or config.timeout * PROJECT_TIMEOUT_FACTOR,
            is_hook=True,
            always_runs=hook.always_run,
            judges_commits=hook.is_for_pushes and not found,
            level=told.level,
            old_problems=told.old_problems,
            release=hook.release,
            preset=preset,
            wraps_preset=preset is not found,
            cwd=self._working_folder(),
            folder=posixpath.normpath(told.folder) if told.folder else self._working_folder(),
            most_files=hook.most_files,
            takes_deleted=hook.include_deleted,
            pattern=told.pattern,
            names_paths=hook.language not in ("fail", "pygrep"),
            exit_codes=told.exit_codes or (found.exit_codes if found else None),
            pass_env=config.pass_env,
            reads=told.reads,
            shared_reads=config.pre_commit.reads if config.pre_commit else (),
        )
        super().__init__(context, name, scope, snapshot, how)
        self.settings.declared_in = frozenset({posixpath.basename(hook.config_path)})
        self.settings.program = hook.folder, hook.repo, hook.entry
        if command != declared:
            self.fixer = type(self)(context, name, hook, scope, config, snapshot, "fix")

    def _command(self) -> tuple[str, ...]:
        return self._hook.command

    def _working_folder(self) -> str:
        return self._hook.folder

    def _find_preset(self, snapshot: Snapshot) -> Preset | None:
        hook = self._hook
        # A script can do anything, whatever it is called.
        if hook.language == "script" or starts_script(hook, snapshot):
            return None
        return preset_for(hook.command, snapshot, hook.runtime.dependencies if hook.runtime else ())

    def find_program(self) -> Program:
        program = hook_program(self._context, self._hook, self._snapshot)
        return program._replace(command=(*program.command, *self._names))


def _batching(hook: Hook, preset: Preset | None) -> Batching:
    if not hook.pass_filenames:
        return Batching.UNNAMED
    if preset and preset.is_project_wide:
        return Batching.PROJECT
    is_serial = hook.require_serial or (preset and preset.is_serial)
    return Batching.SERIAL if is_serial else Batching.BATCHES


class PygrepHook(HookTool):
    @staticmethod
    def takes(hook: Hook) -> bool:
        return hook.language == "pygrep" and pygrep.OPTIONS.issuperset(hook.args)

    def _command(self) -> tuple[str, ...]:
        return "pygrep", self._hook.entry, *self._hook.args, "--"

    def _find_preset(self, snapshot: Snapshot) -> Preset:
        return Preset(fatal="(?!)", files_per_start=50)

    def find_program(self) -> Program:
        title = " ".join(self._hook.name.split())
        command = sys.executable, "-I", "-S", pygrep.__file__, title, *self._how.command[1:]
        return Program(command, {}, origin_of(self._hook), self._hook.rev, title, True)


class FailHook(HookTool):
    """Fails for any file that it is given, old or new."""

    @staticmethod
    def takes(hook: Hook) -> bool:
        return hook.language == "fail"

    def _find_preset(self, snapshot: Snapshot) -> Preset:
        return Preset(reach=Reach.ANYTHING, files_per_start=1000)

    def find_program(self) -> Program:
        return Program((), {}, origin_of(self._hook), self._hook.rev, "", True)

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        words = self._hook.entry.strip() or self._hook.name
        return Output(messages=[Message(words, path, kind="failure") for path in paths or [""]])


class BrokenHook(HookTool):
    """Stands for a hook that cannot be loaded. Nobody knows its files, so it fails every run."""

    @staticmethod
    def takes(hook: Hook) -> bool:
        return hook.error is not None

    def _command(self) -> tuple[str, ...]:
        return (self._hook.id,)

    def _find_preset(self, snapshot: Snapshot) -> None:
        return None

    def find_program(self) -> Program:
        raise SetupError(self._hook.error or "", self._hook.config_path)
