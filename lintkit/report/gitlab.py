"""Writes the report for GitLab's Code Quality view."""

from lintkit.engine.result import Result
from lintkit.model.findings import Finding
from lintkit.report.escape import visible, visible_lines
from lintkit.report.fingerprint import fingerprinted, not_judged, path_of, rule_of
from lintkit.report.json import dump

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(result: Result) -> bytes:
    issues = [_issue(*pair, "blocker") for pair in not_judged(result)]
    issues += [_issue(f, mark, _SEVERITIES[f.level]) for f, mark in fingerprinted(result)]
    return dump(issues)


def _issue(finding: Finding, fingerprint: str, severity: str) -> dict[str, object]:
    place: dict[str, object] = {"lines": {"begin": finding.line or 1}}
    if finding.line and finding.column:
        place = {"positions": {"begin": {"line": finding.line, "column": finding.column}}}
    # The merge request shows the description, but not the check's name.
    code = f"{finding.code} " if finding.code else ""
    return {
        "description": visible_lines(code + finding.message),
        "check_name": visible(rule_of(finding)),
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {"path": visible(path_of(finding)), **place},
    }
