"""Declares every setting, with its type and default. The JSON Schema is generated from these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from lintkit.model.findings import Level
from lintkit.model.hook_files import HOOK_FILE_NAMES

BUILT_IN_TOOLS = ("yapf", "clang-format")
_PYTHON_FORMATTERS = ("black", "ruff-format")
#: The files that say which tools run.
TOOL_CONFIGS = ("lintkit.toml", *HOOK_FILE_NAMES)
BUILT_IN_RULES = ("pins", "bidi", "pull-request")

Text = Annotated[str, Meta(min_length=1)]
Paths = Annotated[tuple[Text, ...], Meta(description="gitignore patterns")]
Command = Annotated[tuple[Text, ...], Meta(min_length=1)]
Seconds = Annotated[float, Meta(gt=0, le=86400)]
Status = Annotated[int, Meta(ge=1, le=255)]
Statuses = Annotated[tuple[Status, ...], Meta(min_length=1)]
OldProblems = Literal["pass", "fail"]


class Table(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A table of the config file."""


class ToolSettings(Table, frozen=True):
    """yapf, clang-format, a preset, or any formatter or linter given as a command."""

    enabled: bool = True
    include: Paths | None = None
    exclude: Paths = ()
    version: Text | None = None
    version_from: Text | None = None
    style: Text | None = None
    executable: Text | None = None
    requires: tuple[Text, ...] = ()
    format: Command | None = None
    in_place: bool = False
    lint: Command | None = None
    config_files: tuple[Text, ...] = ()
    reads: Paths | None = None
    level: Level = "error"
    timeout: Seconds | None = None
    args: tuple[str, ...] = ()
    fix: Command | None = None
    pattern: Text | None = None
    exit_codes: Statuses | None = None
    old_problems: OldProblems | None = None
    scope: Literal["file", "project"] | None = None
    build: Text | None = None
    database_only: bool = False


class HookSettings(Table, frozen=True):
    """Tells lintkit what it cannot see from a hook's own declaration."""

    preset: Text | None = None
    folder: Text | None = None
    old_problems: OldProblems | None = None
    reads: Paths | None = None
    pattern: Text | None = None
    exit_codes: Statuses | None = None
    level: Level = "error"
    timeout: Seconds | None = None


class PreCommitSettings(Table, frozen=True):
    """Runs the hooks of pre-commit and prek."""

    file: Text | None = None
    skip: tuple[Text, ...] = ()
    reads: Paths = ()
    hooks: dict[str, HookSettings] = {}


class PinSettings(Table, frozen=True):
    """Files that may exist in review, but not on a protected branch."""

    enabled: bool = True
    paths: Paths = (".torch_pin",)
    branches: tuple[Text, ...] | None = None


class BidiSettings(Table, frozen=True):
    """Characters that make text read in another order than a compiler reads it."""

    enabled: bool = True
    include: Paths | None = None
    exclude: Paths = ()
    level: Level = "error"


class Rule(Table, frozen=True, kw_only=True, tag_field="kind"):
    message: Text | None = None
    include: Paths | None = None
    exclude: Paths = ()
    level: Level = "error"
    link: Text | None = None


class PathRule(Rule, frozen=True, tag="path"):
    """Forbids new files by their paths."""

    forbid: Paths


class PatternRule(Rule, frozen=True, tag="pattern"):
    """Forbids text that matches a regular expression."""

    forbid: Text


class CallRule(Rule, frozen=True, tag="call"):
    """Says what the arguments of a C++ call must hold."""

    name: Text
    require: Text | None = None
    min_message_length: Annotated[int, Meta(ge=0)] = 0


AnyRule = PathRule | PatternRule | CallRule


class Section(Table, frozen=True):
    """A section that a pull request's description must fill in."""

    heading: Text
    choices: tuple[Text, ...] = ()


class PullRequestSettings(Table, frozen=True):
    """What a pull request's description must hold."""

    sections: tuple[Section, ...] = ()
    level: Level = "error"
    link: Text | None = None


class Config(Table, frozen=True):
    """The settings of lintkit: lintkit.toml, or [tool.lintkit] in pyproject.toml."""

    base: Text | None = None
    exclude: Paths = ()
    timeout: Seconds = 60
    tightening: Literal["fail", "warn"] = "fail"
    pass_env: tuple[Text, ...] = ()
    tools: dict[str, ToolSettings] = {}
    pre_commit: PreCommitSettings | None = None
    pins: PinSettings = PinSettings()
    bidi: BidiSettings = BidiSettings()
    rules: dict[str, AnyRule] = {}
    pull_request: PullRequestSettings = PullRequestSettings()

    def version_files(self) -> set[str]:
        """Lists the files that the tools' versions come from, besides the config."""
        return {own.version_from for own in self.tables().values() if own.version_from}

    def tables(self) -> dict[str, ToolSettings]:
        """Gives the enabled tools, after the built-in ones that need no table."""
        defaults = [] if self.pre_commit else [*BUILT_IN_TOOLS]
        rivals = filter(None, map(self.tools.get, _PYTHON_FORMATTERS))
        if any(own.enabled and not own.format and not own.lint for own in rivals):
            defaults = defaults[1:]
        tables = {name: ToolSettings() for name in defaults if name not in self.tools} | self.tools
        return {name: own for name, own in tables.items() if own.enabled}
