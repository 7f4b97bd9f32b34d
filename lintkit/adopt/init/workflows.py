"""Carries the steps of GitHub workflows."""

import re
from typing import Any

import msgspec
import yaml
from msgspec import Struct, field

from lintkit.adopt.init.draft import Draft
from lintkit.adopt.init.programs import PACKAGES
from lintkit.adopt.init.scripts import LINT_WORDS, Script, ScriptReader
from lintkit.git.snapshot import Snapshot
from lintkit.model.patterns import Patterns

_WORKFLOWS = Patterns(["/.github/workflows/*.yml", "/.github/workflows/*.yaml"])


class _Step(Struct, rename="kebab"):
    name: Any = ""
    run: Any = ""
    uses: str = ""
    inputs: dict[str, Any] = field(name="with", default_factory=dict)
    env: Any = None
    working_directory: str | None = None


class _Scope(Struct):
    """Stands for a job, or for the whole workflow."""

    env: Any = None
    defaults: dict[str, dict[str, Any]] = {}
    steps: list[_Step] = []
    jobs: dict[str, _Scope] = {}

    @property
    def folder(self) -> str:
        return str(self.defaults.get("run", {}).get("working-directory", ""))


def carry_workflows(draft: Draft, reader: ScriptReader, snapshot: Snapshot) -> None:
    for path in _WORKFLOWS.select(snapshot.files):
        try:
            workflow = _parse(snapshot.read(path) or b"")
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            draft.leave(path, f"cannot be read: {' '.join(str(error).split())}")
            continue
        for job_name, job in workflow.jobs.items():
            for step in job.steps:
                variables = {
                    name: str(value)
                    for env in (workflow.env, job.env, step.env)
                    if isinstance(env, dict)
                    for name, value in env.items()
                }
                folder = step.working_directory or job.folder or workflow.folder
                lints = bool(LINT_WORDS.search(f"{job_name} {step.name}"))
                reader.read(str(step.run), Script(path, variables, folder, lints))
                _carry_action(draft, reader, step, path)


def _parse(content: bytes) -> _Scope:
    workflow = yaml.safe_load(content) or {}
    if isinstance(workflow, dict):  # YAML reads the key `on` as true
        workflow = {str(key): value for key, value in workflow.items()}
    return msgspec.convert(workflow, _Scope)


def _carry_action(draft: Draft, reader: ScriptReader, step: _Step, origin: str) -> None:
    action = step.uses.lower().partition("@")[0]
    tool = next((tool for tool in PACKAGES if re.search(rf"\b{tool}\b", action)), None)
    if tool is None:
        if LINT_WORDS.search(action) and "lintkit" not in action:
            draft.leave(origin, f"the action {step.uses}")
    elif tool not in reader.hooked:
        draft.tables.setdefault(tool, {})
        draft.leave(origin, f"the paths and the options of the action {step.uses}")
        for name, value in step.inputs.items():
            is_version = re.sub("[-_]", "", name.lower()) in (
                "version",
                f"{tool.replace('-', '')}version",
            )
            if is_version and re.fullmatch(r"\d+(\.\d+)*", str(value)):
                draft.offer(tool, "version", str(value), origin)
