"""What to judge, what to compare it with, and where it is going.

The command line, the hooks and GitHub differ only in the selection that they make.
"""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.git import base as bases
from lintkit.git.index import Index
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.errors import LintkitError

#: The target when it is the default branch, whose name only a pin makes worth finding out.
DEFAULT_BRANCH = "the default branch"


class Selection(NamedTuple):
    snapshot: Snapshot
    #: A problem that any of these had is old. With none, every file is judged, and judged whole.
    bases: tuple[Snapshot, ...]
    #: The report's first line.
    description: str
    #: The branch that the snapshot is meant for; None for a tag or a detached HEAD.
    target: str | None
    #: What `lintkit fix` needs, besides `paths`, to make the same selection.
    fix_options: tuple[str, ...] = ()
    #: Files and folders to keep to, from the root. None means all.
    paths: tuple[str, ...] | None = None
    #: Judge the changed files whole, with their old problems.
    whole_files: bool = False
    #: Judge everything if nothing differs from the bases: in CI that means a wrong base.
    all_if_unchanged: bool = False
    #: The description of the pull request, if there is one.
    pull_request_body: str | None = None


def is_chosen(check: str, only: Sequence[str], skip: Sequence[str]) -> bool:
    return check not in skip and (not only or check in only)


def staged(index: Index) -> Selection:
    repo = index.repo
    heads = repo.heads()
    compared = {0: "the empty tree", 1: "HEAD"}.get(len(heads), "every parent of the merge")
    description = f"the staged files against {compared}"
    return Selection(
        index, _snapshots(repo, heads), description, repo.current_branch(), ("--staged", )
    )


def whole(snapshot: Snapshot, target: str | None, what: str = "the work tree") -> Selection:
    return Selection(
        snapshot, (), f"{what}, with no base: files are judged whole", target, ("--all", )
    )


def since(snapshot: Snapshot, ref: str | None, what: str = "the work tree") -> Selection:
    """`snapshot` against where it left `ref`, or the default branch. The target is that branch."""
    repo = snapshot.repo
    heads = [snapshot.id] if isinstance(snapshot, Commit) else repo.heads()
    if not heads:
        first = between(snapshot, [], what, "", ref or repo.current_branch())
        return first._replace(fix_options=())
    if ref == "HEAD" and len(heads) > 1:
        return between(snapshot, heads, what, "every parent of the merge", DEFAULT_BRANCH)
    ref = ref or bases.default_branch(repo)
    if ref is None:
        raise LintkitError(
            "cannot tell the default branch. Pass --base or --all, or set `base` in the config."
        )
    base = bases.find(repo, ref)
    commits = bases.merge_bases(repo, base, heads)
    return between(snapshot, commits, what, base.name, base.branch or DEFAULT_BRANCH)


def between(
    snapshot: Snapshot, commits: Sequence[str], what: str, base_name: str, target: str | None
) -> Selection:
    """`snapshot` against exactly `commits`, or against the empty tree if there are none."""
    compared = f"{base_name} ({commits[0][:10]})" if commits else "the empty tree"
    return Selection(
        snapshot,
        _snapshots(snapshot.repo, commits),
        f"{what} against {compared}",
        target,
        ("--base", commits[0][:12]) if commits else ("--all", ),
    )


def _snapshots(repo: Repository, commits: Sequence[str]) -> tuple[Snapshot, ...]:
    return tuple(Commit(repo, commit) for commit in commits) or (Snapshot(repo), )
