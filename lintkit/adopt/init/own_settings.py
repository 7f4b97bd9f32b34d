"""Carries what a tool's own settings meant in the old run, and would not mean under lintkit.

lintkit starts every tool at the root, and names each file to it.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from lintkit.adopt.init.draft import Draft
from lintkit.config.formats import parse_ini, tool_table
from lintkit.git.snapshot import Snapshot
from lintkit.tools.presets.table import PRESETS

# These look for settings in the current folder alone.
_CONFIG_OPTIONS = {
    "flake8": "--config",
    "mypy": "--config-file",
    "pylint": "--rcfile",
    "codespell": "--config",
}
# These hold only while the tool searches a folder.
_EXCLUSIONS = {
    "flake8": ("exclude", "extend-exclude"),
    "black": ("exclude", "extend-exclude"),
    "mypy": ("exclude",),
    "pylint": ("ignore", "ignore-paths", "ignore-patterns"),
}


def carry_own_settings(
    draft: Draft, tool: str, options: list[str], folder: str, snapshot: Snapshot
) -> list[str]:
    """Returns `options`, with any that the tool needs now. It ran in `folder`."""
    path, settings = next(_sections(tool, folder, snapshot), ("", {}))
    said = " ".join(options)
    if folder and path and tool in _CONFIG_OPTIONS and _CONFIG_OPTIONS[tool] not in said:
        is_toml = tool == "codespell" and path.endswith(".toml")
        options = [*options, f"{'--toml' if is_toml else _CONFIG_OPTIONS[tool]}={path}"]
    if folder and tool in ("mypy", "pylint"):
        draft.leave(tool, f"it ran in {folder}, and now starts at the root. Check its imports.")
    excluded = [value for key in _EXCLUSIONS.get(tool, ()) if (value := settings.get(key))]
    if excluded and tool == "flake8":
        names = re.findall(r"[^,\s]+", re.sub("#.*", "", "\n".join(map(str, excluded))))
        draft.extend(tool, "exclude", [_pattern(name, folder) for name in names], path)
    elif len(excluded) == 1 and tool == "black" and "force-exclude" not in (*settings, *options):
        options = [*options, f"--force-exclude={excluded[0]}"]
    elif excluded:
        draft.leave(path, f"what {tool} leaves out of a folder. Add it to that tool's `exclude`.")
    return options


def _sections(tool: str, folder: str, snapshot: Snapshot) -> Iterator[tuple[str, dict[str, Any]]]:
    """Lists each file in `folder` that has settings for the tool, with those settings."""
    for name in PRESETS[tool].config_files if tool in (*_CONFIG_OPTIONS, *_EXCLUSIONS) else ():
        path = posixpath.join(folder, name.lstrip("/"))
        if not (content := snapshot.read(path)):
            continue
        if path.endswith(".toml"):
            own = None if tool == "flake8" else tool_table(content, path, tool)
            parts = [own, *own.values()] if own is not None else []
        else:
            sections = parse_ini(content, path).items()
            parts = [one for title, one in sections if title.startswith(tool) or "rc" in name]
        if tables := [part for part in parts if isinstance(part, Mapping)]:
            yield path, {key.replace("_", "-"): one[key] for one in tables for key in one}


def _pattern(name: str, folder: str) -> str:
    """Translates an exclusion of flake8: with a slash it starts at `folder`, else anywhere."""
    if "/" not in name.rstrip("/"):
        return name
    return "/" + posixpath.normpath(posixpath.join(folder, name)).replace("*/", "**/")
