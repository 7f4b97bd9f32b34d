"""Finds the config of a snapshot."""

import os
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from lintkit.config.formats import parse_toml, tool_table
from lintkit.config.hook_file import names_own_hook, root_hook_file
from lintkit.config.settings import Config, PreCommitSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
lazy from lintkit.config.validate import validated

CONFIG_FILES = ("lintkit.toml", "pyproject.toml")


class ConfigFile(NamedTuple):
    config: Config
    path: str | None  # None: there is no config, and the defaults hold
    in_snapshot: bool = False


def load(snapshot: Snapshot, chosen: str | None = None) -> ConfigFile:
    """Reads the `chosen` file, else the snapshot's own config, else the one on the disk.

    The last is for a config that is not committed yet, and for a branch older than the config.
    """
    if chosen is not None:
        content = _read_file(chosen)
        config = None if content is None else parse(content, chosen)
        if config is None:
            raise SetupError("no such file" if content is None else "no [tool.lintkit]", chosen)
        return _completed(ConfigFile(config, chosen), snapshot)
    if own := own_config(snapshot):
        return own._replace(in_snapshot=True)
    if on_disk := _first(lambda name: _read_file(snapshot.repo.on_disk(name))):
        return _completed(on_disk, snapshot)
    _refuse_config_below(snapshot.repo.root)
    return _completed(ConfigFile(Config(), None), snapshot)


def _completed(file: ConfigFile, snapshot: Snapshot) -> ConfigFile:
    """Turns the hooks on if the config names no tool, so that setting another key drops none.

    An empty config file asks for yapf and clang-format. So does a config of hooks that starts
    lintkit, by name or in a script.
    """
    config = file.config
    if config.tools or config.pre_commit or (file.path and config == Config()):
        return file
    hooks = root_hook_file(snapshot)
    if hooks is None or names_own_hook(hooks.content) or "PRE_COMMIT" in os.environ:
        return file
    return file._replace(config=replace(config, pre_commit=PreCommitSettings()))


def _refuse_config_below(root: str) -> None:
    """Refuses a config in the current sub-folder, which its user would expect to hold."""
    folder = os.path.realpath(".")
    while folder.startswith(root + os.sep):
        if found := _first(lambda name: _read_file(os.path.join(folder, name))):  # noqa: B023
            path = os.path.relpath(os.path.join(folder, found.path or ""), root)
            raise SetupError(f"the config belongs at the repository's root, {root}. Move it.", path)
        folder = os.path.dirname(folder)


def own_config(snapshot: Snapshot) -> ConfigFile | None:
    """Reads the config that the snapshot itself has, if any."""
    found = _first(snapshot.read)
    return found and _completed(found, snapshot)


def parse(content: bytes, path: str) -> Config | None:
    """Reads a config, or gives None for a pyproject.toml that has no `[tool.lintkit]`."""
    if not path.endswith("pyproject.toml"):
        return validated(parse_toml(content, path), path)
    table = tool_table(content, path, "lintkit")
    return None if table is None else validated(table, path)


def _first(read: Callable[[str], bytes | None]) -> ConfigFile | None:
    for name in CONFIG_FILES:
        content = read(name)
        if content is not None and (config := parse(content, name)) is not None:
            return ConfigFile(config, name)
    return None


def _read_file(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None
