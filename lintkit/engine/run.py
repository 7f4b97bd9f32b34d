"""Runs every check of a config on a selection."""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.config.load import ConfigFile
from lintkit.config.settings import BUILT_IN_RULES, BUILT_IN_TOOLS, Config
from lintkit.config.validate import suggestion
from lintkit.engine.combine import combine
from lintkit.engine.judge import Outcome, failure, judge_all
from lintkit.engine.plan import Job, Plan
from lintkit.engine.result import Result
from lintkit.engine.shard import Shard, share
from lintkit.engine.threads import Progress
from lintkit.execution.context import Context
from lintkit.execution.system import core_count
from lintkit.model.check import File, FileCheck, Skipped, Tool, TreeCheck
from lintkit.model.errors import LintkitError
from lintkit.model.findings import Failure, Verdict
from lintkit.rules.build import build_rules
from lintkit.selection.selection import Selection, is_chosen
from lintkit.tools.registry import build_tools

AnyCheck = FileCheck | TreeCheck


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
    plan = Plan(context, selection, config_file)
    tools = build_tools(context, config_file.config, selection.snapshot)
    if selection.all_if_unchanged and plan.has_only_untracked(tools):
        selection = selection._replace(
            bases=(),
            fix_options=("--all", ),
        )
        plan = Plan(context, selection, config_file)
    result = Result(selection, unchanged=plan.unchanged)
    checks = _chosen(
        [*tools, *build_rules(config_file.config, selection)], config_file.config, options
    )

    jobs = _jobs(result, plan, checks)
    if options.shard:
        jobs = share(jobs, options.shard, selection.snapshot)
    threads = options.jobs or core_count()
    _record(
        result,
        judge_all(context, jobs, selection.snapshot, threads, options.cache, options.progress)
    )

    for check in checks:
        if isinstance(check, Tool):
            _record_version(result, check, config_file.config)
        elif isinstance(check, TreeCheck) and (not options.shard or options.shard.number == 1):
            _judge_tree(result, check)
    result.checked = {name: result.checked.get(name, 0) for name in result.versions}
    result.findings.sort(key=lambda finding: (finding.path, finding.check, finding.line))
    result.failures = sorted(set(result.failures), key=lambda f: (f.path or "", f.check, f.message))
    return result


def _chosen(checks: list[AnyCheck], config: Config, options: Options) -> list[AnyCheck]:
    known = [*BUILT_IN_TOOLS, *config.tools, *BUILT_IN_RULES, *config.rules]
    for name in (*options.only, *options.skip):
        if name not in known:
            raise LintkitError(f"there is no check named {name!r}. {suggestion(name, known)}")
        if name in options.only and all(check.name != name for check in checks):
            raise LintkitError(f"--only {name} would judge nothing: the config does not enable it.")
    chosen = [check for check in checks if is_chosen(check.name, options.only, options.skip)]
    if not chosen:
        raise LintkitError("no check is left to run")
    return chosen


def _jobs(result: Result, plan: Plan, checks: list[AnyCheck]) -> list[Job]:
    selection = result.selection
    jobs: list[Job] = []
    for check in checks:
        if isinstance(check, FileCheck):
            try:
                jobs += plan.jobs(check)
            except LintkitError as error:
                result.failures.append(failure(check.name, None, error))
    result.notes += [
        f"The settings of {name} changed, so the files that they affect are judged whole."
        for name in sorted(plan.reset)
    ]
    if selection.paths and not selection.bases and not any(isinstance(j.check, Tool) for j in jobs):
        result.notes.append("No tool judged any of these files. `lintkit doctor PATH` says why.")
    return jobs


def _record(result: Result, outcomes: dict[Job, Outcome]) -> None:
    verdicts: dict[Job, Verdict] = {}
    for job, outcome in outcomes.items():
        if isinstance(outcome, Failure):
            result.failures.append(outcome)
        elif not outcome.skipped:
            verdicts[job] = outcome
            result.checked[job.check.name] = result.checked.get(job.check.name, 0) + 1
            result.findings += outcome.findings

    by_path: dict[str, dict[Job, Verdict]] = {finding.path: {} for finding in result.findings}
    for job, verdict in verdicts.items():
        if job.path in by_path:
            by_path[job.path][job] = verdict
    for path, of_file in sorted(by_path.items()):
        try:
            result.texts[path] = result.selection.snapshot.text(path) or b""
            if fix := combine(File(path, result.texts[path]), of_file):
                result.fixes[path] = fix
        except LintkitError as error:
            result.failures.append(failure(next(iter(of_file)).check.name, path, error))
    result.findings = [finding for finding in result.findings if finding.path in result.texts]


def _record_version(result: Result, tool: Tool, config: Config) -> None:
    """A tool that judged nothing is not installed or started just to ask for its version."""
    own = config.tools.get(tool.name)
    if result.checked.get(tool.name) or own is None:
        result.versions[tool.name] = tool.version()
    else:
        result.versions[tool.name] = own.version or ""


def _judge_tree(result: Result, check: TreeCheck) -> None:
    try:
        result.findings += check.judge()
    except Skipped as reason:
        result.notes.append(f"{check.name} was skipped: {reason}")
    except LintkitError as error:
        result.failures.append(failure(check.name, None, error))
