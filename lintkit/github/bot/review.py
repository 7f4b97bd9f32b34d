"""Posts a report on its pull request: suggestions, and one comment that holds the rest."""

import functools
import re

from msgspec import Struct
from msgspec.structs import replace

from lintkit.github import markdown
from lintkit.github.actions.event import PullRequest
from lintkit.github.bot.api import Api, ApiError, Forbidden
from lintkit.github.bot.pulls import READ, changed_files
from lintkit.github.bot.suggestions import Suggestion, suggest
from lintkit.github.report import Report
from lintkit.model.edits import Edit
from lintkit.report.escape import visible_lines
from lintkit.report.markdown import fenced
from lintkit.report.text import plural

_WRITE = "pull-requests: write"
#: More in one review meet GitHub's abuse limits, and are more than anyone wants to click.
_MOST_SUGGESTIONS = 30
_COMMENT_SIZE = 60_000
_LONGEST_REASONS = 5000
_SUGGESTION_MARK = "<!-- lintkit suggestion -->\n"
# A fork's report must not get the bot to recommend a command of its own.
_FIX_COMMAND = re.compile(r"lintkit fix( [\w./=,+-]{1,200}){0,30}", re.ASCII)
_HEADINGS = {
    "passed": "passed",
    "failed": "has problems",
    "error": "could not be fully judged",
}


class _User(Struct):
    login: str
    type: str = "User"


class _Comment(Struct):
    id: int
    body: str | None = None
    user: _User | None = None
    path: str = ""
    start_line: int | None = None
    line: int | None = None  # None once the code under a review comment has changed


class Review:
    def __init__(self, api: Api, pull: PullRequest, name: str) -> None:
        """Each `name` has a comment of its own."""
        self._api = api
        self._pull = pull
        self._mark = f"<!-- lintkit comment: {name} -->\n"

    def post(self, report: Report, declined: str) -> str:
        """Returns what it did, in words. `declined` is why `autofix` left fixes to the author."""
        offered = self._choose(report)
        try:
            new = self._suggest(list(offered.values()))
        except ApiError as error:
            if error.status != 422:
                raise
            # GitHub does not say which suggestion it minds, so the comment takes them all.
            offered, new = {}, 0
        rest = [
            replace(fix, edits=[edit for edit in fix.edits if (fix.name, edit) not in offered])
            for fix in report.fixes
        ]
        shown = report if declined else replace(report, fixes=rest)
        outcome = self._comment(shown, len(offered), declined)
        return f"{plural(new, 'new suggestion')}; {outcome}"

    def _choose(self, report: Report) -> dict[tuple[bytes, Edit], Suggestion]:
        """Picks the suggestions by the report alone, so that a re-run adds none."""
        if not report.fixes:
            return {}
        changed = changed_files(self._api, self._pull) or {}
        chosen: dict[tuple[bytes, Edit], Suggestion] = {}
        for fix in report.fixes:
            if file := changed.pop(fix.path, None):
                for edit, suggestion in suggest(fix, file):
                    if len(chosen) == _MOST_SUGGESTIONS:
                        return chosen
                    chosen[fix.name, edit] = suggestion
        return chosen

    def _suggest(self, wanted: list[Suggestion]) -> int:
        def missing() -> list[Suggestion]:
            posted = {
                (one.path, one.start_line or one.line, one.line, body)
                for one, body in self._own(f"pulls/{self._pull.number}/comments", _SUGGESTION_MARK)
            }
            return [suggestion for suggestion in wanted if suggestion not in posted]

        if not wanted or not (new := missing()):
            return 0
        review = {
            "commit_id": self._pull.head.sha,
            "event": "COMMENT",
            "body": f"lintkit suggests {plural(len(new), 'formatting change')}.",
            "comments": [_review_comment(suggestion) for suggestion in new],
        }
        self._api.post(f"pulls/{self._pull.number}/reviews", review, _WRITE, lambda: not missing())
        return len(new)

    def _comment(self, rest: Report, suggested: int, declined: str) -> str:
        path = f"issues/{self._pull.number}/comments"
        text = _comment_text(rest, suggested, declined, self._pull.head.sha)
        found = self._own(path, self._mark)
        if not found and rest.verdict == "passed" and not rest.remarks:
            return "no comment is needed"
        if not found:
            landed = functools.partial(self._own, path, self._mark)
            self._api.post(path, {"body": self._mark + text}, _WRITE, landed)
            return "posted the comment"
        comment, old_text = found[0]
        if old_text == text:
            return "the comment is up to date"
        self._api.patch(f"issues/comments/{comment.id}", {"body": self._mark + text}, _WRITE)
        return "updated the comment"

    def _own(self, path: str, mark: str) -> list[tuple[_Comment, str]]:
        """Lists this token's comments that start with `mark`, with their text after it."""
        found = []
        for comment in self._api.items(path, list[_Comment], READ):
            body = (comment.body or "").replace("\r\n", "\n")
            if body.startswith(mark) and comment.user and self._is_me(comment.user):
                found.append((comment, body.removeprefix(mark).rstrip()))
        return found

    def _is_me(self, user: _User) -> bool:
        return user.login == self._login if self._login else user.type == "Bot"

    @functools.cached_property
    def _login(self) -> str | None:
        """Names the token's user, or gives None for a workflow or an app, which may not ask."""
        try:
            return self._api.get("/user", _User, "").login
        except Forbidden:
            return None


def _review_comment(suggestion: Suggestion) -> dict[str, object]:
    path, start, line, body = suggestion
    several = {"start_line": start, "start_side": "RIGHT"} if start < line else {}
    return {"path": path, "line": line, "side": "RIGHT", "body": _SUGGESTION_MARK + body, **several}


def _comment_text(rest: Report, suggested: int, declined: str, head: str) -> str:
    if rest.verdict == "passed" and not rest.remarks:
        return "### lintkit: all fixed"
    parts = [f"### lintkit: {head[:10]} {_HEADINGS[rest.verdict]}"]
    if suggested:
        parts.append(f"The review has {plural(suggested, 'suggestion')} to apply with a click.")
    if rest.fixes and declined:
        reasons = fenced(f"{visible_lines(declined[:_LONGEST_REASONS])}\n")
        parts.append(f"No style commit has these fixes, because:\n\n{reasons}")
    if rest.fixes:
        command = rest.fix_command if _FIX_COMMAND.fullmatch(rest.fix_command) else "lintkit fix"
        parts.append(markdown.command_block("To fix all formatting, run in your clone:", command))
    return markdown.document(parts, rest, [], _COMMENT_SIZE).rstrip()
