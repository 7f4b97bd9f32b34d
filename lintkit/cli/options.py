"""The options that `check` and `fix` share, and the selection that they make."""

import argparse
import os
import re
from typing import TYPE_CHECKING

from lintkit import selection as selections
from lintkit.errors import LintkitError
from lintkit.git.base import in_ci, look_up
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Index, Snapshot
from lintkit.git.work_tree import WorkTree
from lintkit.selection import Selection

if TYPE_CHECKING:
    from lintkit.config.load import Loaded

FORMATS = ("text", "json", "patch", "github", "sarif", "gitlab")


def add_selection_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "what to judge", "By default: the work tree, against where HEAD left the base branch."
    )
    add = group.add_argument
    add("paths", nargs="*", metavar="PATH", help="judged whole, unless with --base or --staged")
    one = group.add_mutually_exclusive_group().add_argument
    one("--base", metavar="REF", help="compare with the merge base of HEAD and REF")
    one("--staged", action="store_true", help="judge the index, against HEAD")
    one("--all", action="store_true", help="judge every file whole")
    add("--whole-files", action="store_true", help="judge changed files with their old problems")
    add("--target", metavar="BRANCH", help="the branch that this will merge into")
    add("--pr-body", metavar="FILE", help="the pull request's description, to judge too")


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to run").add_argument
    for flag, verb in (("--only", "run only"), ("--skip", "leave out")):
        purpose = f"{verb} this tool or rule (repeatable)"
        add(flag, action="extend", type=_names, default=[], metavar="NAME", help=purpose)
    add("--config", metavar="FILE", help="use this config, not the repository's")
    add("--format", choices=FORMATS, help="default: text, or github under GitHub Actions")
    add("--color", choices=("auto", "always", "never"), default="auto", help="default: auto")
    add("--jobs", "-j", type=positive, metavar="N", help="files at once (default: one a core)")
    add("--no-cache", action="store_true", help="neither use nor store earlier verdicts")
    add("--shard", type=_shard, metavar="I/N", help="judge only the I-th of N even shares")


def _names(text: str) -> list[str]:
    return text.split(",")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N with I from 1 to N, such as 2/4")
    return int(found[1]), int(found[2])


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def select(args: argparse.Namespace, proposed: bool = False) -> tuple[Selection, "Loaded"]:
    """With `proposed`, a GitHub event's commit is judged in place of the work tree."""
    if in_actions() and not args.staged:
        selection, loaded = _select_in_actions(args, proposed)
    else:
        selection, loaded = _select_by_options(args)
    return refine(selection, args), loaded


def _select_in_actions(args: argparse.Namespace, proposed: bool) -> tuple[Selection, "Loaded"]:
    from lintkit.config.load import load
    from lintkit.github import event
    from lintkit.github import selection as github

    happened = event.load()
    github.lend_token_to_git()
    if args.paths or args.all or args.base is not None:
        selection, loaded = _select_by_options(args)
        if happened.subject:
            selection = selection._replace(target=github.target(happened))
    else:
        repo = Repository()
        snapshot = github.proposed_commit(repo, happened) if proposed else WorkTree(repo)
        loaded = load(snapshot, args.config)
        selection = github.since_base(snapshot, happened, args.target or loaded.config.base)
    wanted = "pull-request" in set(args.only or ["pull-request"]) - set(args.skip)
    live = wanted and bool(loaded.config.pull_request.sections) and not args.pr_body
    return selection._replace(pull_request_body=github.description(happened, live)), loaded


def _select_by_options(args: argparse.Namespace) -> tuple[Selection, "Loaded"]:
    repo = Repository()
    paths = tuple(dict.fromkeys(repo.path_of(name) for name in args.paths))
    snapshot = Index(repo) if args.staged else WorkTree(repo, paths)
    # Imported only now, so that git lists the files meanwhile.
    from lintkit.config.load import load

    loaded = load(snapshot, args.config)
    selection = _compare(args, snapshot, loaded.config.base)
    if paths:
        _require_known(paths, selection)
        selection = selection._replace(paths=paths)
    return selection._replace(all_if_unchanged=in_ci()), loaded


def refine(selection: Selection, args: argparse.Namespace) -> Selection:
    """Applies the options that hold however the selection was made."""
    if args.target:
        selection = selection._replace(target=args.target.removeprefix("refs/heads/"))
    if args.pr_body:
        from lintkit.config.formats import decode

        with open(args.pr_body, "rb") as file:
            selection = selection._replace(pull_request_body=decode(file.read(), args.pr_body))
    return selection._replace(whole_files=args.whole_files)


def _compare(args: argparse.Namespace, snapshot: Index, configured: str | None) -> Selection:
    repo = snapshot.repo
    if args.staged:
        return selections.staged(snapshot)
    if args.base is not None:
        if not args.base:
            raise LintkitError("--base is empty. Is the variable that it comes from set?")
        return selections.since(snapshot, args.base)._replace(fix_options=("--base", args.base))
    if not args.all and not args.paths:
        options = ("--target", args.target) if args.target else ()
        return selections.since(snapshot, args.target or configured)._replace(fix_options=options)
    base = look_up(repo, configured) if configured else None
    target = (base.branch if base else configured) or selections.default_target(repo)
    if args.paths:
        return selections.whole(snapshot, target, "the named paths")._replace(fix_options=())
    return selections.whole(snapshot, target)


def _require_known(paths: tuple[str, ...], selection: Selection) -> None:
    repo = selection.snapshot.repo
    snapshots: tuple[Snapshot, ...] = (selection.snapshot, *selection.bases)
    for path in paths:
        on_disk = os.path.lexists(repo.on_disk(path))
        if on_disk and (
            isinstance(selection.snapshot, WorkTree) or os.path.isdir(repo.on_disk(path))
        ):
            continue
        if not any(
            path in one.files or path in one.links
            or any(other.startswith(f"{path}/") for other in one.files) for one in snapshots
        ):
            raise LintkitError(f"{path} is not staged" if on_disk else f"{path} does not exist")
