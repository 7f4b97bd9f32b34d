"""Guard commits and pushes with git hooks. A hook that is there already goes on running."""

import argparse
import os

from lintkit import system
from lintkit.cli.output import write
from lintkit.config.load import load
from lintkit.git.hooks import fixes_commits, hooks_path_scope, record_command, record_fixing
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.hooks.registered import registered_with_prek, switch_off
from lintkit.hooks.runners import other_stages
from lintkit.hooks.scripts import NAMES, Hook, Owner
from lintkit.model.errors import LintkitError
from lintkit.model.stages import GIT_HOOKS, RUNNER_STAGES
from lintkit.processes.context import Context
from lintkit.report.commands import own_program
from lintkit.report.escape import shell_command, visible
from lintkit.tools.hooks.configs import all_hooks, hook_configs, require_loaded, require_valid
from lintkit.tools.hooks.hook import HookConfig

_RUNNER_LINES = """\
{runner} manages the hooks here, so lintkit installed none of its own.
Unless they are there, add these lines under `repos:` in .pre-commit-config.yaml:

  - repo: https://github.com/OWNER/lintkit
    rev: main  # `pre-commit autoupdate` replaces this with a fixed revision
    hooks:
      - id: {hook}

Then run: {runner} install --hook-type pre-commit --hook-type pre-push
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fix",
        action=argparse.BooleanOptionalAction,
        help="have the commit hook fix what is staged, and let the commit through",
    )
    add_common_arguments(parser)


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the options that `uninstall` has too."""
    parser.add_argument(
        "-t",
        "--hook-type",
        action="append",
        choices=GIT_HOOKS,
        metavar="HOOK",
        help=f"only this git hook; can be repeated. One of: {', '.join(GIT_HOOKS)}",
    )
    parser.add_argument(
        "--shared",
        action="store_true",
        help="go ahead even where core.hooksPath names a folder that all your repositories use",
    )


def run(context: Context, args: argparse.Namespace) -> int:
    repo = Repository()
    snapshot = WorkTree(repo)
    config = load(snapshot).config
    configs = hook_configs(context, config, snapshot) if config.pre_commit else []
    registered = registered_with_prek(repo) if configs else []
    hooks = [Hook(repo, name) for name in _wanted(repo, configs, args.hook_type, registered)]
    replaced = [hook for hook in hooks if configs and hook.can_take_over()]
    require_valid(configs)
    if replaced or registered:  # a runner keeps its place unless lintkit can run all of its hooks
        require_loaded(all_hooks(configs))
    runner = next(filter(None, (hook.started_by for hook in hooks)), None)
    if runner and not replaced and all(hook.owner is not Owner.LINTKIT for hook in hooks):
        write(_RUNNER_LINES.format(runner=runner, hook="lintkit-fix" if args.fix else "lintkit"))
        return 0
    require_own_folder(repo, hooks[0], args)
    command = shell_command(own_program(trust_path=False))
    record_command(repo, command)
    if args.fix is not None:
        record_fixing(repo, args.fix)
    status = 0
    for hook in hooks:
        if hook in replaced:
            outcome = hook.take_over()
        elif hook.runner:
            outcome = f"left to {hook.runner}"
        elif obstacle := hook.obstacle():
            status = 2
            outcome = (
                f"NOT installed. Another hook is there, and cannot be moved: {obstacle}.\n"
                f"Have that hook run this, with git's standard input:\n"
                f"    {command} hook {hook.name} || exit"
            )
        else:
            outcome = hook.install()
            if hook.name in registered:
                switch_off(repo, hook.name)
                outcome += "; prek's hook in git's config is switched off"
        write(f"{visible(system.relative_name(hook.path))}: {outcome}\n")
    for stage, names in other_stages(all_hooks(configs)).items():
        if Hook(repo, stage).owner is Owner.NOBODY:
            write(f"To run {visible(', '.join(names))} too: lintkit install --hook-type {stage}\n")
    if fixes_commits(repo):
        write("The commit hook fixes what is staged. To only check: lintkit install --no-fix\n")
    return status


def _wanted(
    repo: Repository, configs: list[HookConfig], named: list[str] | None, registered: list[str]
) -> list[str]:
    """Lists the git hooks to install: those named, or else all that the project uses."""
    if not configs:
        if others := set(named or ()).intersection(RUNNER_STAGES):
            raise LintkitError(
                f"only a config of pre-commit or prek has {min(others)} hooks, and lintkit runs "
                "none here."
            )
        return named or list(NAMES)
    declared = [name for config in configs if not config.folder for name in config.git_hooks]
    in_use = [name for name in GIT_HOOKS if Hook(repo, name).owner in (Owner.RUNNER, Owner.LINTKIT)]
    return list(dict.fromkeys(named or (*NAMES, *declared, *in_use, *registered)))


def require_own_folder(repo: Repository, hook: Hook, args: argparse.Namespace) -> None:
    """Refuses to change hooks that all of the user's repositories share, without `--shared`."""
    folder = os.path.dirname(hook.path)
    inside = os.path.realpath(folder).startswith(repo.root + os.sep)
    if hooks_path_scope(repo) in ("global", "system") and not inside and not args.shared:
        raise LintkitError(
            f"core.hooksPath has all your repositories use the hooks in {folder}. "
            "To change them for all, pass --shared."
        )
