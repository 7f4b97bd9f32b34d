"""Fails a commit status on pull requests whose passing checks have grown old."""

import datetime
import fnmatch
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from lintkit.github.actions.event import Event, MergeGroup, PullRequest, WorkflowRun
from lintkit.github.bot.api import Api, ApiError
from lintkit.github.bot.pulls import READ, open_pulls
from lintkit.report.text import plural

CONTEXT = "lintkit/expire"
_Time = Annotated[datetime.datetime, Meta(tz=True)]


class Policy(NamedTuple):
    days: int
    #: Patterns of the names of the checks that age, and of those that do not.
    only: Sequence[str]
    skip: Sequence[str]

    def covers(self, name: str) -> bool:
        def among(patterns: Sequence[str]) -> bool:
            return any(name == one or fnmatch.fnmatchcase(name, one) for one in patterns)

        return among(self.only or ["*"]) and not among(self.skip)


class _CheckRun(Struct):
    id: int
    name: str
    conclusion: str | None = None
    completed_at: _Time | None = None


class _CheckRuns(Struct):
    check_runs: list[_CheckRun]


class _Status(Struct):
    context: str
    state: str
    updated_at: _Time
    description: str | None = None


class _Statuses(Struct):
    statuses: list[_Status]  # the latest of each context


def expire(api: Api, event: Event, policy: Policy) -> Iterator[str]:
    """Says what it does, as it goes. Fresh commits get a pass, so the status can be required."""
    if isinstance(event.subject, MergeGroup):
        commits = {event.subject.head_sha: "the merge queue"}
    elif isinstance(event.subject, PullRequest | WorkflowRun):
        commits = {pull.head.sha: f"#{pull.number}" for pull in open_pulls(api, event)}
    else:
        pulls = api.items("pulls", list[PullRequest], READ, state="open")
        commits = {pull.head.sha: f"#{pull.number}" for pull in pulls}
    failed = []
    for commit, name in commits.items():
        try:
            if change := _update(api, commit, policy):
                yield f"{name}: {change}"
        except ApiError as error:
            if error.status not in (404, 422):  # these are about one commit; others will repeat
                raise
            failed.append(f"{name}: {error}")
    if failed:
        raise ApiError("\n".join(failed))
    yield f"looked at {plural(len(commits), 'commit')}"


def _update(api: Api, commit: str, policy: Policy) -> str | None:
    pages = api.pages(f"commits/{commit}/status", _Statuses, "statuses: read")
    statuses = {status.context.lower(): status for page in pages for status in page.statuses}
    own = statuses.pop(CONTEXT, None)
    passes = [(one.updated_at, one.context) for one in statuses.values() if one.state == "success"]
    passes += _passing_runs(api, commit)
    now = datetime.datetime.now(datetime.UTC)
    old = [name for when, name in sorted(passes) if (now - when).days >= policy.days]
    age = plural(policy.days, "day")
    state, description = "success", f"No passing check is older than {age}."
    if oldest := next(filter(policy.covers, old), None):
        # A description takes 140 characters, and none beyond the basic plane.
        name = oldest[:50].encode("ascii", "replace").decode()
        state, description = "failure", f"{name} passed over {age} ago. Run the checks again."
    if own and (own.state, own.description) == (state, description):
        return None
    status = {"context": CONTEXT, "state": state, "description": description}
    api.post(f"statuses/{commit}", status, "statuses: write")
    return description


def _passing_runs(api: Api, commit: str) -> list[tuple[datetime.datetime, str]]:
    pages = api.pages(f"commits/{commit}/check-runs", _CheckRuns, "checks: read")
    runs = sorted((run for page in pages for run in page.check_runs), key=lambda run: run.id)
    # A workflow that starts anew leaves its earlier run in the list. A skipped one renews nothing.
    latest = {run.name: run for run in runs if run.conclusion != "skipped"}
    return [
        (run.completed_at, run.name)
        for run in latest.values() if run.conclusion == "success" and run.completed_at
    ]
