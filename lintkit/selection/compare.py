"""Makes selections: a snapshot, and the commits that it is compared with."""

from collections.abc import Sequence

from lintkit.git import base as bases
from lintkit.git.index import Index
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.errors import LintkitError
from lintkit.selection.selection import DEFAULT_BRANCH, Selection


def staged(index: Index) -> Selection:
    repo = index.repo
    heads = repo.heads()
    compared = {0: "the empty tree", 1: "HEAD"}.get(len(heads), "every parent of the merge")
    return Selection(
        index,
        _snapshots(repo, heads),
        "the staged files",
        compared,
        repo.current_branch(),
        ("--staged",),
        calls_as_declared=True,
    )


def whole(snapshot: Snapshot, target: str | None, what: str = "the work tree") -> Selection:
    return Selection(snapshot, (), what, "", target, ("--all",))


def since(snapshot: Snapshot, ref: str | None, what: str = "the work tree") -> Selection:
    """Selects `snapshot` against where it left `ref` or the default branch, which is the target."""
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
    """Selects `snapshot` against exactly `commits`, or against the empty tree if there are none."""
    snapshots = _snapshots(snapshot.repo, commits)
    return Selection(
        snapshot,
        snapshots,
        what,
        labelled(base_name, snapshots[0]),
        target,
        ("--base", commits[0][:12]) if commits else ("--all",),
    )


def labelled(name: str, base: Snapshot) -> str:
    return f"{name} ({base.id[:10]})" if isinstance(base, Commit) else "the empty tree"


def _snapshots(repo: Repository, commits: Sequence[str]) -> tuple[Snapshot, ...]:
    return tuple(Commit(repo, commit) for commit in commits) or (Snapshot(repo),)
