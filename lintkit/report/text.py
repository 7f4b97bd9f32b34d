"""Writes the report for people: diffs, messages, the commands that fix them, and the verdict."""

import itertools
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from lintkit.engine.result import Result
from lintkit.model.edits import edits_of, split_lines
from lintkit.model.findings import Failure, Finding
from lintkit.report.commands import Audience, fix_command, plain_commands, with_paths
from lintkit.report.escape import visible, visible_lines
lazy from lintkit.report.hunks import hunks

_COLOURS = {
    "bold": "1",
    "dim": "2",
    "-": "31",
    "+": "32",
    "@": "36",
    "error": "1;31",
    "warning": "1;33",
    "passed": "1;32",
}
#: A row of a report: one of `_COLOURS` or "", and text that is safe to print.
type Row = tuple[str, str]


def render(result: Result, audience: Audience, colour: bool = False) -> str:
    return "".join(
        f"\x1b[{_COLOURS[kind]}m{text}\x1b[0m\n" if colour and kind else f"{text}\n"
        for kind, text in _rows(result, audience)
    )


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _rows(result: Result, audience: Audience) -> Iterator[Row]:
    yield "dim", f"Judging {visible(result.selection.description)}"
    for (path, check), group in itertools.groupby(result.findings, lambda f: (f.path, f.check)):
        yield "", ""
        findings = []
        for finding in group:
            if finding.replacement is None:
                yield from _message(finding, result, audience)
            else:
                findings.append(finding)
        if not findings:
            continue
        # A linter's edits need no heading, as they follow the messages that they mend.
        if unexplained := [finding for finding in findings if not finding.mends]:
            message = max((one.message for one in unexplained), key=len)  # the one with a remark
            first = unexplained[0]
            yield first.level, visible(f"{path}:{first.line}: {message} [{check}]")
        yield "bold", f"--- a/{visible(path)}"
        yield "bold", f"+++ b/{visible(path)}"
        yield from diff_rows(result.texts[path], findings)
    if result.failures:
        yield "", ""
    for failure in _merged(result.failures):
        yield "error", describe_failure(failure)
    if result.fixes:
        yield from _how_to_fix(result, audience)
    yield "", ""
    for path in result.fixed:
        yield "", f"Fixed {visible(path)}"
    for note in result.notes:
        yield "", visible(note)
    if audience.verbose:
        yield from _each_tool(result)
    if ran := sum(map(bool, result.checked.values())):
        old = f", and left out {plural(len(result.old), 'old problem')}" if result.old else ""
        yield "dim", f"Ran {plural(ran, 'tool')}{old}."
    yield ("passed" if result.exit_status == 0 else "error"), summary(result)


def _each_tool(result: Result) -> Iterator[Row]:
    for name, count in result.checked.items():
        tool = f"{name} {result.versions[name]}".strip()
        seconds = result.seconds.get(name, 0)
        yield "dim", f"{visible(tool)}: {plural(count, 'file')}, {seconds:.2f} s"


def diff_rows(text: bytes, findings: Sequence[Finding]) -> Iterator[Row]:
    """Lays out the edits among one file's findings as the hunks of a unified diff."""
    for hunk in hunks(split_lines(text), edits_of(findings)):
        yield "@", hunk.header
        # A carriage return is shown only where it can be the difference.
        all_crlf = all(line.endswith(b"\r\n") for _, line in hunk.rows if line.endswith(b"\n"))
        for sign, line in hunk.rows:
            yield sign.strip(), sign + visible(line.removesuffix(b"\r\n" if all_crlf else b"\n"))
            if not line.endswith(b"\n"):
                yield "dim", "\\ No newline at end of file"


def _message(finding: Finding, result: Result, audience: Audience) -> Iterator[Row]:
    column = f":{finding.column}" if finding.column else ""
    place = f"{visible(finding.path)}:{finding.line}{column}: " if finding.path else ""
    first, _, rest = finding.message.partition("\n")
    # A tool with no preset may give the level itself: "error: ", "error E1 " or "error[name]: ".
    first = re.sub(rf"^{finding.level}(?:\[([\w/-]+)\]:( )|: +| (?=[A-Z]+\d))", r"\1\2", first)
    code = f"{finding.code} " if finding.code and finding.code not in first.split() else ""
    yield finding.level, visible(f"{place}{finding.level}: {code}{first} [{finding.check}]")
    if rest:
        yield "", f"    {visible_lines(rest, '    ')}"
    if finding.link:
        yield "", f"    See {visible(finding.link)}"
    if finding.remedy:
        yield "bold", f"    {with_paths(finding.remedy, [finding.path], result, audience)}"


def _merged(failures: Sequence[Failure]) -> list[Failure]:
    """Makes one of the failures that differ only in their check, as one repository's hooks do."""
    checks: dict[Failure, list[str]] = {}
    for one in failures:
        checks.setdefault(replace(one, check=""), []).append(one.check)
    return [replace(one, check=", ".join(names)) for one, names in checks.items()]


def describe_failure(failure: Failure) -> str:
    """Says what was not judged and why. The check is named on the first line."""
    line = f":{failure.line}" if failure.line else ""
    place = f"{visible(failure.path)}{line}: " if failure.path else ""
    first, end, rest = visible_lines(failure.message, "    ").partition("\n")
    return f"{place}not judged: {first} [{visible(failure.check)}]{end}{rest}"


def _how_to_fix(result: Result, audience: Audience) -> Iterator[Row]:
    yield "", ""
    yield "", "To fix the formatting, run:"
    yield "bold", f"    {fix_command(result, audience)}"
    for command, tool in plain_commands(result, audience):
        yield "", f"Without lintkit, with {visible(tool)}:"
        yield "", f"    {command}"


def summary(result: Result) -> str:
    errors, warnings = result.count("error"), result.count("warning")
    parts = []
    if result.failures:
        parts.append(f"{plural(len(result.failures), 'thing')} could not be judged")
    if errors:
        files = {f.path for f in result.findings if f.level == "error" and f.path}
        parts.append(
            plural(errors, "finding") + (f" in {plural(len(files), 'file')}" if files else "")
        )
    if warnings:
        parts.append(plural(warnings, "warning"))
    if result.unchanged and result.exit_status == 0:
        return "Nothing differs from the base, so no file was judged. To judge them all: --all"
    word = ("PASSED", "FAILED", "ERROR")[result.exit_status]
    return f"{word}: {', '.join(parts)}" if parts else word
