"""Names findings so that a service knows them again after their lines have moved."""

import collections
import functools
import hashlib
import re
from collections.abc import Iterator, Sequence

from lintkit.engine.result import Result
from lintkit.model.edits import split_lines
from lintkit.model.findings import LINE_NUMBER_IN_MESSAGE, Finding

#: Stands for the path of a finding about no file, in formats that need one.
NO_FILE = "PULL_REQUEST"


def fingerprinted(result: Result) -> Iterator[tuple[Finding, str]]:
    lines_of = functools.cache(lambda path: split_lines(result.texts.get(path, b"")))
    seen: collections.Counter[str] = collections.Counter()
    for finding in result.findings:
        message = re.sub(LINE_NUMBER_IN_MESSAGE, "", finding.message)
        mark = digest(finding.check, finding.path, message, _code(lines_of(finding.path), finding))
        seen[mark] += 1
        yield finding, f"{mark}:{seen[mark]}"


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _code(lines: Sequence[bytes], finding: Finding) -> bytes:
    """The finding's text less its white space. Blank lines go by the code that follows them."""
    if not finding.line:
        return b""
    own = b"".join(lines[finding.line - 1:finding.end_line])
    following = (lines[n] for n in range(finding.end_line, len(lines)))
    return b"".join((own.strip() or next(filter(bytes.strip, following), b"")).split())
