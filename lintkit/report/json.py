"""Writes the report for programs: one JSON object."""

import json
from typing import Literal

from lintkit.engine.result import Result
from lintkit.model.findings import Failure, Finding
from lintkit.report.commands import Audience, fix_command

Verdict = Literal["passed", "failed", "error"]
_VERDICTS: tuple[Verdict, ...] = ("passed", "failed", "error")


def verdict(result: Result) -> Verdict:
    return _VERDICTS[result.exit_status]


def render(result: Result, audience: Audience) -> bytes:
    return dump(
        {
            "verdict": verdict(result),
            "fix_command": fix_command(result, audience) if result.fixes else None,
            "findings": [_finding(finding) for finding in result.findings],
            "errors": [_error(failure) for failure in result.failures],
            "old": len(result.old),
            "checked": result.checked,
            "fixed": result.fixed,
            "notes": result.notes,
        }
    )


def render_error(message: str) -> bytes:
    """Gives the report of a run that could not start."""
    return dump(
        {
            "verdict": "error",
            "fix_command": None,
            "findings": [],
            "errors": [_error(Failure("lintkit", None, message))],
            "old": 0,
            "checked": {},
            "fixed": [],
            "notes": [],
        }
    )


def dump(value: object) -> bytes:
    # ASCII, so that no control character reaches a terminal and no byte is lost.
    return json.dumps(value, indent=2).replace("\x7f", "\\u007f").encode() + b"\n"


def _finding(finding: Finding) -> dict[str, object]:
    text = finding.replacement
    return {
        "check": finding.check,
        "path": finding.path or None,
        "line": finding.line,
        "end_line": finding.end_line,
        "column": finding.column,
        "code": finding.code,
        "level": finding.level,
        "message": finding.message,
        "replacement": None if text is None else text.decode(errors="surrogateescape"),
        **({"mends": True} if finding.mends else {}),
        **({"link": finding.link} if finding.link else {}),
    }


def _error(failure: Failure) -> dict[str, object]:
    message = f"line {failure.line}: {failure.message}" if failure.line else failure.message
    return {"check": failure.check, "path": failure.path, "message": message}
