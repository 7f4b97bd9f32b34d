"""Fails a commit status on pull requests whose passing checks have grown old."""

import datetime
import fnmatch
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lintkit.github.actions.event import Event, MergeGroup, PullRequest, WorkflowRun
from lintkit.github.bot.api import Api, ApiError
from lintkit.github.bot.checks import Check, CheckRun, Status, checks_of
from lintkit.github.bot.pulls import READ, open_pulls
from lintkit.report.text import plural

CONTEXT = "lintkit/expire"
#: The share of the hour's requests that a sweep leaves for the repository's other workflows.
_RESERVE = 0.5


class Policy(NamedTuple):
    days: int
    #: Patterns of the names of the checks that age, and of those that do not.
    only: Sequence[str]
    skip: Sequence[str]

    def covers(self, name: str) -> bool:
        def among(patterns: Sequence[str]) -> bool:
            return any(name == one or fnmatch.fnmatchcase(name, one) for one in patterns)

        return among(self.only or ["*"]) and not among(self.skip)


class _Update(NamedTuple):
    state: str
    description: str


def expire(api: Api, event: Event, policy: Policy) -> Iterator[str]:
    """Says what it does, as it goes. Fresh commits get a pass, so the status can be required."""
    names = _commits(api, event)
    checks = checks_of(api, names)
    errors = [f"{names[one]}: GitHub cannot find {one}" for one in names if one not in checks]
    updates = {commit: new for commit in checks if (new := _update(checks[commit], policy))}
    # Failures go first: if requests run short, only passes should have to wait.
    queue = sorted(updates, key=lambda commit: updates[commit].state != "failure")
    for done, commit in enumerate(queue):
        if len(names) > 1 and api.share_left <= _RESERVE:
            left = f"left {plural(len(queue) - done, 'commit')} for the next run"
            yield f"{left}, to keep half of the hour's requests for other workflows"
            if updates[commit].state == "failure":
                errors.append(f"{names[commit]} has expired, but does not say so yet")
            break
        status = {"context": CONTEXT, **updates[commit]._asdict()}
        try:
            api.post(f"statuses/{commit}", status, "statuses: write")
            yield f"{names[commit]}: {updates[commit].description}"
        except ApiError as error:
            if error.status not in (404, 422):  # these are about one commit; others will repeat
                raise
            errors.append(f"{names[commit]}: {error}")
    if errors:
        raise ApiError("\n".join(errors))
    yield f"looked at {plural(len(names), 'commit')}"


def _commits(api: Api, event: Event) -> dict[str, str]:
    """Lists the commits to look at, with what people call each."""
    if isinstance(event.subject, MergeGroup):
        return {event.subject.head_sha: "the merge queue"}
    if isinstance(event.subject, PullRequest | WorkflowRun):
        pulls = open_pulls(api, event)
    else:
        pulls = api.items("pulls", list[PullRequest], READ, state="open")
    return {pull.head.sha: f"#{pull.number}" for pull in pulls}


def _update(checks: Sequence[Check], policy: Policy) -> _Update | None:
    """Gives the status that a commit should have, or None if it has that already."""
    now = datetime.datetime.now(datetime.UTC)
    statuses = {one.context.lower(): one for one in checks if isinstance(one, Status)}
    own = statuses.pop(CONTEXT, None)
    passes = [(one.created_at, one.context) for one in statuses.values() if one.state == "SUCCESS"]
    passes += _passing_runs([one for one in checks if isinstance(one, CheckRun)], now)
    old = [name for when, name in sorted(passes) if (now - when).days >= policy.days]
    age = plural(policy.days, "day")
    update = _Update("success", f"No passing check is older than {age}.")
    if oldest := next(filter(policy.covers, old), None):
        # A description takes 140 characters, and none beyond the basic plane.
        name = oldest[:50].encode("ascii", "replace").decode()
        update = _Update("failure", f"{name} passed over {age} ago. Run the checks again.")
    return None if own and (own.state.lower(), own.description) == update else update


def _passing_runs(
    runs: list[CheckRun], now: datetime.datetime
) -> list[tuple[datetime.datetime, str]]:
    runs = sorted(runs, key=lambda run: run.started_at or run.completed_at or now)
    # A workflow that starts anew leaves its earlier run in the list. A skipped one renews nothing.
    latest = {run.identity: run for run in runs if run.conclusion != "SKIPPED"}
    return [
        (run.completed_at, run.name)
        for run in latest.values()
        if run.conclusion == "SUCCESS" and run.completed_at
    ]
