"""Builds the tools that a config asks for."""

from lintkit.config.settings import BUILT_IN_TOOLS, Config, ToolSettings
from lintkit.execution.context import Context
from lintkit.git.snapshot import Snapshot
from lintkit.model.check import Tool
from lintkit.tools.clang_format.clang_format import ClangFormat
from lintkit.tools.yapf.yapf import Yapf


def build_tools(context: Context, config: Config, snapshot: Snapshot) -> list[Tool]:
    """The enabled tools, built-in ones first. Nothing is installed or started yet."""
    tables = dict.fromkeys(BUILT_IN_TOOLS, ToolSettings()) | config.tools
    return [
        _build(context, name, own, config, snapshot) for name, own in tables.items() if own.enabled
    ]


def _build(
    context: Context, name: str, own: ToolSettings, config: Config, snapshot: Snapshot
) -> Tool:
    if name == "yapf":
        return Yapf(context, own, config, snapshot)
    if name == "clang-format":
        return ClangFormat(context, own, config, snapshot)
    if own.format:
        from lintkit.tools.command.command_formatter import CommandFormatter

        return CommandFormatter(context, name, own, config, snapshot)
    from lintkit.tools.command.command_linter import CommandLinter

    return CommandLinter(context, name, own, config, snapshot)
