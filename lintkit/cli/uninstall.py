"""Remove lintkit's git hooks, and put back those that were there before."""

import argparse

from lintkit import system
from lintkit.cli.install import add_common_arguments, require_own_folder
from lintkit.cli.output import write
from lintkit.git.hooks import forget_settings
from lintkit.git.repository import Repository
from lintkit.hooks.registered import switch_on
from lintkit.hooks.scripts import NAMES, Hook, Owner
from lintkit.model.stages import GIT_HOOKS
from lintkit.processes.context import Context
from lintkit.report.escape import visible


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_common_arguments(parser)


def run(context: Context, args: argparse.Namespace) -> int:
    repo = Repository()
    for name in args.hook_type or dict.fromkeys((*NAMES, *_in_use(repo))):
        hook = Hook(repo, name)
        if hook.owner is Owner.LINTKIT:
            require_own_folder(repo, hook, args)
        outcome = hook.uninstall() + ("; prek has it again" if switch_on(repo, name) else "")
        write(f"{visible(system.relative_name(hook.path))}: {outcome}\n")
    # A script that stays still needs to find lintkit.
    if not _in_use(repo):
        forget_settings(repo)
    return 0


def _in_use(repo: Repository) -> list[str]:
    """Lists the git hooks that start lintkit."""
    return [name for name in GIT_HOOKS if Hook(repo, name).owner in (Owner.LINTKIT, Owner.CALLER)]
