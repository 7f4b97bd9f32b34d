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


def hook(command):
    """A local hook for `command`, which starts with a preset's name or a white space hook's id."""
    name, *words = shlex.split(command)
    if name in _WHITE_SPACE:
        program = _program("pre-commit-hooks", "6.0.0", _WHITE_SPACE[name])
        return hooks.local(name, shlex.join([program, *words]), types=["text"])
    program = _program(name, tools.VERSIONS[name], name)
    name = "ruff-format" if words[:1] == ["format"] else name
    return hooks.local(name, shlex.join([program, *words]), types=["python"])


def config(*commands, built_in=None):
    """The config files for these hooks, with one of lintkit's built-in formatters or with none."""
    tables = [
        f"[tools.{name}]\nenabled = {str(name == built_in).lower()}\n"
        for name in ("yapf", "clang-format")
    ]
    return hooks.config(*map(hook, commands)) | {"lintkit.toml": "".join(tables) + "[pre-commit]\n"}


def _program(package, version, name):
    return provide(shared_context(), [f"{package}=={version}"]).package(package).program(name)
