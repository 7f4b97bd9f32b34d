"""Asks GitHub what a check must know. Most ask nothing, so the API's client is imported late."""

import os
import sys

from msgspec import Struct

from lintkit.github.actions import runner
from lintkit.github.actions.event import Event, PullRequest, Sha
from lintkit.model.errors import LintkitError
from lintkit.report.escape import visible
lazy from lintkit.github.bot.api import Api

# A check has other ways to its verdict, so it does not sit out a rate limit.
_PATIENCE = 3


class _Reference(Struct):
    sha: Sha


class _Comparison(Struct):
    merge_base_commit: _Reference


def merge_base(tip: str, head: str) -> str | None:
    if not runner.token():
        return None
    answer = _ask(f"compare/{tip}...{head}", _Comparison, "contents: read", per_page="1")
    return answer.merge_base_commit.sha


def description(event: Event, live: bool) -> str | None:
    """Gives the description. A re-run repeats the old event, so `live` asks GitHub for it."""
    pull = event.subject
    if not isinstance(pull, PullRequest):
        return None
    if live:
        try:
            pull = _ask(f"pulls/{pull.number}", PullRequest, "pull-requests: read")
        except LintkitError as error:
            problem = f"cannot read the description as it now stands: {error}"
            if os.environ.get("GITHUB_RUN_ATTEMPT", "1") != "1":
                raise LintkitError(f"this is a re-run, and lintkit {problem}") from None
            note = f"lintkit: judging the event's description, and {visible(problem)}"
            print(runner.defused(note), file=sys.stderr)
    return pull.body or ""


def _ask[T](path: str, kind: type[T], needs: str, **query: str) -> T:
    return Api(_PATIENCE).get(path, kind, needs, **query)
