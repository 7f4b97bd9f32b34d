"""Makes the tool of a `[tools.NAME]` table: a preset, or a command of the user's own."""

import codecs
import os
import posixpath
import re
from collections.abc import Sequence

from msgspec.structs import replace

from lintkit import system
from lintkit.config.settings import Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import Refusal
from lintkit.model.patterns import Scope
from lintkit.processes.context import Context
from lintkit.processes.packages import requirement
from lintkit.tools.command.command import CommandTool
from lintkit.tools.command.invocation import PROJECT_TIMEOUT_FACTOR, Invocation, Role
from lintkit.tools.command.meaning import crash
from lintkit.tools.command.program import Program, find_program
from lintkit.tools.contract import Batching, Output, Workspace
from lintkit.tools.presets.lookup import preset_for, with_form
from lintkit.tools.presets.table import PRESETS


class ConfiguredTool(CommandTool):
    """Runs one of a table's commands: `format` or `lint`, or with the role "fix", `fix`."""

    def __init__(
        self,
        context: Context,
        name: str,
        own: ToolSettings,
        config: Config,
        snapshot: Snapshot,
        role: Role | None = None,
    ) -> None:
        is_preset = not own.lint and not own.format
        table, own = own, _completed(name, own, snapshot)
        role = role or ("format" if own.format else "lint")
        self._requires = own.requires
        self._prints_text = role == "format" and not own.in_place
        how = _invocation(name, own, role, config, snapshot)
        how = replace(how, after_success="warning" if is_preset else "error")
        super().__init__(
            context, name, Scope(own.include, config.exclude, own.exclude), snapshot, how
        )
        if role == "lint" and own.fix:
            self.fixer = ConfiguredTool(context, name, table, config, snapshot, "fix")

    def find_program(self) -> Program:
        how = self._how
        return find_program(self._context, how.label, how.command, self._requires, self._snapshot)

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        return (
            self._filter(workspace, *paths) if self._prints_text else super().run(workspace, paths)
        )

    def _filter(self, workspace: Workspace, path: str) -> Output:
        """Runs a formatter that prints the formatted text."""
        tree, checkout = workspace.tree, workspace.checkout
        assert checkout
        text = tree.content(path)
        mark = codecs.BOM_UTF8 if self._preset.trips_on_bom and text[:3] == codecs.BOM_UTF8 else b""
        done = self.call(checkout, self.program.command, [path], text.removeprefix(mark))
        if done.status:
            raise crash(self._how, done, checkout.root)
        is_empty = bool(text.strip()) and not done.stdout.strip()
        if not checkout.is_untouched(path) or (is_empty and self._preset.skips_silently):
            return Output()
        if is_empty or self._is_a_report(done.stdout, text, workspace, path):
            raise Refusal(
                f"{self.name} printed {'nothing' if is_empty else 'a report'} in place of the "
                "text. If it rewrites files, set `in-place = true`. If it skips this, exclude it."
            )
        formatted = mark + system.as_written(done.stdout, text)
        return Output({path: formatted} if formatted != text else {})

    def _is_a_report(self, printed: bytes, text: bytes, workspace: Workspace, path: str) -> bool:
        """Tells a report such as "1 file unchanged", which an empty file gets too, from a text."""
        words, kept = _words(text), _words(printed.replace(os.fsencode(path), b""))
        if not words or 2 * len(words & kept) > len(words) or "{path}" not in self._how.command:
            return False
        assert workspace.checkout
        empty = os.path.join(self._context.scratch_folder(), posixpath.basename(path))
        open(empty, "wb").close()
        done = self.call(workspace.checkout, self.program.command, [empty], b"")
        if not done.stdout.strip():
            return False
        return 2 * len(kept & _words(done.stdout)) >= len(kept)


def _completed(name: str, own: ToolSettings, snapshot: Snapshot) -> ToolSettings:
    """Fills in what the preset of that name says, where the table does not."""
    if preset := PRESETS.get(name):
        own = replace(own, include=preset.include if own.include is None else own.include)
        if own.version:
            package = preset.package
            if preset.notebook_extra and any(path.endswith(".ipynb") for path in snapshot.files):
                package += f"[{preset.notebook_extra}]"
            python = [f"python{preset.python}"] if preset.python else []
            own = replace(own, requires=(requirement(package, own.version), *python, *own.requires))
        if not own.lint and not own.format:
            lint, rewrite, fix = (
                words and (*words[:-1], *own.args, words[-1])
                for words in (preset.lint, preset.format, preset.fix)
            )
            if own.scope == "project" and lint and lint[-1] == "{path}":
                lint = (*lint[:-1], "{paths}")
            own = replace(own, lint=lint, format=rewrite, fix=own.fix or fix, in_place=True)
    is_batch = "{paths}" in (own.format or ()) or own.scope == "project"
    return replace(own, in_place=True) if is_batch else own


def _invocation(
    name: str, own: ToolSettings, role: Role, config: Config, snapshot: Snapshot
) -> Invocation:
    command: tuple[str, ...] = getattr(own, role)
    preset = preset_for(command, snapshot, own.requires)
    has_path = any("{path}" in word for word in command)
    if own.scope == "project" or (
        not own.scope and preset and preset.is_project_wide and not has_path
    ):
        batching = Batching.PROJECT if "{paths}" in command else Batching.UNNAMED
    elif "{paths}" in command:
        batching = Batching.SERIAL if preset and preset.is_serial else Batching.BATCHES
    else:
        batching = Batching.FILE
    factor = 1 if batching in (Batching.FILE, Batching.BATCHES) else PROJECT_TIMEOUT_FACTOR
    return Invocation(
        label=f"tools.{name}.{role}",
        command=command if own.pattern else with_form(command, preset),
        role=role,
        batching=batching,
        timeout=own.timeout or config.timeout * factor,
        level=own.level,
        old_problems=own.old_problems,
        release=tuple(sorted(re.sub(r"\[jupyter\]", "", one) for one in own.requires)),
        preset=preset,
        pattern=own.pattern,
        exit_codes=own.exit_codes or (preset.exit_codes if preset else (1,)),
        config_files=own.config_files,
        pass_env=config.pass_env,
        reads=own.reads,
    )


def _words(text: bytes) -> set[bytes]:
    return set(re.findall(rb"[a-z\x80-\xff]+", text.lower()))
