"""Makes the selection that a command line asks for."""

import argparse
import os

from lintkit.cli.options import in_actions
from lintkit.git.base import branch_name, in_ci, look_up
from lintkit.git.index import Index
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import LintkitError
from lintkit.model.paths import folders_above, within
from lintkit.selection import compare
from lintkit.selection.selection import DEFAULT_BRANCH, Selection, is_chosen
lazy from lintkit.config.formats import decode
lazy from lintkit.config.load import ConfigFile, load
lazy from lintkit.git.work_tree import WorkTree
lazy from lintkit.github.actions import event, runner
lazy from lintkit.github.actions.trigger import require_unprivileged, trigger_of
lazy from lintkit.github.bot import questions
lazy from lintkit.selection import ci, gitlab
lazy from lintkit.selection.trigger import Trigger


def select(args: argparse.Namespace, proposed: bool = False) -> tuple[Selection, ConfigFile]:
    """Chooses what to judge: with `proposed`, a CI job's own commit in place of the work tree."""
    if in_actions() and not args.staged:
        selection, config_file = _select_in_actions(args, proposed)
    elif os.environ.get("GITLAB_CI") == "true" and not args.staged:
        selection, config_file = _select_in_gitlab(args, proposed)
    else:
        selection, config_file = _select_by_options(args, Repository())
    return refine(selection, args), config_file


def _select_in_actions(args: argparse.Namespace, proposed: bool) -> tuple[Selection, ConfigFile]:
    started_by = event.load()
    if proposed and not _chooses_files(args):
        require_unprivileged(started_by)
    repo = Repository(env=runner.git_credentials())
    trigger = trigger_of(started_by)._replace(merge_base=questions.merge_base)
    selection, config_file = _select_in_ci(args, repo, trigger, proposed)
    wanted = is_chosen("pull-request", args.only, args.skip)
    live = wanted and bool(config_file.config.pull_request.sections) and not args.pr_body
    body = questions.description(started_by, live)
    return selection._replace(pull_request_body=body), config_file


def _select_in_gitlab(args: argparse.Namespace, proposed: bool) -> tuple[Selection, ConfigFile]:
    repo = Repository()
    if trigger := gitlab.trigger(repo):
        return _select_in_ci(args, repo, trigger, proposed)
    return _select_by_options(args, repo)


def _select_in_ci(
    args: argparse.Namespace, repo: Repository, trigger: Trigger, proposed: bool
) -> tuple[Selection, ConfigFile]:
    if _chooses_files(args):
        if args.base:
            ci.refresh(repo, args.base)
        selection, config_file = _select_by_options(args, repo)
        target = trigger.target if trigger.commit else selection.target
        return selection._replace(target=target), config_file
    snapshot = ci.proposed_commit(repo, trigger) if proposed else WorkTree(repo)
    config_file = load(snapshot, args.config)
    return ci.since_base(snapshot, trigger, args.target or config_file.config.base), config_file


def _chooses_files(args: argparse.Namespace) -> bool:
    return bool(args.paths or args.all or args.base is not None)


def _select_by_options(args: argparse.Namespace, repo: Repository) -> tuple[Selection, ConfigFile]:
    paths = tuple(dict.fromkeys(repo.path_of(name) for name in args.paths))
    snapshot = Index(repo) if args.staged else WorkTree(repo, paths)
    # Imported only now, so that git lists the files meanwhile.
    config_file = load(snapshot, args.config)
    selection = _compare(args, snapshot, config_file.config.base)
    if paths:
        _require_known(paths, selection)
        selection = selection._replace(paths=paths)
    return selection._replace(all_if_unchanged=in_ci()), config_file


def refine(selection: Selection, args: argparse.Namespace) -> Selection:
    """Applies the options that hold however the selection was made."""
    if args.target:
        selection = selection._replace(target=branch_name(args.target))
    if args.pr_body:
        with open(args.pr_body, "rb") as file:
            selection = selection._replace(pull_request_body=decode(file.read(), args.pr_body))
    return selection._replace(whole_files=args.whole_files)


def _compare(args: argparse.Namespace, snapshot: Snapshot, configured: str | None) -> Selection:
    repo = snapshot.repo
    if isinstance(snapshot, Index):
        return compare.staged(snapshot)
    if args.base is not None:
        if not args.base:
            raise LintkitError("--base is empty. Is the variable that it comes from set?")
        return compare.since(snapshot, args.base)._replace(fix_options=("--base", args.base))
    if not args.all and not args.paths:
        options = ("--target", args.target) if args.target else ()
        return compare.since(snapshot, args.target or configured)._replace(fix_options=options)
    base = look_up(repo, configured) if configured else None
    target = (base.branch if base else branch_name(configured or "")) or DEFAULT_BRANCH
    if args.paths:
        return compare.whole(snapshot, target, "the named paths")._replace(fix_options=())
    return compare.whole(snapshot, target)


def _require_known(paths: tuple[str, ...], selection: Selection) -> None:
    """Refuses a path that neither exists nor was deleted, and paths that hold no file at all."""
    snapshot = selection.snapshot
    held = {
        folder
        for one in (snapshot, *selection.bases)
        for path in within(one.paths(), paths)
        for folder in folders_above(path)
    }
    for path in (path for path in paths if path and path not in held):
        name = snapshot.repo.on_disk(path)
        if not os.path.lexists(name):
            raise LintkitError(f"{path} does not exist")
        if isinstance(snapshot, Index) and not os.path.isdir(name):
            raise LintkitError(f"{path} is not staged")
        if not held:
            raise LintkitError(f"{path} has nothing to judge: it is empty, ignored or a submodule")
