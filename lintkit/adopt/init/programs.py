"""Recognises a run of a tool that lintkit knows."""

import re
from typing import NamedTuple

from lintkit.adopt.init.shell import Pipeline
from lintkit.config.preset_names import PRESET_NAMES
from lintkit.config.settings import BUILT_IN_TOOLS
from lintkit.tools.presets.table import PRESETS
from lintkit.tools.registry import package_of

#: The package on PyPI, by the name of the tool.
PACKAGES = {tool: package_of(tool) for tool in (*BUILT_IN_TOOLS, *PRESET_NAMES)}
_PROGRAM = re.compile(rf"(?:.*/)?({'|'.join(PACKAGES)})(?:(?:-|==|@)(\d+(?:\.\d+)*))?")
_LAUNCHERS = ("xargs", "find", "uv", "pipx", "poetry", "pdm", "pixi")


class Run(NamedTuple):
    tool: str
    version: str | None
    words: list[str]
    #: The commands that list files for it.
    sources: Pipeline


def run_in(pipeline: Pipeline) -> Run | None:
    for place, command in enumerate(pipeline):
        if not {"nox", "tox"}.isdisjoint(command):
            continue  # what follows names a session
        for index, word in enumerate(command if command[0] in _LAUNCHERS else command[:1]):
            if (found := _PROGRAM.fullmatch(word)) and "--version" not in command:
                tool, words = found[1], command[index + 1 :]
                if tool == "ruff" and words[:1] in (["check"], ["format"]):
                    tool, words = "ruff" if words[0] == "check" else "ruff-format", words[1:]
                elif tool in PRESETS:  # `ty check` is the program, and no argument
                    words = words[len(PRESETS[tool].program) - 1 :]
                finder = [command[: index - 1]] if command[0] == "find" else []
                return Run(tool, found[2], words, pipeline[:place] + finder)
    return None


def suffixes_of(tool: str) -> tuple[str, ...]:
    """Lists the endings of the files that the tool takes from a folder."""
    if tool in BUILT_IN_TOOLS:
        return (".py",) if tool == "yapf" else ()
    return tuple(pattern.rpartition("*")[2] for pattern in PRESETS[tool].include)
