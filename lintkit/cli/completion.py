"""Print a script that completes lintkit's commands and options in a shell."""

import argparse
import importlib

import shtab

from lintkit.cli.main import COMMANDS, main_parser
from lintkit.cli.output import write
from lintkit.processes.context import Context


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(context: Context, args: argparse.Namespace) -> int:
    parser, commands = main_parser()
    for name in COMMANDS:
        importlib.import_module(f"lintkit.cli.{name}").add_arguments(commands[name])
        _mark_files(commands[name])
    write(shtab.complete(parser, args.shell) + "\n")
    return 0


def _mark_files(parser: argparse.ArgumentParser) -> None:
    """Has the shell offer file names. It is done here, so that no other command imports shtab."""
    for action in parser._actions:
        if action.metavar in ("PATH", "FILE"):
            action.complete = shtab.FILE  # type: ignore[attr-defined]
        if isinstance(action, argparse._SubParsersAction):
            for subcommand in action.choices.values():
                _mark_files(subcommand)
