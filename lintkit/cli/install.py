"""Guard commits and pushes with git hooks. A hook that is there already goes on running."""

import argparse
import os

from lintkit import system
from lintkit.cli.output import write
from lintkit.config.load import load
from lintkit.git.hooks import fixes_commits, hooks_path_scope, record_command, record_fixing
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.hooks.runners import can_replace, stages_left
from lintkit.hooks.scripts import NAMES, Hook, Owner
from lintkit.model.errors import LintkitError
from lintkit.processes.context import Context
from lintkit.report.commands import own_program
from lintkit.report.escape import shell_command, visible
from lintkit.tools.hooks.build import hook_config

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
    add_shared_argument(parser)


def add_shared_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--shared",
        action="store_true",
        help="go ahead even where core.hooksPath names a folder that all your repositories use",
    )


def run(context: Context, args: argparse.Namespace) -> int:
    repo = Repository()
    hooks = [Hook(repo, name) for name in NAMES]
    replaced, stages = _runners_work(context, repo, hooks)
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
        write(f"{visible(system.relative_name(hook.path))}: {outcome}\n")
    for stage, names in stages.items():
        write(f"The {stage} stage stays with {runner}: {visible(', '.join(names))}\n")
    if fixes_commits(repo):
        write("The commit hook fixes what is staged. To only check: lintkit install --no-fix\n")
    return status


def _runners_work(
    context: Context, repo: Repository, hooks: list[Hook]
) -> tuple[list[Hook], dict[str, list[str]]]:
    """The hooks that lintkit can take from pre-commit or prek, and the stages that it cannot."""
    if not any(hook.started_by for hook in hooks):
        return [], {}
    snapshot = WorkTree(repo)
    config = load(snapshot).config
    replaced = [hook for hook in hooks if config.pre_commit and can_replace(hook, snapshot)]
    # Read before any change, so that a config that only prek understands is refused.
    return replaced, stages_left(hook_config(context, config, snapshot).hooks) if replaced else {}


def require_own_folder(repo: Repository, hook: Hook, args: argparse.Namespace) -> None:
    folder = os.path.dirname(hook.path)
    inside = os.path.realpath(folder).startswith(repo.root + os.sep)
    if hooks_path_scope(repo) in ("global", "system") and not inside and not args.shared:
        raise LintkitError(
            f"core.hooksPath has all your repositories use the hooks in {folder}. "
            "To change them for all, pass --shared."
        )
