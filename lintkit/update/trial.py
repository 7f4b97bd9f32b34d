"""Tries a newer release on every file, and counts what it brings and what it takes away."""

import collections
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from lintkit.config.load import load
from lintkit.debt.counts import kind_of
from lintkit.engine.result import Result
from lintkit.engine.run import Options, run
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Snapshot
from lintkit.git.unsaved import Rewritten
from lintkit.model.errors import SetupError
from lintkit.model.findings import Finding
from lintkit.model.stages import STAGES
from lintkit.processes.context import Context
from lintkit.report.progress import progress_bar
from lintkit.report.text import describe_failure
from lintkit.selection import compare
from lintkit.tools.hooks import store
from lintkit.tools.hooks.configs import all_hooks, hook_configs
from lintkit.tools.registry import build_tools

#: The bytes that some files of the work tree would have.
type Files = Mapping[str, bytes]


class NewProblems(NamedTuple):
    """Holds the new problems that have one code."""

    kind: str
    findings: list[Finding]
    #: How many of them `lintkit fix` mends.
    fixable: int


class Trial(NamedTuple):
    """Says what a newer release makes of the repository."""

    #: The largest group comes first.
    new: list[NewProblems]
    #: How many old problems went, by their kind.
    gone: dict[str, int]
    note: str = ""


def try_release(
    context: Context, repo: Repository, names: Sequence[str], old: Files, new: Files
) -> Trial:
    """Runs the tools `names` under the old configs and the new ones, and again after fixing.

    Raises `SetupError` if the newer release cannot be installed, or judges less than the older.
    """
    names = _install(context, Rewritten(repo, new, named=new), names)
    if not names:
        return Trial([], {}, "None of its hooks judges files here, so none was run.")
    after = _judge(context, repo, new, names)
    before = _judge(context, repo, old, names)
    known = {(one.check, one.path) for one in before.failures if after.checked.get(one.check)}
    for failure in after.failures:
        if (failure.check, failure.path) not in known:
            raise SetupError(describe_failure(failure))
    had, has = before.problems, after.problems
    brought = _without(has, had)
    left = has
    if brought and after.fixes:
        fixed = {path: fix.after for path, fix in after.fixes.items()}
        left = _judge(context, repo, {**new, **fixed}, names).problems
    gone = collections.Counter(map(kind_of, _without(had, has)))
    note = "The older release could not judge every file, so some old problems may count as new."
    is_partial = len(before.failures) > len(after.failures)
    return Trial(_grouped(brought, has, left), dict(gone.most_common()), note if is_partial else "")


def _install(context: Context, snapshot: Snapshot, names: Sequence[str]) -> list[str]:
    """Installs the named tools and hooks, needed yet or not. Gives those that judge files."""
    config = load(snapshot).config
    hooks = all_hooks(hook_configs(context, config, snapshot)) if config.pre_commit else []
    for hook in (hook for hook in hooks if not hook.selectors.isdisjoint(names)):
        if hook.error:
            raise SetupError(hook.error)
        if hook.runtime:
            store.install(context, hook)
    tools = build_tools(context, config, snapshot, STAGES, tuple(names))
    tools = [tool for tool in tools if not {tool.name, *tool.aliases}.isdisjoint(names)]
    for tool in tools:
        tool.release()
    return [tool.name for tool in tools]


def _judge(context: Context, repo: Repository, files: Files, names: Sequence[str]) -> Result:
    snapshot = Rewritten(repo, files, named=files)
    with progress_bar() as progress:
        options = Options(only=names, progress=progress)
        return run(context, compare.whole(snapshot, None), load(snapshot), options)


def _without(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    """Takes away the problems that `others` has too. Both are about the same text."""

    def identity(finding: Finding) -> Hashable:
        # A release may reword a message, and keep its code.
        what = finding.message if finding.replacement is None else finding.replacement
        return finding.check, finding.path, finding.line, finding.code or what

    unmatched = collections.Counter(map(identity, others))
    rest = []
    for finding in findings:
        unmatched[identity(finding)] -= 1
        if unmatched[identity(finding)] < 0:
            rest.append(finding)
    return rest


def _grouped(
    new: Sequence[Finding], unfixed: Sequence[Finding], fixed: Sequence[Finding]
) -> list[NewProblems]:
    """Groups the new problems by kind. Fixing moves lines, so what it mends is counted by file."""

    def by_file(findings: Sequence[Finding]) -> collections.Counter[tuple[str, str]]:
        return collections.Counter((kind_of(finding), finding.path) for finding in findings)

    mended = by_file(unfixed) - by_file(fixed)
    groups = collections.defaultdict(list)
    for finding in new:
        groups[kind_of(finding)].append(finding)
    return [
        NewProblems(kind, findings, (by_file(findings) & mended).total())
        for kind, findings in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    ]
