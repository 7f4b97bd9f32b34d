"""One run: from a selection and a config, through a plan and the checks, to a result."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.config.load import ConfigFile
from lintkit.config.settings import BUILT_IN_RULES, BUILT_IN_TOOLS, Config
from lintkit.config.validate import suggestion
from lintkit.engine.base import Base
from lintkit.engine.failures import failure
from lintkit.engine.files import judge_files
from lintkit.engine.plan import Plan, Planner
from lintkit.engine.result import Result
from lintkit.engine.scheduler import Progress, Scheduler
from lintkit.engine.shard import Shard, share
from lintkit.engine.state import Run
from lintkit.engine.tally import Tally
from lintkit.git import partial
from lintkit.git.change import Change
from lintkit.git.snapshot import Commit
from lintkit.model.check import Check, Skipped, TreeCheck
from lintkit.model.errors import LintkitError
from lintkit.processes.context import Context
from lintkit.rules.build import build_rules
from lintkit.selection.selection import Selection
from lintkit.tools.contract import Tool
from lintkit.tools.registry import build_tools

AnyCheck = Check | TreeCheck


class Options(NamedTuple):
    only: Sequence[str] = ()
    skip: Sequence[str] = ()
    jobs: int | None = None
    cache: bool = True
    shard: Shard | None = None
    progress: Progress | None = None


def run(
    context: Context, selection: Selection, config_file: ConfigFile, options: Options
) -> Result:
    config, snapshot = config_file.config, selection.snapshot
    build = functools.partial(
        build_tools, context, stages=selection.stages, only=tuple(options.only)
    )
    tools = build(config, snapshot)
    bases = [Base(Change(base, snapshot), config_file, tools, build) for base in selection.bases]
    if selection.all_if_unchanged and any(_has_no_real_change(base, tools) for base in bases):
        selection, bases = selection._replace(bases=(), fix_options=("--all",)), []
    _fetch_changed(bases)
    checks = _chosen([*tools, *build_rules(config, selection)], config, options)

    tally = Tally()
    plan = _plan(checks, selection, bases, tally)
    if options.shard:
        plan = share(plan, options.shard, snapshot)
    context.cores = options.jobs or context.cores
    scheduler = Scheduler(context.cores, options.progress)
    cache_folder = context.cache_folder if options.cache else None
    judge_files(Run(context, selection, config, bases, scheduler, cache_folder), plan, tally)
    if not options.shard or options.shard.number == 1:
        _judge_tree([check for check in checks if isinstance(check, TreeCheck)], tally)

    chosen_tools = [check for check in checks if isinstance(check, Tool)]
    unchanged = any(not base.change.touched for base in bases)
    return tally.result(
        selection, {tool.name: _version(tool, tally, config) for tool in chosen_tools}, unchanged
    )


def _has_no_real_change(base: Base, tools: Sequence[Tool]) -> bool:
    """Whether all that differs is untracked and no source, as a CI job's own report is."""
    touched = base.change.touched
    if not touched <= base.change.snapshot.untracked:
        return False
    # A tool that takes every file, as a spelling checker does, makes nothing a source.
    choosy = [tool for tool in tools if not tool.takes_any_file and tool.scope.is_choosy()]
    return not any(tool.covers(path) for tool in choosy for path in touched)


def _fetch_changed(bases: Sequence[Base]) -> None:
    for base in bases:
        if isinstance(base.snapshot, Commit) and partial.is_partial(base.snapshot.repo):
            partial.prefetch(base.snapshot, base.change.touched)


def _chosen(checks: list[AnyCheck], config: Config, options: Options) -> list[AnyCheck]:
    def names(check: AnyCheck) -> set[str]:
        return {check.name, *(check.aliases if isinstance(check, Tool) else ())}

    enabled = set().union(*map(names, checks))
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
        if names(check).isdisjoint(options.skip)
        and (not options.only or not names(check).isdisjoint(options.only))
    ]
    if not chosen:
        raise LintkitError("no check is left to run")
    return chosen


def _plan(checks: list[AnyCheck], selection: Selection, bases: list[Base], tally: Tally) -> Plan:
    planner = Planner(selection, bases)
    plan: Plan = {}
    for check in checks:
        try:
            if isinstance(check, Check) and (paths := planner.files(check)) is not None:
                plan[check] = paths
        except LintkitError as error:
            tally.failures.append(failure(check.name, None, error))
    tally.notes += planner.notes
    if selection.paths and not bases and not any(isinstance(check, Tool) for check in plan):
        tally.notes.append("No tool judged any of these files. `lintkit doctor PATH` says why.")
    return plan


def _judge_tree(checks: Sequence[TreeCheck], tally: Tally) -> None:
    for check in checks:
        try:
            tally.findings += check.judge()
        except Skipped as reason:
            tally.notes.append(f"{check.name} was skipped: {reason}")
        except LintkitError as error:
            tally.failures.append(failure(check.name, None, error))


def _version(tool: Tool, tally: Tally, config: Config) -> str:
    """A tool that judged nothing is not installed or started just to ask for its version."""
    own = config.tools.get(tool.name)
    if tally.checked[tool.name] or (own is None and config.pre_commit is None):
        return tool.version()
    return (own and own.version) or ""
