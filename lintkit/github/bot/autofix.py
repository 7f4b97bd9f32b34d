"""Pushes a report's fixes to the pull request's own branch, as one commit."""

import re

from lintkit.git import remote
from lintkit.git.commit import commit_on, committer_and_subject
from lintkit.git.repository import GitError, Repository
from lintkit.git.snapshot import Commit
from lintkit.github.actions import runner
from lintkit.github.actions.event import PullRequest
from lintkit.github.bot.api import Forbidden
from lintkit.github.bot.pulls import NothingToDo
from lintkit.github.report import Report
from lintkit.model.edits import apply, split_lines
from lintkit.report.text import plural

_SUBJECT = "Fix formatting with lintkit"
_NAME = "github-actions[bot]"
_EMAIL = "41898282+github-actions[bot]@users.noreply.github.com"
_DENIED = re.compile(r"returned error: 403|Permission to \S+ denied|Write access .* not granted")


def autofix(repo: Repository, pull: PullRequest, report: Report, default_branch: str | None) -> str:
    """Returns what it did, in words."""
    if not report.fixes:
        raise NothingToDo("there is no formatting to fix")
    source, branch = pull.head.repo, pull.head.ref
    if not source or not pull.base.repo or source.full_name != pull.base.repo.full_name:
        raise NothingToDo("the branch is in a fork, where this token cannot push")
    if branch == default_branch:
        raise NothingToDo("the pull request's branch is the default branch")
    head = Commit(repo, remote.fetch_commit(repo, pull.head.sha, "the pull request's head"))
    if committer_and_subject(head) == (_EMAIL, _SUBJECT):
        raise NothingToDo("the last commit is already a style commit, and another could loop")
    texts = {
        fix.path: apply(split_lines(fix.text), fix.edits)
        for fix in report.fixes if fix.path in head.files and head.text(fix.path) == fix.text
    }
    if not texts:
        raise NothingToDo("the files that were judged differ from the branch's")
    commit = commit_on(head, texts, f"{_SUBJECT}\n", _NAME, _EMAIL)
    env = remote.credentials(runner.variable("GITHUB_SERVER_URL"), runner.token() or "", True)
    try:
        if not remote.advance(repo, branch, commit, env):
            raise NothingToDo("the branch has moved since the check")
    except GitError as error:
        if _DENIED.search(str(error)):
            raise Forbidden("contents: write") from None
        raise
    left = report.left_out + sum(len(fix.edits) for fix in report.fixes if fix.path not in texts)
    rest = f", leaving out {plural(left, 'finding')}" if left else ""
    return f"pushed {commit[:10]} to {branch}, which fixes {plural(len(texts), 'file')}{rest}"
