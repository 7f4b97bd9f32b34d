"""Chooses what may be pushed to a fork. Its job wrote the report, and a maintainer pushes."""

from lintkit.git.snapshot import Commit
from lintkit.github.actions.event import PullRequest
from lintkit.github.bot.api import Api
from lintkit.github.bot.pulls import READ, NothingToDo, changed_files
from lintkit.github.bot.white_space import objection
from lintkit.github.report import Report
from lintkit.model.errors import LintkitError
from lintkit.report.escape import visible


class Refused(LintkitError):
    """A report reaches beyond its pull request, so none of it is pushed."""


def require_consent(api: Api, pull: PullRequest) -> None:
    # Only the answer about one pull request has this field.
    if not api.get(f"pulls/{pull.number}", PullRequest, READ).maintainer_can_modify:
        raise NothingToDo("the pull request does not allow edits by maintainers")


def objections(api: Api, pull: PullRequest, head: Commit, report: Report) -> dict[str, str]:
    """Gives the reason for each file whose fix must not be pushed."""
    if report.commit != head.id:
        raise Refused("the report is not of the pull request's head")
    changed = changed_files(api, pull)
    if changed is None:
        raise NothingToDo("the diff is too large for GitHub to list its files")
    if len({fix.path for fix in report.fixes}) < len(report.fixes):
        raise Refused("the report names a file twice")
    edited = [fix for fix in report.fixes if fix.blob]
    for fix in edited:
        name = visible(fix.path[:200])
        if fix.path not in changed or fix.path not in head.files:
            raise Refused(
                f"the report names {name}, which is no file that the pull request changes"
            )
        if head.read(fix.path) != fix.text:
            raise Refused(f"the report has another text for {name} than the branch")
    found = {fix.path: objection(fix.path, fix.text, fix.fixed()) for fix in edited}
    found |= {fix.path: "it is a new file" for fix in report.fixes if not fix.blob}
    return {path: reason for path, reason in found.items() if reason}
