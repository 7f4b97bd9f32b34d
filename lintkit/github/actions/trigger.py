"""Puts an event in the terms that selections are made from."""

import os

from lintkit.git.base import branch_name
from lintkit.git.repository import branch_of
from lintkit.github.actions import runner
from lintkit.github.actions.event import Event, MergeGroup, PullRequest, Push
from lintkit.model.errors import LintkitError
from lintkit.selection import trigger
from lintkit.selection.trigger import Trigger, existing


def trigger_of(event: Event) -> Trigger:
    cause: trigger.Cause | None = None
    commit: str | None = None
    target: str | None
    match event.subject:
        case PullRequest(head=head, base=base):
            # Not `base.sha`, which can be older than commits that the author has merged in.
            cause = trigger.Proposal(base.ref, checkout=os.environ.get("GITHUB_SHA"))
            commit, target = head.sha, base.ref
        case MergeGroup() as group:
            cause = trigger.Queued(group.base_sha)
            commit, target = group.head_sha, branch_name(group.base_ref)
        case Push() as push:
            commit, target = existing(push.after), branch_of(push.ref)
            if not commit:
                cause = trigger.Deletion()
            elif target and existing(push.before):
                cause = trigger.Push(target, push.before, push.forced)
        case _:
            cause = trigger.Schedule() if event.name == "schedule" else None
            target = branch_of(runner.variable("GITHUB_REF"))
    return Trigger(cause, commit, target, event.default_branch)


def require_unprivileged(event: Event) -> None:
    """Stands before judging the event's own commit."""
    if event.name == "pull_request_target":
        raise LintkitError(
            "a pull request's config chooses commands to run, which is not safe with the secrets "
            "of pull_request_target. Check on pull_request, and post from workflow_run."
        )
