"""What the rules that read a file's text share: attribution, and comments that silence them."""

import abc
import re
from collections.abc import Iterable, Iterator, Sequence

from lintkit.attribution.messages import own_findings
from lintkit.git.objects import READ_LIMIT
from lintkit.model.check import File, FileCheck
from lintkit.model.findings import Finding, Level, Verdict
from lintkit.model.patterns import Scope

#: Where a problem starts and ends in a text, and what to say of it.
Problem = tuple[int, int, str]


class TextRule(FileCheck):
    # A rule with no `include` meets data files too.
    size_limit = READ_LIMIT

    def __init__(self, name: str, scope: Scope, level: Level, link: str | None = None) -> None:
        super().__init__(name, scope)
        self._level = level
        self._link = link

    @abc.abstractmethod
    def problems(self, text: str) -> Iterable[Problem]:
        """In the order of their starts. Lines end in a line feed alone."""

    def judge(self, file: File, earlier: Sequence[File]) -> Verdict:
        return Verdict(own_findings(self._find, file, earlier))

    def _find(self, file: File) -> list[Finding]:
        text = file.text.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
        findings = list(self._placed(file.path, text))
        if findings and "lintkit:" in text:
            lines = text.split("\n")
            findings = [
                one
                for one in findings
                if not any(
                    silences(line, self.name) for line in lines[max(one.line - 2, 0) : one.end_line]
                )
            ]
        return findings

    def _placed(self, path: str, text: str) -> Iterator[Finding]:
        line, counted = 1, 0
        for start, end, message in self.problems(text):
            line += text.count("\n", counted, start)
            counted = start
            end_line = line + text.count("\n", start, max(start, end - 1))
            yield Finding(self.name, path, line, end_line, message, self._level, link=self._link)


def silences(line: str, name: str) -> bool:
    """Whether `line` has a comment such as `lintkit: ignore[NAME, OTHER]`, in any language."""
    return any(
        name in map(str.strip, found[1].split(","))
        and re.search(r"#|//|/\*|--|;|%|^\s*(\*|\.\.)", line[: found.start()])
        for found in re.finditer(r"lintkit:\s*ignore\[([^]]*)\]", line)
    )
