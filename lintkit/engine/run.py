"""Makes one run: from a selection and a config, through a plan, to a result.

Read on in `plan` (which files), `judge` (the steps), `outputs` (running a tool), `messages` (what
is old) and `settle` (the fixes).
"""

import contextlib
import functools
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.cache import Cache, Memory
from lintkit.config.load import ConfigFile
from lintkit.config.settings import BUILT_IN_RULES, BUILT_IN_TOOLS, Config
from lintkit.engine.base import Base
from lintkit.engine.failures import failure, once_for_each_cause
from lintkit.engine.findings import collapse_conflicts
from lintkit.engine.judge import Judge
from lintkit.engine.outputs import Outputs
from lintkit.engine.plan import Plan, Planner
from lintkit.engine.result import Result
from lintkit.engine.scheduler import Progress, Scheduler
from lintkit.engine.shard import Shard, share
from lintkit.git import partial
from lintkit.git.change import Change
from lintkit.git.snapshot import Commit, Snapshot
from lintkit.model.check import Skipped, TreeCheck
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.hook_files import skipped_names
from lintkit.model.reach import Reach
from lintkit.processes.context import Context
from lintkit.rules.build import build_rules
from lintkit.selection.selection import Selection
from lintkit.tools.contract import Batching, Tool
from lintkit.tools.registry import build_tools
lazy from lintkit.checkout.origin import Origin
lazy from lintkit.config.validate import suggestion

Check = Tool | TreeCheck


class Options(NamedTuple):
    """Holds what a command line says about how to run."""

    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    jobs: int | None = None
    cache: bool = True
    shard: Shard | None = None
    progress: Progress | None = None
    memory: Memory | None = None
    #: Only the fixes are wanted, so the slow tools that make none may be left out.
    for_fixes: bool = False


def run(
    context: Context, selection: Selection, config_file: ConfigFile, options: Options
) -> Result:
    """Judges a selection by a config. Nothing in the repository is written."""
    config, snapshot = config_file.config, selection.snapshot
    context.cores = options.jobs or context.cores
    build = functools.partial(
        build_tools, context, stages=selection.stages, only=tuple(options.only)
    )
    built = build(config, snapshot)
    bases = [Base(Change(base, snapshot), config_file, built, build) for base in selection.bases]
    if selection.all_if_unchanged and any(_has_no_real_change(base, built) for base in bases):
        selection, bases = selection._replace(bases=(), fix_options=("--all",)), []
    origin = functools.cache(lambda: _origin(snapshot, bases))
    if any(tool.traits.in_checkout for tool in built):
        origin()  # it starts git now, and is asked for the answers later
    _fetch_changed(bases)

    result = Result(selection, unchanged=any(not base.change.touched for base in bases))
    checks = _chosen([*built, *build_rules(config, selection)], config, options)
    checks = _without_skipped(checks, context, result)
    tools = [check for check in checks if isinstance(check, Tool)]
    result.notes += dict.fromkeys(note for tool in built for note in tool.notes)
    result.checked = {tool.name: 0 for tool in tools if tool.traits.kind != "rule"}
    plan, declared = _plan(tools, Planner(selection, bases, origin), result)
    if options.shard:
        plan = share(plan, options.shard, snapshot)
    if options.for_fixes and context.takes_shortcuts:
        result.left_out = {tool.name for tool in plan if _only_reads_widely(tool)}
        plan = {tool: paths for tool, paths in plan.items() if tool.name not in result.left_out}

    scheduler = Scheduler(context.cores, options.progress)
    folder = context.cache_folder if options.cache else None
    cache = Cache(folder, options.memory) if context.takes_shortcuts else Cache(None)
    with contextlib.ExitStack() as stack:
        stack.callback(cache.close)  # also on Ctrl-C, so that the next run goes on from here
        outputs = Outputs(context, scheduler, cache, origin, stack)
        Judge(outputs, config, tools, bases, result).judge(plan, declared)
    if not options.shard or options.shard.number == 1:
        _judge_tree([check for check in checks if isinstance(check, TreeCheck)], result)

    result.seconds = dict(scheduler.seconds)
    result.versions = {
        tool.name: _version(tool, result, config) for tool in tools if tool.name in result.checked
    }
    _finish(result)
    return result


def _origin(snapshot: Snapshot, bases: Sequence[Base]) -> Origin:
    return Origin(snapshot, {path for base in bases for path in base.change.touched})


