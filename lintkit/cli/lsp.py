"""Serve an editor, by the Language Server Protocol on standard input and output."""

import argparse
import gc
import os
import sys

from lintkit.cli.output import write
from lintkit.config.load import load
from lintkit.editor.trust import commands_of, described
from lintkit.git import trust
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.processes.context import Context
from lintkit.selection import compare
lazy from lintkit.editor.server import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trust",
        action=argparse.BooleanOptionalAction,
        help="let the server run this clone's commands, or no longer; then exit",
    )
    # Some editors add this by themselves.
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)


def run(context: Context, args: argparse.Namespace) -> int:
    if args.trust is not None:
        _answer(args.trust)
        return 0
    gc.freeze()
    gc.enable()  # unlike the other commands, this one lasts
    # The protocol gets the output to itself: a stray print would break it.
    messages = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return 0 if serve(sys.stdin.buffer, messages) else 1


def _answer(is_trusted: bool) -> None:
    snapshot = WorkTree(Repository())
    config = load(snapshot).config
    commands = commands_of(compare.since(snapshot, config.base), config)
    if not is_trusted:
        trust.forget(snapshot.repo)
    for one in commands:
        trust.record(snapshot.repo, one.digest, is_trusted)
    if not commands:
        write("This clone has no commands of its own, so there is nothing to trust.\n")
        return
    write(f"An editor {'may now' if is_trusted else 'will not'} run these in this clone:\n")
    write("".join(f"    {line}\n" for line in described(commands)))
