"""Carries what shell scripts install and run, and names each lint step that it cannot carry."""

import posixpath
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from lintkit.adopt.init import file_lists
from lintkit.adopt.init.arguments import carry_options, carry_preset_options
from lintkit.adopt.init.draft import Draft
from lintkit.adopt.init.programs import PACKAGES, Run, run_in, suffixes_of
from lintkit.adopt.init.shell import Pipeline, pipelines
from lintkit.config.settings import BUILT_IN_TOOLS
from lintkit.config.version_files import pinned_versions
from lintkit.git.snapshot import Snapshot

#: In the name of a job, a target, a script or an action, these suggest a lint step.
LINT_WORDS = re.compile(
    r"(?i)lint|format|fmt|style|tidy|spell|quality|consistency|type.?check|pyright|pyrefly|pytype"
    r"|prettier|bandit|autopep8|autoflake|vulture|buildifier|cppcheck|isort|flake|^ty$"
)
_CHORES = ("echo", "printf", "git", "make", "mkdir", "rm", "cat", "test", "[", "[[")
_HARMLESS = re.compile(r"lintkit|pre.commit|prek")


class Script(NamedTuple):
    """Says where some commands stand."""

    origin: str
    variables: Mapping[str, str]
    folder: str
    #: Its name says that it lints, so any program of the repository that it runs is a lint step.
    lints: bool


class ScriptReader:
    def __init__(self, draft: Draft, snapshot: Snapshot, hooked: Collection[str]) -> None:
        """The tools in `hooked` run as pre-commit hooks, and need no table."""
        self.hooked = hooked
        self._draft = draft
        self._snapshot = snapshot
        self._seen: set[str] = set()
        #: (tool, version, origin) for each tool that a script installs.
        self.installed: list[tuple[str, str, str]] = []

    def read(self, text: str, script: Script) -> None:
        for pipeline in pipelines(text, script.variables):
            first = pipeline[0]
            program = self._program_of(first, script.folder)
            if first[0] == "cd":
                script = script._replace(folder=posixpath.join(script.folder, "".join(first[1:2])))
            elif "install" in first[1:4]:
                self._note_install(first, script.origin)
            elif program and program.endswith((".sh", ".bash")):
                self._follow(program, script)
            elif run := run_in(pipeline):
                self._carry_run(run, pipeline, script)
            elif _is_lint_step(first, program, script):
                self._draft.leave(script.origin, f"the step `{_shown(pipeline)}`")

    def _program_of(self, command: list[str], folder: str) -> str | None:
        """Finds the file of the repository that `command` runs, if it runs one."""
        interprets = re.fullmatch(r"bash|sh|source|\.|python[\d.]*|node", command[0])
        words = command[1:] if interprets else command[:1]
        name = next((word for word in words if not word.startswith("-")), "")
        path = posixpath.normpath(posixpath.join(folder, name))
        return path if path in self._snapshot.files else None

    def _follow(self, path: str, script: Script) -> None:
        if path in self._seen:
            return
        self._seen.add(path)
        lints = script.lints or bool(LINT_WORDS.search(posixpath.basename(path)))
        before = self._draft.runs_seen, len(self._draft.left_out)
        text = (self._snapshot.read(path) or b"").decode(errors="replace")
        self.read(text, script._replace(origin=path, lints=lints))
        if lints and before == (self._draft.runs_seen, len(self._draft.left_out)):
            self._draft.leave(script.origin, f"the script {path}")

    def _note_install(self, command: list[str], origin: str) -> None:
        for word in command:
            if (run := run_in([[word]])) and run.version:
                self.installed.append((run.tool, run.version, origin))
        for tool, package in PACKAGES.items():
            for version in pinned_versions(package, "\n".join(command)):
                self.installed.append((tool, version, origin))

    def _carry_run(self, run: Run, pipeline: Pipeline, script: Script) -> None:
        draft, tool, origin = self._draft, run.tool, script.origin
        draft.runs_seen += 1
        if tool in self.hooked:
            return
        draft.tables.setdefault(tool, {})
        if run.version:
            draft.offer(tool, "version", run.version, origin)
        if tool in BUILT_IN_TOOLS:
            words = carry_options(draft, tool, run.words, origin)
        else:
            folder = re.sub(r"^\.$", "", posixpath.normpath(script.folder))
            words = carry_preset_options(draft, tool, run.words, origin, folder, self._snapshot)
        if len(run.sources) == 1:
            files = file_lists.listed(run.sources[0], script.folder)
        elif not run.sources and tool not in BUILT_IN_TOOLS and words in ([], ["."]):
            if not script.folder:
                draft.cover_all(tool)
                return
            files = file_lists.named(["."], script.folder, suffixes_of(tool))
        else:
            files = (
                None if run.sources else file_lists.named(words, script.folder, suffixes_of(tool))
            )
        if files:
            draft.extend(tool, "include", files.include, origin)
            draft.extend(tool, "exclude", list(files.exclude), origin)
        else:
            draft.leave(origin, f"the files that this gives to {tool}: {_shown(pipeline)}")


def _is_lint_step(command: list[str], program: str | None, script: Script) -> bool:
    launches = command[0] in ("npx", "npm", "uv", "pipx", "poetry", "tox", "nox", "hatch", "pixi")
    name = program or " ".join(command[:4] if launches else command[:1])
    if _HARMLESS.search(name):
        return False
    named = any(LINT_WORDS.search(posixpath.basename(word)) for word in name.split())
    if script.lints and command[0] not in _CHORES:  # as `doc-builder style` is
        named |= any(LINT_WORDS.search(word) for word in command[1:2] if word.isalpha())
        named |= any(word.startswith("--check") for word in command)
    return named or bool(program and (script.lints or "check" in posixpath.basename(program)))


def _shown(pipeline: Pipeline) -> str:
    return " | ".join(map(" ".join, pipeline))
