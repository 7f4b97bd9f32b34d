"""Hooks that run real fixers, from installs that all tests share."""

import shlex

from lintkit.processes.packages import provide
from tests.support import hooks, tools
from tests.support.formatters import shared_context

_WHITE_SPACE = {
    "trailing-whitespace": "trailing-whitespace-fixer",
    "end-of-file-fixer": "end-of-file-fixer",
    "mixed-line-ending": "mixed-line-ending",
}


def hook(command, installed=False):
    """A local hook for `command`, which starts with a preset's name or a white space hook's id.

    An `installed` one has an environment of its own, so lintkit caches its results.
    """
    program, *words = shlex.split(command)
    name = "ruff-format" if words[:1] == ["format"] else program
    if name in _WHITE_SPACE:
        package, version, program, kind = "pre-commit-hooks", "6.0.0", _WHITE_SPACE[name], "text"
    else:
        package, version, kind = program, tools.VERSIONS[program], "python"
    if installed:
        keys = {"language": "python", "additional_dependencies": [f"{package}=={version}"]}
    else:
        keys, program = {}, _program(package, version, program)
    return hooks.local(name, shlex.join([program, *words]), types=[kind], **keys)


def config(*commands, built_in=None, installed=False):
    """The config files for these hooks, with one of lintkit's built-in formatters or with none."""
    tables = [
        f"[tools.{name}]\nenabled = {str(name == built_in).lower()}\n"
        for name in ("yapf", "clang-format")
    ]
    declared = hooks.config(*(hook(command, installed) for command in commands))
    return declared | {"lintkit.toml": "".join(tables) + "[pre-commit]\n"}


def _program(package, version, name):
    return provide(shared_context(), [f"{package}=={version}"]).package(package).program(name)
