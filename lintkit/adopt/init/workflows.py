"""Carries what GitHub workflows, and the scripts that they run, do with the formatters."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from lintkit.adopt.init import file_lists
from lintkit.adopt.init.arguments import carry_options
from lintkit.adopt.init.draft import Draft
from lintkit.adopt.init.requirements import pinned_versions
from lintkit.adopt.init.shell import Pipeline, pipelines
from lintkit.adopt.init.stock_hooks import STOCK
from lintkit.adopt.init.yaml_file import parse_yaml
from lintkit.config.formats import decode
from lintkit.config.settings import BUILT_IN_TOOLS
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.patterns import Patterns

_WORKFLOWS = Patterns(["/.github/workflows/*.yml", "/.github/workflows/*.yaml"])
_PROGRAM = re.compile(r"(?:.*/)?(yapf|clang-format)(?:(?:-|==|@)(\d+(?:\.\d+)*))?")


class _Step(Struct, rename="kebab"):
    run: Any = ""
    uses: str = ""
    inputs: dict[str, Any] = field(name="with", default_factory=dict)
    env: Any = None
    working_directory: str | None = None


class _Scope(Struct):
    """A job, or the whole workflow."""

    env: Any = None
    defaults: dict[str, dict[str, Any]] = {}
    steps: list[_Step] = []
    jobs: "dict[str, _Scope]" = {}

    @property
    def folder(self) -> str:
        return str(self.defaults.get("run", {}).get("working-directory", ""))


def carry_workflows(draft: Draft, snapshot: Snapshot) -> None:
    reader = _ScriptReader(draft, snapshot)
    for path in _WORKFLOWS.select(snapshot.files):
        try:
            workflow = parse_yaml(decode(snapshot.read(path) or b"", path), path, _Scope)
        except SetupError as error:
            draft.leave(path, str(error))
            continue
        for job in workflow.jobs.values():
            for step in job.steps:
                variables = {
                    name: str(value)
                    for env in (workflow.env, job.env, step.env) if isinstance(env, dict)
                    for name, value in env.items()
                }
                folder = step.working_directory or job.folder or workflow.folder
                reader.read(str(step.run), variables, folder, path)
                _carry_action(draft, step, path)


def _carry_action(draft: Draft, step: _Step, origin: str) -> None:
    for tool in BUILT_IN_TOOLS:
        if tool in step.uses.lower():
            draft.tables.setdefault(tool, {})
            draft.leave(origin, f"the paths and the style of the action {step.uses}")
            for name, value in step.inputs.items():
                is_version = re.sub("[-_]", "", name.lower()) == f"{tool.replace('-', '')}version"
                if is_version and re.fullmatch(r"\d+(\.\d+)*", str(value)):
                    draft.offer(tool, "version", str(value), origin)


class _ScriptReader:
    def __init__(self, draft: Draft, snapshot: Snapshot) -> None:
        self._draft = draft
        self._snapshot = snapshot
        self._seen: set[str] = set()
        # A pre-commit hook that says nothing of paths takes every file, and that holds.
        self._settled = set(draft.tables)

    def read(self, script: str, variables: Mapping[str, str], folder: str, origin: str) -> None:
        for pipeline in pipelines(script, variables):
            first = pipeline[0]
            if first[0] == "cd":
                folder = posixpath.join(folder, "".join(first[1:2]))
            elif "install" in first[1:4]:
                self._carry_install(first, origin)
            elif path := self._script_of(first, folder):
                self._seen.add(path)
                text = (self._snapshot.read(path) or b"").decode(errors="replace")
                self.read(text, variables, folder, path)
            elif first[0] in STOCK.keys() - {*BUILT_IN_TOOLS, *self._settled}:
                self._draft.leave(origin, f"its run of {first[0]}. Add a table for it by hand.")
            else:
                self._carry_run(pipeline, folder, origin)

    def _script_of(self, command: list[str], folder: str) -> str | None:
        words = command[1:] if command[0] in ("bash", "sh", "source", ".") else command[:1]
        name = next((word for word in words if not word.startswith("-")), "")
        path = posixpath.normpath(posixpath.join(folder, name))
        is_new = path.endswith((".sh", ".bash")) and path not in self._seen
        return path if is_new and path in self._snapshot.files else None

    def _carry_install(self, command: list[str], origin: str) -> None:
        for tool in BUILT_IN_TOOLS:
            named = [
                found[2]
                for word in command if (found := _PROGRAM.fullmatch(word)) and found[1] == tool
            ]
            for version in filter(None, named + pinned_versions(tool, "\n".join(command))):
                self._draft.offer(tool, "version", version, origin)

    def _carry_run(self, pipeline: Pipeline, folder: str, origin: str) -> None:
        for place, command in enumerate(pipeline):
            runs_another = command[0] in ("xargs", "find", "uv", "pipx", "poetry")
            for index, word in enumerate(command if runs_another else command[:1]):
                if not (found := _PROGRAM.fullmatch(word)) or "--version" in command:
                    continue
                tool = found[1]
                self._draft.tables.setdefault(tool, {})
                if found[2]:
                    self._draft.offer(tool, "version", found[2], origin)
                if tool in self._settled:
                    return
                words = carry_options(self._draft, tool, command[index + 1:], origin)
                sources = pipeline[:place] + ([command[:index - 1]] if command[0] == "find" else [])
                if len(sources) == 1:
                    files = file_lists.listed(sources[0], folder)
                else:
                    suffixes = (".py", ) if tool == "yapf" else ()
                    files = None if sources else file_lists.named(words, folder, suffixes)
                if files:
                    self._draft.extend(tool, "include", files.include, origin)
                    self._draft.extend(tool, "exclude", list(files.exclude), origin)
                else:
                    shown = " | ".join(map(" ".join, pipeline))
                    self._draft.leave(origin, f"the files that this gives to {tool}: {shown}")
                return
