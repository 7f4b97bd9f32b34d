"""Tells what a config would run beyond lintkit itself, and makes a config that runs none of it."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from lintkit.config.hook_file import hook_files
from lintkit.config.load import ConfigFile, own_config
from lintkit.config.settings import BUILT_IN_TOOLS, Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.git.trust import digest_of
from lintkit.model.errors import LintkitError
from lintkit.report.escape import shell_command, visible
from lintkit.selection.selection import Selection


class Commands(NamedTuple):
    """Describes what one config would run."""

    digest: str
    descriptions: tuple[str, ...]


def commands_of(selection: Selection, config: Config) -> set[Commands]:
    """Lists what a run would start. That includes the bases' commands, which judge the bases."""
    found = {_commands(config, selection.snapshot)}
    for base in selection.bases:
        theirs = config
        with contextlib.suppress(LintkitError):
            theirs = own.config if (own := own_config(base)) else config
        # Which of the two configs a base is given depends on what the change touches.
        found |= {_commands(theirs, base), _commands(config, base)}
    return {commands for commands in found if commands.descriptions}


def described(commands: Iterable[Commands]) -> list[str]:
    return sorted({line for one in commands for line in one.descriptions})


def without_commands(config_file: ConfigFile) -> ConfigFile:
    """Leaves the rules, and the built-in formatters that run from their own wheels."""
    config = config_file.config
    # Those that another tool had turned off must not come back as defaults.
    tools = dict.fromkeys(BUILT_IN_TOOLS, ToolSettings(enabled=False))
    tools |= {name: own for name, own in config.tables().items() if _is_wheel(name, own)}
    # A config from outside the snapshot holds for the bases too.
    return ConfigFile(replace(config, tools=tools, pre_commit=None), "an untrusted clone's config")


def _is_wheel(name: str, own: ToolSettings) -> bool:
    return name in BUILT_IN_TOOLS and not own.executable


def _commands(config: Config, snapshot: Snapshot) -> Commands:
    tools = {name: own for name, own in config.tables().items() if not _is_wheel(name, own)}
    descriptions = [line for name, own in tools.items() for line in _describe(name, own)]
    hooks = None
    if config.pre_commit:
        hooks = [(visible(file.path), file.declaration) for file in hook_files(snapshot, config)]
        descriptions += [f"the hooks of {path}" for path, _ in hooks]
    # Which files a command is given makes it no other command.
    settings = {name: replace(own, include=None, exclude=()) for name, own in tools.items()}
    digest = digest_of(msgspec.json.encode([settings, config.pre_commit, hooks]))
    return Commands(digest, tuple(descriptions))


def _describe(name: str, own: ToolSettings) -> Iterator[str]:
    source = f" (from {visible(', '.join(own.requires))})" if own.requires else ""
    preset = [own.executable or name, *own.args]
    for command in filter(None, (own.lint or own.format or preset, own.fix)):
        yield shell_command(command) + source
