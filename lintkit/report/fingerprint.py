"""Names findings so that a service knows them again after their lines have moved."""

import collections
import functools
import hashlib
import re
from collections.abc import Iterator, Sequence

from lintkit.engine.result import Result
from lintkit.model.edits import split_lines
from lintkit.model.findings import LINE_NUMBER_IN_MESSAGE, Finding


def path_of(finding: Finding) -> str:
    """Gives a path even to a finding that is about no file, for the formats that need one."""
    return finding.path or ("PULL_REQUEST" if finding.check == "pull-request" else ".")


def rule_of(finding: Finding) -> str:
    return f"{finding.check}/{finding.code}" if finding.code else finding.check


def fingerprinted(result: Result) -> Iterator[tuple[Finding, str]]:
    lines_of = functools.cache(lambda path: split_lines(result.texts.get(path, b"")))
    seen: collections.Counter[str] = collections.Counter()
    for finding in result.problems:
        message = re.sub(LINE_NUMBER_IN_MESSAGE, "", finding.message)
        source = _source(lines_of(finding.path), finding)
        mark = _digest(rule_of(finding), finding.path, message, source)
        seen[mark] += 1
        yield finding, f"{mark}:{seen[mark]}"


def not_judged(result: Result) -> Iterator[tuple[Finding, str]]:
    """Failures as findings. Unless they are listed, a service shows a file's problems as solved."""
    for failure in result.failures:
        line, message = failure.line or 0, f"not judged: {failure.message}"
        yield Finding(failure.check, failure.path or "", line, line, message), _digest(failure)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _source(lines: Sequence[bytes], finding: Finding) -> bytes:
    """Gives the finding's text less its white space. Blank lines go by the code after them."""
    if not finding.line:
        return b""
    own = b"".join(lines[finding.line - 1 : finding.end_line])
    following = (lines[n] for n in range(finding.end_line, len(lines)))
    return b"".join((own.strip() or next(filter(bytes.strip, following), b"")).split())
