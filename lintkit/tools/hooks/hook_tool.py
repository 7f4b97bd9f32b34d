"""A hook as a tool that runs in the private checkout."""

import sys
from collections.abc import Sequence

from lintkit.config.settings import Config
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.findings import Finding
from lintkit.model.hook_files import HOOK_FILE
from lintkit.model.patterns import Scope
from lintkit.processes.context import Context
from lintkit.tools.command.command import CommandTool
from lintkit.tools.command.invocation import PROJECT_TIMEOUT_FACTOR, Batching, Invocation
from lintkit.tools.command.program import Program, is_script
from lintkit.tools.contract import Depends, Output, Workspace
from lintkit.tools.hooks import pygrep
from lintkit.tools.hooks.hook import Hook
from lintkit.tools.hooks.program import hook_program, origin_of
from lintkit.tools.presets.lookup import preset_for
from lintkit.tools.presets.preset import Preset


class HookTool(CommandTool):
    takes_any_file = True

    def __init__(
        self,
        context: Context,
        name: str,
        hook: Hook,
        scope: Scope,
        config: Config,
        snapshot: Snapshot,
    ) -> None:
        self._hook = hook
        preset = self._find_preset(snapshot)
        if not hook.pass_filenames or (preset and preset.is_project_wide):
            batching = Batching.PROJECT
        elif hook.require_serial or (preset and preset.is_serial):
            batching = Batching.SERIAL
        else:
            batching = Batching.BATCHES
        self._names = ("{paths}",) if hook.pass_filenames else ()
        how = Invocation(
            label=f"the hook {name}",
            command=(*self._command(), *self._names),
            role="hook",
            batching=batching,
            # Hooks were written for a runner that has no limit.
            timeout=config.timeout * PROJECT_TIMEOUT_FACTOR,
            release=hook.release,
            preset=preset,
            names_paths=hook.language not in ("fail", "pygrep"),
            exit_codes=preset.exit_codes if preset else None,
            reads=config.pre_commit.reads if config.pre_commit else None,
        )
        super().__init__(context, name, scope, snapshot, how)
        self.always_runs = hook.always_run

    def _command(self) -> tuple[str, ...]:
        return self._hook.command

    def _find_preset(self, snapshot: Snapshot) -> Preset | None:
        hook = self._hook
        # A script can do anything, whatever it is called.
        if hook.language == "script" or is_script(hook.command[0], snapshot):
            return None
        return preset_for(hook.command)

    def find_program(self) -> Program:
        program = hook_program(self._context, self._hook, self._snapshot)
        return program._replace(command=(*program.command, *self._names))

    def setting_files(self) -> frozenset[str]:
        return super().setting_files() | {HOOK_FILE}


class PygrepHook(HookTool):
    @staticmethod
    def takes(hook: Hook) -> bool:
        return hook.language == "pygrep" and pygrep.OPTIONS.issuperset(hook.args)

    def _command(self) -> tuple[str, ...]:
        return "pygrep", self._hook.entry, *self._hook.args, "--"

    def _find_preset(self, snapshot: Snapshot) -> Preset:
        return Preset(fatal="(?!)", has_notes=False, files_per_start=50)

    def find_program(self) -> Program:
        title = " ".join(self._hook.name.split())
        command = sys.executable, "-I", "-S", pygrep.__file__, title, *self._how.command[1:]
        return Program(command, {}, origin_of(self._hook), self._hook.rev, title, True)


class FailHook(HookTool):
    """It fails for any file that it is given, old or new."""

    @staticmethod
    def takes(hook: Hook) -> bool:
        return hook.language == "fail"

    def _find_preset(self, snapshot: Snapshot) -> Preset:
        return Preset(depends=Depends.ANYTHING, files_per_start=1000)

    def find_program(self) -> Program:
        return Program((), {}, origin_of(self._hook), self._hook.rev, "", True)

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        words = self._hook.entry.strip() or self._hook.name
        return Output(complaints=[Finding(self.name, path, 0, 0, words) for path in paths or [""]])


class BrokenHook(HookTool):
    """pre-commit cannot load it. Nobody knows which files it takes, so it fails every run."""

    @staticmethod
    def takes(hook: Hook) -> bool:
        return hook.error is not None

    def _command(self) -> tuple[str, ...]:
        return (self._hook.id,)

    def _find_preset(self, snapshot: Snapshot) -> None:
        return None

    def find_program(self) -> Program:
        raise SetupError(self._hook.error or "", HOOK_FILE)
