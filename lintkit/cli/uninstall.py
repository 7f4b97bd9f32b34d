"""Remove lintkit's git hooks, and put back those that were there before."""

import argparse

from lintkit import system
from lintkit.cli.install import add_shared_argument, require_own_folder
from lintkit.cli.output import write
from lintkit.git.hooks import forget_settings
from lintkit.git.repository import Repository
from lintkit.hooks.scripts import NAMES, Hook, Owner
from lintkit.processes.context import Context
from lintkit.report.escape import visible


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_argument(parser)


def run(context: Context, args: argparse.Namespace) -> int:
    repo = Repository()
    for name in NAMES:
        hook = Hook(repo, name)
        if hook.owner is Owner.LINTKIT:
            require_own_folder(repo, hook, args)
        write(f"{visible(system.relative_name(hook.path))}: {hook.uninstall()}\n")
    # A script that stays still needs to find lintkit.
    if all(Hook(repo, name).owner not in (Owner.LINTKIT, Owner.CALLER) for name in NAMES):
        forget_settings(repo)
    return 0
