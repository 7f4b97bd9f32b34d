"""Runs hooks that are yapf or clang-format as the built-in tools, from the hook's environment."""

import functools
import re

from msgspec.structs import replace

from lintkit.config.settings import BUILT_IN_TOOLS, Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.patterns import Scope
from lintkit.processes.context import Context
from lintkit.processes.packages import Package
from lintkit.tools.clang_format.clang_format import Binary, ClangFormat
from lintkit.tools.clang_format.wheel import binary, launcher
from lintkit.tools.contract import Tool
from lintkit.tools.hooks.hook import Hook
from lintkit.tools.hooks.hook_settings import settings_of
from lintkit.tools.hooks.program import origin_of, python_packages
from lintkit.tools.yapf.yapf import Yapf

_IN_PLACE = ("-i", "--in-place")
_WITHOUT_EFFECT = (
    "-p",
    "--parallel",
    "-r",
    "--recursive",
    "-vv",
    "--verbose",
    "-Werror",
    "--Werror",
)


def built_in(
    context: Context, name: str, hook: Hook, scope: Scope, config: Config, snapshot: Snapshot
) -> Tool | None:
    """Makes the built-in tool for a hook that only has one of them rewrite files in some style."""
    program = "".join(hook.command[:1])
    is_plain = hook.language == "python" and hook.pass_filenames and not hook.always_run
    is_plain = is_plain and not (hook.folder or hook.env or hook.include_deleted)
    if program not in BUILT_IN_TOOLS or not is_plain:
        return None
    options = re.sub(r"(?<=-style)\0", "=", "\0".join(hook.command[1:])).split("\0")
    styles = [word.partition("=")[2] for word in options if re.match("--?style=", word)]
    others = {word for word in options if not re.match("--?style=", word)}
    if others.isdisjoint(_IN_PLACE) or others.difference(_IN_PLACE, _WITHOUT_EFFECT):
        return None
    style = styles[-1] if styles and styles[-1] != "file" else None
    kind = _YapfHook if program == "yapf" else _ClangFormatHook
    told = settings_of(name, hook, config)
    own = ToolSettings(
        style=style, level=told.level, timeout=told.timeout, old_problems=told.old_problems
    )
    tool: _YapfHook | _ClangFormatHook = kind(context, own, config, snapshot)
    scope.ignored_by = tool.scope.ignored_by
    tool.name, tool.scope, tool.hook = name, scope, hook
    tool.traits = replace(tool.traits, kind="hook")
    tool.settings.release, tool.settings.release_files = hook.release, frozenset({hook.config_path})
    tool.settings.program = hook.repo, hook.entry
    return tool


def _package(context: Context, hook: Hook) -> Package:
    package = python_packages(context, hook).package(hook.command[0])
    if package is None:
        raise SetupError(f"its environment has no {hook.command[0]}. Add it as a dependency.")
    return package


class _YapfHook(Yapf):
    hook: Hook

    @functools.cached_property
    def _installed(self) -> tuple[Package, str]:
        return _package(self._context, self.hook), origin_of(self.hook)


class _ClangFormatHook(ClangFormat):
    hook: Hook

    @functools.cached_property
    def _program(self) -> Binary:
        package = _package(self._context, self.hook)
        return Binary(binary(package), package.version, origin_of(self.hook), launcher(package))
