"""The report for GitLab's Code Quality view."""

from lintkit.engine.result import Result
from lintkit.report.escape import visible, visible_lines
from lintkit.report.fingerprint import NO_FILE, digest, fingerprinted
from lintkit.report.json import dump

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(result: Result) -> bytes:
    # A file that was not judged is listed, or GitLab would show its problems as solved.
    issues = [
        _issue(f.check, f.path or ".", f.line, f"not judged: {f.message}", "blocker", digest(f))
        for f in result.failures
    ]
    issues += [
        _issue(f.check, f.path or NO_FILE, f.line, f.message, _SEVERITIES[f.level], fingerprint)
        for f, fingerprint in fingerprinted(result)
    ]
    return dump(issues)


def _issue(check: str, path: str, line: int | None, message: str, severity: str,
           fingerprint: str) -> dict[str, object]:
    return {
        "description": visible_lines(message),
        "check_name": check,
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {"path": visible(path), "lines": {"begin": line or 1}},
    }  # yapf: disable
