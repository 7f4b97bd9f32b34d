"""Judges the text that an editor holds for one file, and fixes it."""

import collections
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from lintkit.attribution.carry import carried
from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.config.load import ConfigFile
from lintkit.engine.result import Result
from lintkit.engine.run import Options, run
from lintkit.git.snapshot import Snapshot
from lintkit.git.unsaved import Unsaved
from lintkit.model.edits import Edit
from lintkit.model.findings import Failure, Finding
from lintkit.processes.context import Context
from lintkit.rules.build import build_rules
from lintkit.selection.selection import Selection, is_chosen
from lintkit.tools.contract import Tool
from lintkit.tools.registry import build_tools
lazy from lintkit.rules.cpp_calls import Source


class Judgement(NamedTuple):
    """Holds what the checks say of one text."""

    findings: tuple[Finding, ...] = ()
    failures: tuple[Failure, ...] = ()
    #: To the editor's own bytes, which git may store in another form.
    edits: tuple[Edit, ...] = ()
    #: The edits take in old problems, so only a person may choose them.
    takes_in_old: bool = False
    whole: bool = False  # they are the tools' whole output
    #: The names of the tools for this file that were not asked.
    left_out: frozenset[str] = frozenset()
    #: How long each tool took, unless its result was cached.
    seconds: Mapping[str, float] = {}

    @property
    def safe_edits(self) -> tuple[Edit, ...]:
        """Gives the edits that may be made without anyone looking."""
        return () if self.takes_in_old else self.edits


def root_above(name: str) -> str | None:
    """Finds the root of the work tree that holds a file, given by its real path.

    git would also take a folder for a repository by its contents, which a stranger can commit,
    with a config that makes git run commands. Nobody can commit a `.git`.
    """
    roots = (folder for folder in Path(name).parents if os.path.lexists(folder / ".git"))
    return next(map(str, roots), None)


def hides_crlf(text: bytes, name: str | Path) -> bool:
    """Tells whether an editor gives LF for the CRLF of the file `name`, as Emacs does."""
    try:
        on_disk = Path(name).read_bytes()
    except OSError:
        return False
    return b"\r\n" not in text and 0 < on_disk.count(b"\r\n") == on_disk.count(b"\n")


def is_for_project(tool: Tool) -> bool:
    """Tells whether a tool judges the whole project, and so runs only when a file is saved."""
    return tool.traits.is_project_wide or tool.traits.always_runs


def is_for_file(tool: Tool) -> bool:
    """Tells whether a tool can judge one unsaved file."""
    return not is_for_project(tool)


def may_fix_file(tool: Tool) -> bool:
    """Tells whether a tool, or its fixer, may edit the file."""
    return may_format_file(tool) or (is_for_file(tool) and tool.fixer is not None)


def may_format_file(tool: Tool) -> bool:
    """Tells whether a tool may edit the file and is not known to be a linter."""
    return is_for_file(tool) and tool.traits.edits != "none" and tool.fixer is None


def formats_file(tool: Tool) -> bool:
    """Tells whether a tool is known to be a formatter."""
    return may_format_file(tool) and tool.traits.edits == "layout"


def judge(
    context: Context,
    selection: Selection,
    config_file: ConfigFile,
    options: Options,
    wanted: Callable[[Tool], bool],
) -> Judgement:
    """Runs the rules and the `wanted` tools on the file of an `Unsaved` snapshot."""
    snapshot, config = selection.snapshot, config_file.config
    assert isinstance(snapshot, Unsaved)
    path = snapshot.path
    if path not in snapshot.files:
        return Judgement()
    tools = build_tools(context, config, snapshot, selection.stages, tuple(options.only))
    skip = [*options.skip, *(tool.name for tool in tools if not wanted(tool))]
    for_file = (tool for tool in tools if is_for_file(tool) and path in tool.scope)
    left_out = frozenset(tool.name for tool in for_file).intersection(skip)
    names = [check.name for check in (*tools, *build_rules(config, selection))]
    if not options.only and not any(is_chosen(name, (), skip) for name in names):
        return Judgement(left_out=left_out)
    selection = selection._replace(paths=(path,))
    result = run(context, selection, config_file, options._replace(skip=skip))
    return _judgement_of(result, snapshot)._replace(left_out=left_out, seconds=result.seconds)


def _judgement_of(result: Result, snapshot: Unsaved) -> Judgement:
    """Picks from a run's result what it says of the unsaved file."""
    path = snapshot.path
    findings = tuple(one for one in result.findings if one.path in (path, ""))
    failures = tuple(result.failures)
    fix = result.fixes.get(path)
    if fix and _has_open_bracket(snapshot, result.selection.bases):
        failures += (Failure(findings[0].check, path, "its brackets do not pair up."),)
    if any(failure.path == path for failure in failures):
        return Judgement(tuple(one for one in findings if one.replacement is None), failures)
    if not fix:
        return Judgement(findings, failures)
    edits, judged = fix.edits, fix.before or b""
    if judged != snapshot.content:
        edits = list(carried(edits, judged, snapshot.content))
    if len(edits) < len(fix.edits):
        reason = "the lines to fix hold text that a git filter changes. Run: lintkit fix"
        return Judgement(findings, (*failures, Failure("fix", path, reason)))
    return Judgement(findings, failures, tuple(edits), fix.takes_in_old, fix.whole)


def _has_open_bracket(snapshot: Unsaved, bases: tuple[Snapshot, ...]) -> bool:
    """Tells whether C++ is half typed. clang-format would indent the rest of the file to match."""
    path = snapshot.path
    if not path.lower().endswith(CPP_SUFFIXES):
        return False
    # The branches of an #if may leave brackets unpaired for good.
    earlier = [_unpaired(base.read(path) or b"") for base in bases]
    return _unpaired(snapshot.content) not in (_unpaired(b""), *earlier)


def _unpaired(text: bytes) -> list[int]:
    count = collections.Counter(Source(text.decode(errors="replace")).bare)
    return [count[opening] - count[closing] for opening, closing in ("()", "[]", "{}")]
