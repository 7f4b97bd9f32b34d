"""Reads the event that started a workflow, and the objects that it shares with the API."""

from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from lintkit.config.formats import decode
from lintkit.github.actions.runner import variable
from lintkit.model.errors import LintkitError

#: Checked, because these go on git's command line.
Sha = Annotated[str, Meta(pattern=r"\A([0-9a-f]{40}|[0-9a-f]{64})\Z")]
Ref = Annotated[str, Meta(pattern=r"\A[^\x00-\x20:*]+\Z")]


class Project(Struct):
    """Stands for a repository on GitHub."""

    full_name: str = ""
    default_branch: Ref | None = None


class Side(Struct):
    sha: Sha
    ref: Ref
    repo: Project | None = None  # None once a fork is deleted


class PullRequest(Struct):
    number: int
    head: Side
    base: Side
    body: str | None = None
    state: str = "open"
    maintainer_can_modify: bool = False


class MergeGroup(Struct):
    head_sha: Sha
    base_sha: Sha
    base_ref: Ref


class WorkflowRun(Struct):
    event: str
    head_sha: Sha
    head_branch: str | None = None
    head_repository: Project | None = None


class Push(Struct):
    ref: Ref
    before: Sha
    after: Sha
    forced: bool = False


class _Payload(Struct):
    repository: Project | None = None
    pull_request: PullRequest | None = None
    merge_group: MergeGroup | None = None
    workflow_run: WorkflowRun | None = None


class Event(NamedTuple):
    name: str
    #: What it is about. None for an event with no commits of its own, such as a schedule.
    subject: PullRequest | MergeGroup | WorkflowRun | Push | None
    default_branch: str | None


def load() -> Event:
    name, path = variable("GITHUB_EVENT_NAME"), variable("GITHUB_EVENT_PATH")
    try:
        with open(path, "rb") as file:
            text = decode(file.read(), path)
        payload = msgspec.json.decode(text, type=_Payload)
        event = Event(name, None, (payload.repository or Project()).default_branch)
        if name == "push":
            return event._replace(subject=msgspec.json.decode(text, type=Push))
    except OSError as error:
        raise LintkitError(f"cannot read the event file {path}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise LintkitError(f"the event file {path} is broken: {error}") from None
    key = "pull_request" if name.startswith("pull_request") else name
    if key not in ("pull_request", "merge_group", "workflow_run"):
        return event
    if getattr(payload, key) is None:
        raise LintkitError(f"the event file {path} is broken: a {name} event has no `{key}`")
    return event._replace(subject=getattr(payload, key))
