"""Turns the trigger of a CI job into a selection, fetching only the commits that it takes."""

import contextlib

from lintkit.git import remote
from lintkit.git.base import Base, branch_name, default_branch, look_up, merge_bases
from lintkit.git.repository import GitError, Repository
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.errors import LintkitError
from lintkit.selection import compare
from lintkit.selection.selection import Selection
from lintkit.selection.trigger import Deletion, Proposal, Push, Queued, Schedule, Trigger


def proposed_commit(repo: Repository, trigger: Trigger) -> Commit:
    name = trigger.commit or _checked_out(repo)
    return Commit(repo, remote.fetch_commit(repo, name, "the commit to judge"))


def since_base(snapshot: Snapshot, trigger: Trigger, trunk: str | None) -> Selection:
    """Selects `snapshot` against the trigger's base. `trunk` stands in for the default branch."""
    repo = snapshot.repo
    head = snapshot.id if isinstance(snapshot, Commit) else _checked_out(repo)
    what = f"commit {head[:10]}" if isinstance(snapshot, Commit) else "the work tree"
    trunk = branch_name(trunk) if trunk else trigger.default_branch
    history = _History(repo, trigger)
    match trigger.cause:
        case Proposal(branch=name) as proposal:
            commits = history.fork_points(name, history.base_tip(proposal), head)
        case Queued(base=base):
            name, commits = "the merge queue", [remote.fetch_commit(repo, base, "the base")]
        case Deletion():
            return compare.between(snapshot, [head], what, "itself, as a ref was deleted", None)
        case Push() as push if found := history.before_push(push, trunk, head):
            name, commits = found
        case Schedule():
            return compare.whole(snapshot, trigger.target, what)
        case _:
            name = trunk or default_branch(repo) or ""
            commits = history.left_trunk(name, head)
    selection = compare.between(snapshot, commits, what, name, trigger.target)
    # With no commits of its own, such as a tag on the trunk, there is only the whole tree to judge.
    return selection._replace(all_if_unchanged=commits == [head])


def refresh(repo: Repository, ref: str) -> None:
    """Fetches `ref` if it is a branch of `origin`, as a runner's clone may be an earlier job's."""
    base = look_up(repo, ref)
    if base and base.branch and base.name.endswith(f"{remote.NAME}/{base.branch}"):
        with contextlib.suppress(GitError):  # the job may have fetched it, and kept no credentials
            remote.fetch_branch(repo, base.branch)


class _History:
    def __init__(self, repo: Repository, trigger: Trigger) -> None:
        self._repo = repo
        self._trigger = trigger

    def base_tip(self, proposal: Proposal) -> str:
        merge = _checked_out(self._repo)
        parents = self._repo.parents(merge)
        if parents[1:] == [self._trigger.commit] and proposal.checkout in (None, merge):
            return parents[0]
        return proposal.base or remote.fetch_branch(self._repo, proposal.branch)

    def before_push(self, push: Push, trunk: str | None, head: str) -> tuple[str, list[str]] | None:
        """Finds what a push added to.

        Gives None if that is lost, or if it rewrote a side branch.
        """
        try:
            before = remote.fetch_commit(self._repo, push.before, "the commit before the push")
            kept = self.fork_points(push.branch, before, head) if push.may_be_forced else [before]
        except LintkitError:
            return None
        if trunk and push.branch != trunk:
            if kept != [before]:
                return None
            # What the push merged in from the trunk is not the author's either.
            now = self.left_trunk(trunk, head)
            if now and now != self.left_trunk(trunk, before):
                return f"{push.branch} before the push, and {trunk}", [*now, before]
        return f"{push.branch} before the push", kept

    def left_trunk(self, trunk: str, head: str) -> list[str]:
        """Finds where `head` left the branch `trunk`, if they share any history."""
        if not trunk:
            raise LintkitError("the event names no default branch. Set `base` in the config.")
        tip = remote.fetch_branch(self._repo, trunk)
        try:
            return self.fork_points(trunk, tip, head)
        except GitError:
            raise
        except LintkitError:
            return []

    def fork_points(self, name: str, tip: str, head: str) -> list[str]:
        """Gives the merge bases. Asking the service saves a shallow clone from fetching history."""
        repo = self._repo
        if repo.shallow and tip not in (head, *repo.parents(head)):
            with contextlib.suppress(LintkitError):
                if answer := self._trigger.merge_base(tip, head):
                    return [remote.fetch_commit(repo, answer, "the merge base")]
        base = Base(name, remote.fetch_commit(repo, tip, "the base"), None)
        return merge_bases(repo, base, [head])


def _checked_out(repo: Repository) -> str:
    if head := repo.commit("HEAD"):
        return head
    raise LintkitError("no commit is checked out. Check the repository out before this step.")
