"""Pushes a report's fixes to the pull request's own branch, as one commit."""

import contextlib
import re
from collections.abc import Iterator

from lintkit.git import remote
from lintkit.git.commit import commit_on, committer_and_subject
from lintkit.git.repository import GitError, Repository
from lintkit.git.snapshot import Commit
from lintkit.github.actions import runner
from lintkit.github.actions.event import Event, PullRequest, WorkflowRun
from lintkit.github.bot import forks
from lintkit.github.bot.api import Api, Forbidden
from lintkit.github.bot.pulls import NothingToDo
from lintkit.github.report import FileFix, Report
from lintkit.model.paths import folders_above, within
from lintkit.processes.context import Context
from lintkit.report.text import plural

_SUBJECT = "Fix formatting with lintkit"
_NAME = "github-actions[bot]"
_EMAIL = "41898282+github-actions[bot]@users.noreply.github.com"
_DENIED = re.compile(
    r"returned error: 403|Permission to \S+ denied|Write access .* not granted"
    r"|\(permission denied\)|Repository not found"
)


class Autofix:
    def __init__(self, context: Context, api: Api, event: Event, pull: PullRequest) -> None:
        self._context = context
        self._api = api
        self._event = event
        self._pull = pull
        source, base = pull.head.repo, pull.base.repo
        self._in_fork = not source or not base or source.full_name != base.full_name
        #: Why a fork's file was left as it is, by its path.
        self.objections: dict[str, str] = {}

    def push(self, report: Report, to_forks: bool) -> str:
        """Returns what it did, in words."""
        if not report.fixes:
            raise NothingToDo("there is no formatting to fix")
        branch = self._pull.head.ref
        if self._in_fork:
            if not to_forks or not isinstance(self._event.subject, WorkflowRun):
                raise NothingToDo("the branch is in a fork, which takes --forks and workflow_run")
            forks.require_consent(self._api, self._pull)
        elif branch == self._event.default_branch:
            raise NothingToDo("the pull request's branch is the default branch")
        with self._naming_the_permission():
            head = self._head()
            texts = self._texts(head, report)
            if committer_and_subject(head) == (_EMAIL, _SUBJECT):
                raise NothingToDo(
                    "the last commit is already a style commit, and another could loop"
                )
            executables = {fix.path for fix in report.fixes if fix.executable}
            commit = commit_on(
                head, texts, executables - head.files.keys(), f"{_SUBJECT}\n", _NAME, _EMAIL
            )
            if not remote.advance(head.repo, branch, commit, runner.git_credentials(True)):
                raise NothingToDo("the branch has moved since the check")
        left = report.left_out + sum(len(f.edits) for f in report.fixes if f.path not in texts)
        rest = f", leaving out {plural(left, 'finding')}" if left else ""
        return f"pushed {commit[:10]} to {branch}, which fixes {plural(len(texts), 'file')}{rest}"

    def _head(self) -> Commit:
        """Gives the head commit without checking it out, as a fork's files must never be."""
        head, env = self._pull.head, runner.git_credentials()
        if isinstance(self._event.subject, WorkflowRun) and head.repo:
            url = f"{runner.variable('GITHUB_SERVER_URL')}/{head.repo.full_name}"
            repo = remote.clone_commit(url, head.sha, self._context.scratch_folder(), env)
        else:
            repo = Repository(env=env)
        return Commit(repo, remote.fetch_commit(repo, head.sha, "the pull request's head"))

    def _texts(self, head: Commit, report: Report) -> dict[str, bytes]:
        if self._in_fork:
            self.objections = forks.objections(self._api, self._pull, head, report)
            fixes = [fix for fix in report.fixes if fix.path not in self.objections]
            otherwise = "a fork gets only changes of white space, in Python and C++"
        else:
            fixes = [fix for fix in report.fixes if _fits(fix, head)]
            otherwise = "the files that were judged differ from the branch's"
        if texts := {f.path: f.fixed() for f in fixes if f.fixed() != f.text or not f.blob}:
            return texts
        raise NothingToDo(otherwise)

    @contextlib.contextmanager
    def _naming_the_permission(self) -> Iterator[None]:
        try:
            yield
        except GitError as error:
            if not _DENIED.search(str(error)):
                raise
            whose = ", as a maintainer or an app" if self._in_fork else ""
            raise Forbidden("contents: write", whose) from None


def _fits(fix: FileFix, head: Commit) -> bool:
    """Tells whether `head` has the file that was judged, or no file where the fix creates one."""
    if not fix.blob:
        taken = {*head.paths(), *head.listing.submodules}
        return taken.isdisjoint(folders_above(fix.path)) and not within(taken, [fix.path])
    return fix.path in head.files and head.text(fix.path) == fix.text
