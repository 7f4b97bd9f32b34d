"""Carries out a plan: the checks that take text beside the tools that need a checkout."""

import contextlib

from lintkit.engine.in_memory import Job, judge_in_memory
from lintkit.engine.plan import Plan
from lintkit.engine.state import Run
from lintkit.engine.tally import Tally
from lintkit.model.check import FileCheck
from lintkit.model.findings import Failure, Verdict
from lintkit.tools.contract import Tool
from lintkit.tools.formatter import Formatter


def judge_files(run: Run, plan: Plan, tally: Tally) -> None:
    jobs = [
        Job(check, path)
        for check, paths in plan.items()
        if isinstance(check, FileCheck | Formatter)
        for path in paths
    ]
    tools = {check: paths for check, paths in plan.items() if isinstance(check, Tool)}
    formatted = [job.path for job in jobs if isinstance(job.check, Formatter)]
    is_shared = len(set(formatted)) < len(formatted)
    if not is_shared and not any(tool.needs_checkout for tool in tools):
        tally.record(judge_in_memory(run, jobs))
        return
    from lintkit.engine.commands.judge import CommandJudge

    with contextlib.ExitStack() as stack:
        commands = CommandJudge(run, tools, stack)
        outcomes: dict[Job, Verdict | Failure] = {}
        run.scheduler.together(
            lambda: outcomes.update(judge_in_memory(run, jobs)), lambda: commands.lint(tally)
        )
        tally.record(outcomes)
        commands.rewrite(tally)
