"""Builds the tools that a config asks for."""

from msgspec.structs import replace

from lintkit.config.settings import BUILT_IN_TOOLS, Config, ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.processes.context import Context
from lintkit.tools.contract import Tool
lazy from lintkit.config.version_files import version_from
lazy from lintkit.tools.clang_format.clang_format import ClangFormat
lazy from lintkit.tools.clang_tidy.tool import ClangTidy
lazy from lintkit.tools.command.configured import ConfiguredTool
lazy from lintkit.tools.hooks.build import hook_tools
lazy from lintkit.tools.presets.table import PRESETS
lazy from lintkit.tools.yapf.yapf import Yapf

# The last two are for a git hook that a runner found in its place, and goes on running.
_RUNNER_VARIABLES = {"PRE_COMMIT", "PRE_COMMIT_RUNNING_LEGACY", "PREK_RUNNING_LEGACY"}


def build_tools(
    context: Context,
    config: Config,
    snapshot: Snapshot,
    stages: tuple[str, ...] = ("pre-commit",),
    only: tuple[str, ...] = (),
) -> list[Tool]:
    """Builds the enabled tools, in the order in which they rewrite a file. None is installed yet.

    `stages` and `only` choose among the hooks of a pre-commit config.
    """
    tools = [_build(context, name, own, config, snapshot) for name, own in config.tables().items()]
    # A hook may be a script that starts lintkit, which must not run the hooks again.
    if config.pre_commit and stages and not is_under_runner(context):
        tools += hook_tools(context, config, snapshot, stages, only)
    return tools


def package_of(name: str) -> str:
    """Names the package that a built-in tool or a preset is installed from."""
    if name in BUILT_IN_TOOLS:
        return name
    return PRESETS[name].package.partition("[")[0]


def is_under_runner(context: Context) -> bool:
    """Tells whether pre-commit or prek started lintkit, or lintkit did, as one of their hooks."""
    return not _RUNNER_VARIABLES.isdisjoint(context.environ)


def _build(
    context: Context, name: str, own: ToolSettings, config: Config, snapshot: Snapshot
) -> Tool:
    if own.version_from:
        own = replace(own, version=version_from(own.version_from, package_of(name), snapshot))
    # Each kind of tool is imported only where it is used.
    if name == "yapf":
        return Yapf(context, own, config, snapshot)
    if name == "clang-format":
        return ClangFormat(context, own, config, snapshot)
    if name == "clang-tidy" and not own.lint:
        return ClangTidy(context, own, config, snapshot)
    return ConfiguredTool(context, name, own, config, snapshot)
