"""Reads the checks and statuses of many commits at once, through GraphQL."""

import datetime
import json
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from lintkit.github.bot.api import Api

_Time = Annotated[datetime.datetime, Meta(tz=True)]
#: GitHub gives up on a query after 10 seconds.
_COMMITS_AT_ONCE = 20
_NEEDS = "actions: read, checks: read, contents: read"
_FIELDS = """
pageInfo { hasNextPage endCursor }
nodes {
  __typename
  ... on StatusContext { context state description createdAt }
  ... on CheckRun {
    name conclusion startedAt completedAt
    checkSuite { id app { id } workflowRun { workflow { id } } }
  }
}"""


class _Node(Struct, frozen=True):
    id: str


class _WorkflowRun(Struct):
    workflow: _Node


class _Suite(Struct, rename="camel"):
    app: _Node | None  # GitHub withholds a private app from a workflow's token
    workflow_run: _WorkflowRun | None
    id: str = ""


class CheckRun(Struct, rename="camel", tag_field="__typename", tag="CheckRun"):
    name: str
    conclusion: str | None
    started_at: _Time | None
    completed_at: _Time | None
    check_suite: _Suite

    @property
    def identity(self) -> tuple[str, _Node]:
        """Tells one job from another, as two workflows may both have a job `test`."""
        suite = self.check_suite
        source = suite.workflow_run.workflow if suite.workflow_run else suite.app
        return self.name, source or _Node(suite.id)


class Status(Struct, rename="camel", tag_field="__typename", tag="StatusContext"):
    """Holds the latest status of its context."""

    context: str
    state: str
    description: str | None
    created_at: _Time


Check = CheckRun | Status


class _PageInfo(Struct, rename="camel"):
    has_next_page: bool
    end_cursor: str | None


class _Page(Struct, rename="camel"):
    page_info: _PageInfo
    nodes: list[Check]


class _Rollup(Struct):
    contexts: _Page


class _Commit(Struct, rename="camel"):
    status_check_rollup: _Rollup | None  # None if it has no checks


class _Answer(Struct):
    repository: dict[str, _Commit | None]


def checks_of(api: Api, commits: Iterable[str]) -> dict[str, list[Check]]:
    """Lists the checks of each commit. One that GitHub cannot find is left out."""
    found: dict[str, list[Check]] = {}
    pages: list[tuple[str, str | None]] = [(commit, None) for commit in commits]
    while pages:
        asked, pages = pages[:_COMMITS_AT_ONCE], pages[_COMMITS_AT_ONCE:]
        answer = api.query(_query(api.repository, asked), _Answer, _NEEDS, "app").repository
        for commit, _ in asked:
            if known := answer.get(f"c{commit}"):
                checks = found.setdefault(commit, [])
                if rollup := known.status_check_rollup:
                    checks += rollup.contexts.nodes
                    if rollup.contexts.page_info.has_next_page:
                        pages.append((commit, rollup.contexts.page_info.end_cursor))
    return found


def _query(repository: str, pages: list[tuple[str, str | None]]) -> str:
    owner, name = map(json.dumps, repository.split("/"))
    commits = " ".join(
        f'c{commit}: object(oid: "{commit}") {{ ... on Commit {{ statusCheckRollup {{ '
        f"contexts(first: 100, after: {json.dumps(cursor)}) {{ ...page }} }} }} }}"
        for commit, cursor in pages
    )
    return (
        f"query {{ repository(owner: {owner}, name: {name}) {{ {commits} }} }} "
        f"fragment page on StatusCheckRollupContextConnection {{ {_FIELDS} }}"
    )
