"""What git hooks and pre-commit call. After the hook's name come options of `lintkit check`."""

import argparse
import os
import sys

from lintkit.cli import options, output, selecting
from lintkit.git.base import in_ci
from lintkit.git.hooks import fixes_commits
from lintkit.git.index import Index
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Commit
from lintkit.model.stages import GIT_HOOKS, RUNNER_STAGES
from lintkit.processes.context import Context
from lintkit.selection import compare
lazy from lintkit.cli import fix_commit, judging
lazy from lintkit.config.load import ConfigFile, load
lazy from lintkit.engine.result import Result
lazy from lintkit.git.push import updates
lazy from lintkit.hooks import advice
lazy from lintkit.hooks.runners import run_git_hook
lazy from lintkit.selection import hook_runner
lazy from lintkit.selection.pushed import push_variables, pushed
lazy from lintkit.tools.hooks.configs import all_hooks, hook_configs

# Each hook starts git before it imports the rest of lintkit, so that both get ready at once.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hook",
        choices=(*GIT_HOOKS, "check", "fix"),
        metavar="HOOK",
        help="a git hook, such as pre-push; or, under pre-commit or prek, check or fix",
    )
    parser.add_argument("rest", nargs=argparse.REMAINDER, metavar="OPTION|FILE")


def run(context: Context, args: argparse.Namespace) -> int:
    if args.hook in RUNNER_STAGES:
        return _hand_over(context, args)
    parser = argparse.ArgumentParser(f"lintkit hook {args.hook}", allow_abbrev=False)
    parser.add_argument("names", nargs="*", metavar="FILE", help="what git or the runner passes")
    options.add_run_arguments(parser)
    parser.set_defaults(pr_body=None)
    # pre-commit puts no `--` before the names, and one may start with a dash.
    words = [
        f"./{word}" if word[:1] == "-" and os.path.lexists(word) else word for word in args.rest
    ]
    parser.parse_args(words, args)
    args.config = args.config and os.path.abspath(args.config)
    return _HOOKS[args.hook](context, args)


def _hand_over(context: Context, args: argparse.Namespace) -> int:
    index = Index(Repository())
    return run_git_hook(context, load(index).config, index, args.hook, args.rest)


def _commit(context: Context, args: argparse.Namespace) -> int:
    index = Index(Repository())
    selection = selecting.refine(compare.staged(index), args)
    config_file = load(index, args.config)
    result = judging.check(context, selection, config_file, args)
    if result.fixes and (
        fixes_commits(index.repo) or _stages_its_fixes(context, result, config_file)
    ):
        result = fix_commit.fix(context, result, config_file, args)
    return _report(result, args)


def _stages_its_fixes(context: Context, result: Result, config_file: ConfigFile) -> bool:
    """Tells whether every edit is that of a hook with prek's `stage_fixed`."""
    if not config_file.config.pre_commit:
        return False
    hooks = all_hooks(hook_configs(context, config_file.config, result.selection.snapshot))
    staging = {hook.label for hook in hooks if hook.stage_fixed}
    return all(staging.issuperset(names) for fix in result.fixes.values() for names in fix.authors)


def _merge(context: Context, args: argparse.Namespace) -> int:
    index = Index(Repository())
    # MERGE_HEAD is not written yet. git names each merged commit in a variable.
    merged = [
        name.removeprefix("GITHEAD_") for name in context.environ if name.startswith("GITHEAD_")
    ]
    parents = [*dict.fromkeys((*index.repo.heads(), *filter(None, map(index.repo.commit, merged))))]
    selection = compare.staged(index)._replace(
        bases=tuple(Commit(index.repo, parent) for parent in parents),
        base_name="every parent of the merge",
        stages=("pre-merge-commit",),
    )
    config_file = load(index, args.config)
    return _report(
        judging.check(context, selecting.refine(selection, args), config_file, args), args
    )


def _push(context: Context, args: argparse.Namespace) -> int:
    repo = Repository()
    status = 0
    # Many tags of one commit need one verdict.
    listed = updates(repo, os.fsdecode(sys.stdin.buffer.read()))
    for update in {(one.commit, one.branch): one for one in listed}.values():
        snapshot = Commit(repo, update.commit)
        config_file = load(snapshot, args.config)
        selection = selecting.refine(pushed(snapshot, update, config_file.config.base), args)
        context.push_variables = push_variables(selection, update, args.names)
        status = max(status, _report(judging.check(context, selection, config_file, args), args))
    return status


def _under_runner(context: Context, args: argparse.Namespace) -> int:
    names = [os.path.abspath(name) for name in args.names]
    repo = hook_runner.open_repository()
    paths = tuple(map(repo.path_of, names))
    snapshot = hook_runner.snapshot_for(repo, paths)
    config_file = load(snapshot, args.config)
    selection = selecting.refine(
        hook_runner.selection_for(snapshot, paths, config_file.config.base), args
    )
    selection = selection._replace(stages=())
    checked_out = not isinstance(snapshot, Commit) or snapshot.id == repo.commit("HEAD")
    if args.hook == "fix" and checked_out:
        # Only the named files: the check that follows a fix reads the work tree, untracked and all.
        result = judging.fix(
            context, selection._replace(paths=paths), config_file, args, staging=False
        )
    else:
        result = judging.check(context, hook_runner.keep_to(selection, paths), config_file, args)
    # The runner says "Passed" itself. In CI, the path of its environment is of no use to anyone.
    return _report(result, args, quiet=True, in_hook=not in_ci())


def _report(
    result: Result, args: argparse.Namespace, quiet: bool = False, in_hook: bool = True
) -> int:
    if result.findings or result.failures or result.fixed or not (quiet or result.unchanged):
        folder = advice.folder_of_user(result.selection.snapshot.repo)
        audience = judging.audience(args, in_hook)._replace(folder=folder)
        advice.adjust(result)
        output.show(result, args, audience)
    return result.exit_status


_HOOKS = {
    "pre-commit": _commit,
    "pre-merge-commit": _merge,
    "pre-push": _push,
    "check": _under_runner,
    "fix": _under_runner,
}
