"""Has prek itself run a hook of `repo: builtin`, or one in a language that only it has."""

import os
import re
import textwrap
from collections.abc import Sequence

from lintkit.checkout.checkout import Checkout
from lintkit.checkout.workspace import Workspace
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.reach import Reach
from lintkit.processes.process import Finished
from lintkit.tools.command.program import Program
from lintkit.tools.contract import Output
from lintkit.tools.hooks.hook import Hook
from lintkit.tools.hooks.hook_tool import HookTool
from lintkit.tools.hooks.prek_manifest import FIXERS, JUDGES_OF_COMMITS, LOOKING_AROUND
from lintkit.tools.hooks.program import origin_of
from lintkit.tools.presets.preset import Preset
lazy from lintkit.tools.hooks.prek import find_prek, private_home

# What prek prints above a hook's own output.
_HEADING = rb"\A.*\.{3}Failed\r?\n(- .*\n)*\s*?(\n|\Z)"


class PrekHook(HookTool):
    """Starts prek with a config that has only this hook, and with the files that lintkit chose."""

    @staticmethod
    def takes(hook: Hook) -> bool:
        return bool(hook.prek_config)

    def _find_preset(self, snapshot: Snapshot) -> Preset | None:
        name = self._hook.id
        if self._hook.repo != "builtin":
            return None
        return Preset(
            lists_all=False,
            reach=Reach.ANYTHING if name in LOOKING_AROUND else Reach.FILE,
            asks_only_git=name != "check-symlinks",
            rewrites=name in FIXERS,
            may_empty_files=True,
            files_per_start=1000,
        )

    def _working_folder(self) -> str:
        # With `--config`, prek works from the root. A meta hook is about its own config.
        return self._hook.folder if self._hook.repo == "meta" else ""

    def find_program(self) -> Program:
        hook, prek, folder = self._hook, find_prek(self._context), self._context.scratch_folder()
        config = os.path.join(folder, "hook.yaml")
        with open(config, "w", encoding="utf-8") as file:
            file.write(hook.prek_config)
        chosen = (f".:{hook.id}",) if hook.repo == "meta" else (f"--config={config}",)
        stage = next(one for one in ("pre-commit", "pre-push", *hook.stages) if one in hook.stages)
        # With no list of files at all, prek would stash and take the staged ones.
        files = f"--files0-from={os.devnull}", "--files", *self._names
        options = "--refresh", "--quiet", "--color=never", "--no-progress", f"--stage={stage}"
        is_builtin = hook.repo == "builtin"
        home = folder if is_builtin else private_home(self._context)
        variables = {"PREK_HOME": home, "PREK_SKIP": "", "SKIP": ""}
        command = prek.program, "run", *options, *chosen, *files
        version = hook.rev or prek.version
        return Program(command, variables, origin_of(hook), version, prek.version, is_builtin)

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        if self._hook.repo != "builtin" or self._hook.id not in JUDGES_OF_COMMITS:
            return super().run(workspace, paths)
        # Only the user's own repository has the commits' settings for signatures. It is only read.
        snapshot, start = self._snapshot, workspace.tree.head
        end = snapshot.id if isinstance(snapshot, Commit) else snapshot.repo.commit("HEAD")
        variables = {**self._context.environ, **self.program.variables}
        if end and end != start:
            variables["PRE_COMMIT_TO_REF"] = end
            variables |= {"PRE_COMMIT_FROM_REF": start} if start else {}
        command = [word for word in self.program.command if word not in self._names]
        root = snapshot.repo.root
        done = self._context.processes.run(command, b"", self._how.timeout, root, variables)
        return self.read(_without_heading(done), workspace, paths)

    def call(
        self, checkout: Checkout, command: Sequence[str], paths: Sequence[str], stdin: bytes
    ) -> Finished:
        # `--files` passes over a broken link. `--directory` takes any path that git tracks.
        broken = [path for path in paths if not os.path.exists(os.path.join(checkout.root, path))]
        if broken and self._names:
            start = f"{self._how.cwd}/"
            command = [*command, *(f"--directory={path.removeprefix(start)}" for path in broken)]
            paths = [path for path in paths if path not in broken]
        return _without_heading(super().call(checkout, command, paths, stdin))


def _without_heading(done: Finished) -> Finished:
    """Leaves what the hook itself printed, which prek indents."""
    text = os.fsdecode(re.sub(_HEADING, b"", done.stdout))
    return done._replace(stdout=os.fsencode(textwrap.dedent(text)))
