"""Gathers what the checks say, and makes the result of it."""

import collections
import contextlib
from collections.abc import Mapping
from typing import NamedTuple

from lintkit.engine.in_memory import Job
from lintkit.engine.result import Fix, PlainCommand, Result
from lintkit.model.edits import edits_of
from lintkit.model.errors import Refusal
from lintkit.model.findings import Failure, Finding, Verdict
from lintkit.model.paths import some_of
from lintkit.selection.selection import Selection
from lintkit.tools.contract import Tool
from lintkit.tools.formatter import Formatter


class Rewrite(NamedTuple):
    """The verdict of a file's pipeline."""

    tools: tuple[Tool, ...]
    verdict: Verdict


class Tally:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.failures: list[Failure] = []
        self.notes: list[str] = []
        self.rewrites: dict[str, Rewrite] = {}
        #: By the name of the tool.
        self.checked: collections.Counter[str] = collections.Counter()
        self.skipped: dict[str, list[str]] = collections.defaultdict(list)

    def record(self, outcomes: Mapping[Job, Verdict | Failure]) -> None:
        for (check, path), outcome in outcomes.items():
            if isinstance(outcome, Failure):
                self.failures.append(outcome)
            elif not isinstance(check, Formatter):
                self.findings += outcome.findings
            elif outcome.skipped:
                self.skipped[check.name].append(path)
            else:
                self.checked[check.name] += 1
                if outcome.findings:
                    others = self.rewrites[path].tools if path in self.rewrites else ()
                    self.rewrites[path] = Rewrite((*others, check), outcome)

    def result(self, selection: Selection, versions: dict[str, str], unchanged: bool) -> Result:
        result = Result(selection, versions=versions, unchanged=unchanged, notes=self.notes)
        result.checked = {name: self.checked[name] for name in versions}
        result.failures = sorted(
            set(self.failures), key=lambda f: (f.path or "", f.check, f.message)
        )
        result.findings = self.findings
        for path, (tools, verdict) in sorted(self.rewrites.items()):
            result.findings += verdict.findings
            if edits := edits_of(verdict.findings):
                keeps_meaning = all(tool.keeps_meaning for tool in tools)
                plain = _plain(tools[0], path) if verdict.plain else None
                result.fixes[path] = Fix(edits, keeps_meaning, plain, verdict.whole)
            if verdict.whole:
                result.notes.append(
                    f"{path}: no part of the fix is safe alone, so it takes in old problems too."
                )
        result.findings.sort(key=lambda finding: (finding.path, finding.check, finding.line))
        snapshot = selection.snapshot
        for path in {finding.path for finding in result.findings} & snapshot.files.keys():
            with contextlib.suppress(Refusal):
                result.texts[path] = snapshot.text(path) or b""
        result.fixes = {path: fix for path, fix in result.fixes.items() if path in result.texts}
        for name, paths in self.skipped.items():
            if paths:
                result.notes.append(
                    f"{name} passed over what is not text: {some_of(sorted(paths))}."
                )
        return result


def _plain(tool: Tool, path: str) -> PlainCommand | None:
    if isinstance(tool, Formatter) and (words := tool.plain_command(path)):
        return PlainCommand(tool.name, words, tool.plain_program())
    return None
