"""Every setting, with its type and default. The JSON Schema is generated from these."""

from typing import Annotated

from msgspec import Meta, Struct

from lintkit.model.findings import Level

BUILT_IN_TOOLS = ("yapf", "clang-format")
BUILT_IN_RULES = ("pins", "bidi", "pull-request")

Text = Annotated[str, Meta(min_length=1)]
Paths = Annotated[tuple[Text, ...], Meta(description="gitignore patterns")]
Command = Annotated[tuple[Text, ...], Meta(min_length=1)]


class Table(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A table of the config file."""


class ToolSettings(Table, frozen=True):
    """yapf, clang-format, or any formatter or linter given as a command."""

    enabled: bool = True
    include: Paths | None = None
    exclude: Paths = ()
    version: Text | None = None
    style: Text | None = None
    executable: Text | None = None
    requires: tuple[Text, ...] = ()
    format: Command | None = None
    in_place: bool = False
    lint: Command | None = None
    config_files: tuple[Text, ...] = ()
    reads: Paths | None = None


class PinSettings(Table, frozen=True):
    """Files that may exist in review, but not on a protected branch."""

    enabled: bool = True
    paths: Paths = (".torch_pin", )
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
    timeout: Annotated[float, Meta(gt=0, le=86400)] = 60
    tools: dict[str, ToolSettings] = {}
    pins: PinSettings = PinSettings()
    bidi: BidiSettings = BidiSettings()
    rules: dict[str, AnyRule] = {}
    pull_request: PullRequestSettings = PullRequestSettings()