def _has_no_real_change(base: Base, tools: Sequence[Tool]) -> bool:
    """Tells whether all that differs is untracked and no source, as a CI job's own report is."""
    touched = base.change.touched
    if not touched <= base.change.snapshot.untracked:
        return False
    # A tool that takes every file, as a spelling checker does, makes nothing a source.
    selective = [
        tool for tool in tools if not tool.traits.takes_any_file and tool.scope.is_selective()
    ]
    return not any(path in tool.scope for tool in selective for path in touched)


def _fetch_changed(bases: Sequence[Base]) -> None:
    for base in bases:
        if isinstance(base.snapshot, Commit) and partial.is_partial(base.snapshot.repo):
            partial.prefetch(base.snapshot, base.change.touched)


def _names(check: Check) -> set[str]:
    return {check.name, *(check.aliases if isinstance(check, Tool) else ())}


def _chosen(checks: list[Check], config: Config, options: Options) -> list[Check]:
    """Picks the checks that `--only` and `--skip` leave."""
    enabled = set().union(*map(_names, checks))
    known = [*BUILT_IN_TOOLS, *config.tools, *BUILT_IN_RULES, *config.rules, *sorted(enabled)]
    for name in (*options.only, *options.skip):
        # A hook of another stage is not built, and may be skipped all the same.
        if name not in known and not (config.pre_commit and name in options.skip):
            raise LintkitError(f"there is no check named {name!r}. {suggestion(name, known)}")
        if name in options.only and name not in enabled:
            raise LintkitError(f"--only {name} would judge nothing: the config does not enable it.")
    chosen = [
        check
        for check in checks
        if _names(check).isdisjoint(options.skip)
        and (not options.only or not _names(check).isdisjoint(options.only))
    ]
    if not chosen:
        raise LintkitError("no check is left to run")
    return chosen


def _without_skipped(checks: list[Check], context: Context, result: Result) -> list[Check]:
    """Leaves out the tools that the variable SKIP names, as pre-commit does."""
    names = skipped_names(context.environ)
    skipped = [
        check
        for check in checks
        if isinstance(check, Tool) and check.traits.kind != "rule" and names & _names(check)
    ]
    if skipped:
        result.notes.append(f"SKIP left out {', '.join(check.name for check in skipped)}.")
    return [check for check in checks if check not in skipped]


def _plan(tools: Sequence[Tool], planner: Planner, result: Result) -> tuple[Plan, Plan]:
    """Gives each tool's files, and for a hook that gets every file, those that it asks for."""
    selection = result.selection
    plan: Plan = {}
    declared: Plan = {}
    for tool in tools:
        try:
            if (paths := planner.files(tool)) is not None:
                plan[tool] = paths
                if tool.traits.kind == "hook" and tool.traits.batching is Batching.PROJECT:
                    declared[tool] = planner.changed_files(tool)
        except LintkitError as error:
            result.failures.append(failure(tool.name, None, error))
    result.notes += planner.notes
    if selection.paths and not selection.bases and all(tool.traits.kind == "rule" for tool in plan):
        result.notes.append("No tool judged any of these files. `lintkit doctor PATH` says why.")
    return plan, {tool: paths for tool, paths in declared.items() if paths != plan[tool]}


def _only_reads_widely(tool: Tool) -> bool:
    """Tells whether a tool makes no fix, and would have to run again after any other's."""
    return tool.traits.edits == "none" and not tool.fixer and tool.traits.reach >= Reach.TREE


def _judge_tree(checks: Sequence[TreeCheck], result: Result) -> None:
    for check in checks:
        try:
            result.findings += check.judge()
        except Skipped as reason:
            result.notes.append(f"{check.name} was skipped: {reason}")
        except LintkitError as error:
            result.failures.append(failure(check.name, None, error))


def _version(tool: Tool, result: Result, config: Config) -> str:
    """Gives a tool's version. One that judged nothing is not installed just to ask for it."""
    own = config.tools.get(tool.name)
    if result.checked[tool.name] or (own is None and config.pre_commit is None):
        return tool.release().version
    return (own and own.version) or ""


def _finish(result: Result) -> None:
    """Puts the findings in order, and keeps the texts that a report quotes."""
    collapse_conflicts(result)
    failures = sorted(
        set(result.failures), key=lambda one: (one.path or "", one.check, one.message)
    )
    result.failures = once_for_each_cause(failures)
    result.findings.sort(key=lambda finding: (finding.path, finding.check, finding.line))
    snapshot = result.selection.snapshot
    result.texts = {path: fix.before or b"" for path, fix in result.fixes.items()}
    for path in {one.path for one in result.findings} & (snapshot.files.keys() - result.texts):
        with contextlib.suppress(Refusal):
            result.texts[path] = snapshot.text(path) or b""
