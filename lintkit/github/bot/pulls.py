"""Finds the pull request that an event is about. A report is never asked: it could lie."""

from msgspec import Struct

from lintkit.github.actions.event import Event, PullRequest, WorkflowRun
from lintkit.github.bot.api import Api, ApiError
from lintkit.github.report import Report
from lintkit.model.errors import LintkitError

READ = "pull-requests: read"


class NothingToDo(Exception):
    """A command has no business here, which is no failure. The message says why."""


class ChangedFile(Struct):
    """Stands for a file in a pull request's diff."""

    filename: str
    sha: str | None = None
    patch: str | None = None  # large and binary files have none


def changed_files(api: Api, pull: PullRequest) -> dict[str, ChangedFile] | None:
    """Lists the files by path, or gives None if the diff is too large for GitHub to list."""
    try:
        listed = api.items(f"pulls/{pull.number}/files", list[ChangedFile], READ)
    except ApiError as error:
        if error.status != 422:
            raise
        return None
    return {file.filename: file for file in listed}


def open_pulls(api: Api, event: Event) -> list[PullRequest]:
    """Lists the open pull requests, as they now stand, whose head is still the event's commit."""
    match event.subject:
        case PullRequest(number=number, head=head):
            sha, found = head.sha, [api.get(f"pulls/{number}", PullRequest, READ)]
        case WorkflowRun(head_sha=sha, head_branch=branch, head_repository=source) if source:
            # The event lists no pull requests for a fork.
            label = f"{source.full_name.partition('/')[0]}:{branch}"
            found = [
                pull
                for pull in api.items("pulls", list[PullRequest], READ, head=label)
                if pull.head.repo and pull.head.repo.full_name == source.full_name
            ]
        case _:
            return []
    return [pull for pull in found if pull.state == "open" and pull.head.sha == sha]


def reported_pull(api: Api, event: Event, report: Report) -> PullRequest:
    checked_on = event.subject.event if isinstance(event.subject, WorkflowRun) else event.name
    if not checked_on.startswith("pull_request"):
        raise NothingToDo(f"the check ran on {checked_on}, not on a pull request")
    found = open_pulls(api, event)
    if not found:
        raise NothingToDo("the branch has moved since the check, or has no open pull request")
    if len(found) > 1:
        raise NothingToDo("the branch has several pull requests, and the run does not say which")
    if report.commit not in (None, found[0].head.sha):
        raise LintkitError(f"the report is of {report.commit}, not of the pull request's head")
    return found[0]
