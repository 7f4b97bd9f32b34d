"""Writes the report for code scanning: SARIF 2.1.0, with what GitHub asks for besides."""

import os
import urllib.parse

from lintkit import __version__
from lintkit.engine.result import Result
from lintkit.model.findings import Finding
from lintkit.report.escape import visible_lines
from lintkit.report.fingerprint import fingerprinted, not_judged, path_of, rule_of
from lintkit.report.json import dump
from lintkit.report.text import describe_failure, plural

#: GitHub drops the rest without a word.
MOST_RESULTS = 5000
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def render(result: Result) -> bytes:
    findings = [*not_judged(result), *fingerprinted(result)]
    findings.sort(key=lambda pair: pair[0].level != "error")
    notices = [("error", describe_failure(failure)) for failure in result.failures]
    if left_out := len(findings[MOST_RESULTS:]):
        notices.append(("warning", f"This report leaves out {plural(left_out, 'finding')}."))
    rules = {rule_of(finding): finding for finding, _ in findings[:MOST_RESULTS]}
    driver = {"name": "lintkit", "version": __version__, "rules": [*map(_rule, rules.values())]}
    invocation = {
        # GitHub refuses a failed run whole, which keeps the alerts of a tool that did not run open.
        "executionSuccessful": all(failure.path for failure in result.failures),
        "toolExecutionNotifications": [
            {"level": level, "message": {"text": text}} for level, text in notices
        ],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": [_result(*pair) for pair in findings[:MOST_RESULTS]],
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(finding: Finding) -> dict[str, object]:
    advice = "Run `lintkit fix`." if finding.replacement is not None else "See the message."
    return {
        "id": rule_of(finding),
        "shortDescription": {"text": rule_of(finding)[:1000]},
        "fullDescription": {"text": f"lintkit's check {rule_of(finding)[:1000]}"},
        "help": {"text": f"See {finding.link}" if finding.link else advice},
    }


def _result(finding: Finding, fingerprint: str) -> dict[str, object]:
    line = finding.line or 1
    region = {"startLine": line, "endLine": max(finding.end_line, line)}
    if finding.line and finding.column:
        region["startColumn"] = finding.column
    place = {
        "artifactLocation": {"uri": urllib.parse.quote(os.fsencode(path_of(finding)))},
        "region": region,
    }
    return {
        "ruleId": rule_of(finding),
        "level": finding.level,
        "message": {"text": visible_lines(finding.message) or finding.check},
        "locations": [{"physicalLocation": place}],
        # Not `primaryLocationLineHash`: GitHub's uploader computes that, and warns of any other.
        "partialFingerprints": {"lintkit/v1": fingerprint},
    }
