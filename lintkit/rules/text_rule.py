"""Holds what the rules that read a file's text share, such as the comments that silence them."""

import abc
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from lintkit.checkout.tree import Tree
from lintkit.model.findings import Level, Message
from lintkit.model.patterns import Scope
from lintkit.tools.contract import RULE, Inputs, Output, Tool, Workspace

#: Where a problem starts and ends in a text, and what to say of it.
type Problem = tuple[int, int, str]


class TextRule(Tool):
    """Judges the text of each file, inside lintkit itself."""

    def __init__(self, name: str, scope: Scope, level: Level, link: str | None = None) -> None:
        self.name = name
        self.scope = scope
        self.traits = replace(RULE, level=level)
        self._link = link

    @abc.abstractmethod
    def problems(self, text: str) -> Iterable[Problem]:
        """Finds the problems in the order of their starts. Lines end in a line feed alone."""

    def inputs(self, tree: Tree, paths: Sequence[str]) -> Inputs:
        return Inputs()

    def run(self, workspace: Workspace, paths: Sequence[str]) -> Output:
        [path] = paths
        return Output(messages=self.messages(path, workspace.tree.content(path)))

    def messages(self, path: str, content: bytes) -> list[Message]:
        """Gives a message for each problem that no comment silences."""
        text = content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
        messages = list(self._placed(path, text))
        if not messages or "lintkit:" not in text:
            return messages
        lines = text.split("\n")
        return [
            one
            for one in messages
            if not any(
                silences(line, self.name) for line in lines[max(one.line - 2, 0) : one.end_line]
            )
        ]

    def _placed(self, path: str, text: str) -> Iterator[Message]:
        line, counted = 1, 0
        for start, end, message in self.problems(text):
            line += text.count("\n", counted, start)
            counted = start
            end_line = line + text.count("\n", start, max(start, end - 1))
            yield Message(message, path, line, end_line, link=self._link)


def silences(line: str, name: str) -> bool:
    """Tells whether `line` has a comment such as `lintkit: ignore[NAME]`, in any language."""
    return any(
        name in map(str.strip, found[1].split(","))
        and re.search(r"#|//|/\*|--|;|%|^\s*(\*|\.\.)", line[: found.start()])
        for found in re.finditer(r"lintkit:\s*ignore\[([^]]*)\]", line)
    )
