"""Turns an event into a selection, fetching only the commits that it takes."""

import contextlib
import os
import sys

from msgspec import Struct

from lintkit.git import remote
from lintkit.git.base import Base, branch_name, default_branch, merge_bases
from lintkit.git.repository import GitError, Repository, branch_of
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.github.actions import runner
from lintkit.github.actions.event import Event, MergeGroup, PullRequest, Push, Sha
from lintkit.model.errors import LintkitError
from lintkit.report.escape import visible
from lintkit.selection import compare
from lintkit.selection.selection import Selection

# A check has other ways to its verdict, so it does not sit out a rate limit.
_PATIENCE = 3


class _Reference(Struct):
    sha: Sha


class _Comparison(Struct):
    merge_base_commit: _Reference


def git_credentials() -> dict[str, str]:
    """Lets git fetch from a private repository whose checkout kept no credentials."""
    if (token := runner.token()) and (server := os.environ.get("GITHUB_SERVER_URL")):
        return remote.credentials(server, token)
    return {}


def proposed_commit(repo: Repository, event: Event) -> Commit:
    """What the event is about: for a pull request its head, not the test merge."""
    if event.name == "pull_request_target":
        raise LintkitError(
            "a pull request's config chooses commands to run, which is not safe with the secrets "
            "of pull_request_target. Check on pull_request, and post from workflow_run."
        )
    match event.subject:
        case PullRequest(head=head):
            name = head.sha
        case MergeGroup(head_sha=name):
            pass
        case Push(after=name) if _exists(name):
            pass
        case _:
            name = _checked_out(repo)
    return Commit(repo, remote.fetch_commit(repo, name, "the commit to judge"))


def since_base(snapshot: Snapshot, event: Event, trunk: str | None) -> Selection:
    """`snapshot` against the event's base. `trunk` stands in for the default branch."""
    repo = snapshot.repo
    head = snapshot.id if isinstance(snapshot, Commit) else _checked_out(repo)
    what = f"commit {head[:10]}" if isinstance(snapshot, Commit) else "the work tree"
    trunk = branch_name(trunk) if trunk else event.default_branch
    match event.subject:
        case PullRequest() as pull:
            name = pull.base.ref
            commits = _fork_points(repo, name, _base_tip(repo, pull), head)
        case MergeGroup(base_sha=base):
            name, commits = "the merge queue", [remote.fetch_commit(repo, base, "the base")]
        case Push(after=after) if not _exists(after):
            return compare.between(snapshot, [head], what, "itself, as a ref was deleted", None)
        case Push() as push if found := _before_push(repo, push, trunk, head):
            name, commits = found
        case _ if event.name == "schedule":
            return compare.whole(snapshot, target(event), what)
        case _:
            name = trunk or default_branch(repo) or ""
            commits = _left_trunk(repo, name, head)
    selection = compare.between(snapshot, commits, what, name, target(event))
    # With no commits of its own, such as a tag on the trunk, there is only the whole tree to judge.
    return selection._replace(all_if_unchanged=commits == [head])


def target(event: Event) -> str | None:
    """The branch that the event's commit is for. None for a tag."""
    match event.subject:
        case PullRequest(base=base):
            return base.ref
        case MergeGroup(base_ref=ref):
            return branch_name(ref)
        case Push(ref=ref):
            return branch_of(ref)
    return branch_of(runner.variable("GITHUB_REF"))


def description(event: Event, live: bool) -> str | None:
    """The pull request's description. A re-run repeats the old event, so `live` asks GitHub."""
    pull = event.subject
    if not isinstance(pull, PullRequest):
        return None
    if live:
        from lintkit.github.api import Api

        try:
            pull = Api(_PATIENCE).get(f"pulls/{pull.number}", PullRequest, "pull-requests: read")
        except LintkitError as error:
            problem = f"cannot read the description as it now stands: {error}"
            if os.environ.get("GITHUB_RUN_ATTEMPT", "1") != "1":
                raise LintkitError(f"this is a re-run, and lintkit {problem}") from None
            note = f"lintkit: judging the event's description, and {visible(problem)}"
            print(runner.defused(note), file=sys.stderr)
    return pull.body or ""


def _base_tip(repo: Repository, pull: PullRequest) -> str:
    """Not `base.sha`, which can be older than commits that the author has merged in."""
    merge = _checked_out(repo)
    parents = repo.parents(merge)
    if parents[1:] == [pull.head.sha] and merge == os.environ.get("GITHUB_SHA", merge):
        return parents[0]
    return remote.fetch_branch(repo, pull.base.ref)


def _before_push(repo: Repository, push: Push, trunk: str | None,
                 head: str) -> tuple[str, list[str]] | None:
    """What a push added to. None for a new branch, a tag or a rewritten side branch."""
    branch = branch_of(push.ref)
    if not branch or not _exists(push.before) or (push.forced and branch != trunk):
        return None
    try:
        before = remote.fetch_commit(repo, push.before, "the commit before the push")
        commits = _fork_points(repo, branch, before, head) if push.forced else [before]
    except LintkitError:
        return None
    if trunk and branch != trunk:
        # What the push merged in from the trunk is not the author's either.
        now = _left_trunk(repo, trunk, head)
        if now and now != _left_trunk(repo, trunk, before):
            return f"{branch} before the push, and {trunk}", [*now, before]
    return f"{branch} before the push", commits


def _left_trunk(repo: Repository, trunk: str, head: str) -> list[str]:
    """Where `head` left the branch `trunk`. Nothing if they share no history."""
    if not trunk:
        raise LintkitError("the event names no default branch. Set `base` in the config.")
    tip = remote.fetch_branch(repo, trunk)
    try:
        return _fork_points(repo, trunk, tip, head)
    except GitError:
        raise
    except LintkitError:
        return []


def _fork_points(repo: Repository, name: str, tip: str, head: str) -> list[str]:
    """The merge bases. Asking GitHub saves a shallow clone from fetching history to find them."""
    near = tip in (head, *repo.parents(head))
    if repo.shallow and not near and runner.token():
        from lintkit.github.api import Api

        with contextlib.suppress(LintkitError):
            path = f"compare/{tip}...{head}"
            answer = Api(_PATIENCE).get(path, _Comparison, "contents: read", per_page="1")
            return [remote.fetch_commit(repo, answer.merge_base_commit.sha, "the merge base")]
    return merge_bases(repo, Base(name, remote.fetch_commit(repo, tip, "the base"), None), [head])


def _checked_out(repo: Repository) -> str:
    if head := repo.commit("HEAD"):
        return head
    raise LintkitError("no commit is checked out. Put actions/checkout before this step.")


def _exists(sha: str) -> bool:
    return bool(sha.strip("0"))
