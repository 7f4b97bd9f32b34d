"""Writes the findings that GitHub shows beside the code, within the runner's limits."""

import collections
from collections.abc import Iterator

from lintkit.engine.result import Result
from lintkit.github.actions import runner
from lintkit.github.markdown import diff
from lintkit.github.report import explain
from lintkit.model.edits import edits_of
from lintkit.model.findings import Finding
from lintkit.report.commands import Audience, fix_command
from lintkit.report.escape import visible_lines
from lintkit.report.fingerprint import rule_of
from lintkit.report.text import plural

#: For each level, in one step. The runner makes no annotation of the rest.
_MOST = 10
#: The runner cuts a message at 4,096 UTF-16 units, of which a character can take two.
_LONGEST = 2000


def render(result: Result, audience: Audience) -> Iterator[str]:
    failures = result.failures[:_MOST]
    for failure in failures:
        yield annotation(
            "error", f"Not judged: {failure.message}", failure.check, failure.path, failure.line
        )
    shown = _spread(result, "error")[: _MOST - len(failures)] + _spread(result, "warning")[:_MOST]
    for finding in shown:
        message = _message(finding, result, audience)
        place = finding.path, finding.line, finding.end_line, finding.column
        yield annotation(finding.level, message, rule_of(finding), *place)
    if left_out := len(result.problems) + len(result.failures) - len(shown) - len(failures):
        rest = f"The annotations leave out {plural(left_out, 'finding')}. See the summary."
        yield annotation("notice", rest)


def annotation(
    level: str,
    message: str,
    check: str | None = None,
    path: str | None = None,
    line: int | None = None,
    end_line: int | None = None,
    column: int | None = None,
) -> str:
    message = visible_lines(message)
    if len(message) > _LONGEST:
        message = f"{message[:_LONGEST]}\n(cut short: see the log)"
    lines = {"line": line, "endLine": end_line} if path and line else {}
    if lines and end_line == line:  # the runner takes no column for several lines
        lines["col"] = column
    title = f"lintkit ({check})" if check else "lintkit"
    return runner.command(level, message, file=path, **lines, title=title)


def _spread(result: Result, level: str) -> list[Finding]:
    """Puts the first finding of each check first, then that of each file, and then the rest."""
    seen: collections.Counter[object] = collections.Counter()

    def turn(finding: Finding) -> tuple[bool, int]:
        seen.update((finding.check, (finding.check, finding.path)))
        return seen[finding.check] > 1, seen[finding.check, finding.path]

    return sorted((finding for finding in result.problems if finding.level == level), key=turn)


def _message(finding: Finding, result: Result, audience: Audience) -> str:
    if finding.replacement is None:
        return explain(finding, result, audience)
    change = diff(result.texts[finding.path], edits_of([finding])).removesuffix("\n")
    return f"{finding.message}\nTo fix it, run: {fix_command(result, audience)}\n{change}"
