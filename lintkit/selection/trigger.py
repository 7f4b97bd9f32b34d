"""Says why a CI job runs, in terms that GitHub and GitLab share."""

from collections.abc import Callable
from typing import NamedTuple


class Proposal(NamedTuple):
    """Describes a pull request or a merge request."""

    branch: str  # that it will merge into
    #: A commit of that branch from which the head has all that it took. None for its tip.
    base: str | None = None
    #: The commit that the service checks out, which may be a test merge of the head.
    checkout: str | None = None


class Queued(NamedTuple):
    """Describes an entry of a merge queue or a merge train."""

    base: str


class Push(NamedTuple):
    """Describes a push to a branch that was there before."""

    branch: str
    before: str
    may_be_forced: bool


class Deletion:
    """Describes a push that deleted a branch or a tag."""


class Schedule:
    """Describes a run by the clock."""


Cause = Proposal | Queued | Push | Deletion | Schedule


class Trigger(NamedTuple):
    #: None for a run with no range of its own: a new branch, a tag, or one started by hand.
    cause: Cause | None
    #: What it is about: for a proposal its head, not the test merge. None for the checkout.
    commit: str | None
    #: The branch that the commit is for. None for a tag.
    target: str | None
    default_branch: str | None
    #: Asks the service for the merge base of two commits. It need not know.
    merge_base: Callable[[str, str], str | None] = lambda tip, head: None


def existing(commit: str) -> str | None:
    """Gives None for the zeros by which both services name a commit that is not there."""
    return commit if commit.strip("0") else None
