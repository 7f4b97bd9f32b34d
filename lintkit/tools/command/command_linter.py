"""Any linter that prints `path:line[:column]: message`."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from lintkit.attribution.messages import own_findings
from lintkit.model.check import File
from lintkit.model.findings import Finding, Verdict
from lintkit.tools.command.command import CommandTool

_STANDARD_INPUT = ("-", "stdin", "<stdin>", "(stdin)")
_CRASH = b"Traceback (most recent call last):"


class CommandLinter(CommandTool):
    def judge(self, file: File, earlier: Sequence[File]) -> Verdict:
        # A base is judged at its own path, since a move can cause a message, as for a header
        # guard. If its config files moved along, only the new path still has them.
        bases = [
            old
            if self.settings(old.path) == self.settings(file.path) else File(file.path, old.text)
            for old in earlier
        ]
        # Line 0 means the whole file, but a report can only point at a line.
        return Verdict(
            tuple(
                one if one.line else replace(one, line=1, end_line=1)
                for one in own_findings(self._find, file, bases)
            )
        )

    def _find(self, file: File) -> list[Finding]:
        done = self.run(file)
        if done.status and _CRASH in done.stderr:
            raise self.failure(done)
        messages = list(_messages(done.stdout + b"\n" + done.stderr, file.path))
        findings = [
            Finding(self.name, file.path, line, line, message)
            for path, line, message in messages if path == file.path
        ]
        # A message about another source file explains a failure too, but belongs to that file.
        if done.status and not findings and not any(
            path in self._snapshot.files and path not in self._config_files.everywhere
            for path, _, _ in messages
        ):
            raise self.failure(done, ", and printed no `path:line: message` for the file")
        return findings


def _messages(output: bytes, own_path: str) -> Iterator[tuple[str, int, str]]:
    text = re.sub(r"\x1b\[[\d;]*[mK]", "", output.decode(errors="surrogateescape"))
    # The file's own path comes first, as it may hold a colon. cpplint can give "None" for a line.
    place = rf"(?m)^((?:\./)?{re.escape(own_path)}|[^:\n]+)"
    form = place + r":(?:(\d{1,9})|None)(?::\d+)*:[ \t]*(\S.*)"
    for name, line, message in re.findall(form, text):
        path = posixpath.normpath(name if name.endswith(own_path) else name.replace("\\", "/"))
        yield own_path if name in _STANDARD_INPUT else path, int(line or 0), message.rstrip()
