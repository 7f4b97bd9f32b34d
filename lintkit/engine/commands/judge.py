"""The steps that tools in the private checkout go through in one run."""

import contextlib
import functools
from collections.abc import Mapping, Sequence

from lintkit.checkout.origin import Origin
from lintkit.checkout.tree import Tree
from lintkit.engine.commands.before import Before
from lintkit.engine.commands.executor import Executor
from lintkit.engine.commands.linting import drop_old, findings_of, following_lines
from lintkit.engine.commands.pipeline import Pipeline
from lintkit.engine.commands.runner import Runner
from lintkit.engine.commands.screening import Screening
from lintkit.engine.failures import failure, once_for_each_cause
from lintkit.engine.state import Run
from lintkit.engine.tally import Rewrite, Tally
from lintkit.model.findings import Failure, Verdict
from lintkit.model.paths import within
from lintkit.model.patterns import Patterns
from lintkit.tools.contract import Output, Tool


class CommandJudge:
    def __init__(
        self, run: Run, plan: Mapping[Tool, Sequence[str]], stack: contextlib.ExitStack
    ) -> None:
        """`plan` has the built-in formatters too, since a file has one pipeline."""
        snapshot = run.selection.snapshot
        origin = Origin(snapshot)
        executor_for = functools.partial(Executor, run.context, run.scheduler, origin, stack)
        self._runner = Runner(executor_for, origin, run.cache_folder)
        head = run.bases[0].commit if run.bases else snapshot.repo.commit("HEAD")
        self._tree = Tree(snapshot, head)
        self._befores = [Before(base, self._runner, self._tree) for base in run.excuses]
        self._screening = Screening(self._runner, self._tree, run.excuses)
        self._plan = dict(plan)
        self._keep_to = None if run.bases else run.selection.paths
        self._exclude = Patterns(run.config.exclude)
        self._outputs: dict[Tool, Output] = {}

    def lint(self, tally: Tally) -> None:
        """Runs every tool on the change, and on its bases where there are messages to attribute."""
        calls = {tool: paths for tool, paths in self._plan.items() if tool.needs_checkout}
        self._outputs = self._screening.run(calls)
        for tool, output in self._outputs.items():
            self._narrow(tool, output)
        drop_old(self._outputs, calls, self._tree, self._befores)
        for tool, output in self._outputs.items():
            tally.findings += findings_of(tool, output)
            tally.skipped[tool.name] += output.skipped
            unjudged = len({*output.refusals, *output.skipped}.intersection(calls[tool]))
            if "" not in output.refusals and not (tool.is_project_wide and output.refusals):
                tally.checked[tool.name] += len(calls[tool]) - unjudged
        self._run_fixers()
        tally.failures += once_for_each_cause(
            [
                failure(tool.name, path, error)
                for tool, output in self._outputs.items()
                for path, error in output.refusals.items()
            ]
        )

    def rewrite(self, tally: Tally) -> None:
        """Completes the pipelines of the files that any tool changes."""
        rewriters = [
            one for tool in self._plan for one in (tool, tool.fixer) if one and one in self._plan
        ]
        calls = {tool: self._plan[tool] for tool in rewriters}
        pipeline = Pipeline(self._runner, calls, self._tree, self._befores)
        for path, rewrite in tally.rewrites.items():
            pipeline.active[path].update(rewrite.tools)
        _activate(pipeline, self._outputs)
        _activate(pipeline, self._screening.catch_up(pipeline.active))
        verdicts: dict[str, Verdict | Failure] = {
            path: rewrite.verdict
            for path, rewrite in tally.rewrites.items()
            if len(rewrite.tools) == len(pipeline.active[path]) == 1
        }
        pipeline.settle(verdicts)
        tally.rewrites.clear()
        for path, verdict in verdicts.items():
            if isinstance(verdict, Failure):
                tally.failures.append(verdict)
            elif verdict.findings:
                tally.rewrites[path] = Rewrite(tuple(pipeline.active[path]), verdict)

    def _run_fixers(self) -> None:
        """A linter gives the verdict, so its fixer runs only where that is against the change."""
        calls = {}
        for tool, output in self._outputs.items():
            found = {one.path for one in findings_of(tool, output)}
            if tool.fixer and found:
                paths = self._plan[tool]
                is_placed = not tool.fixer.is_project_wide and found <= set(paths)
                calls[tool.fixer] = sorted(found) if is_placed else paths
        self._plan |= calls
        for fixer, output in self._runner.run(calls, self._tree).items():
            self._narrow(fixer, output)
            self._outputs[fixer] = output

    def _narrow(self, tool: Tool, output: Output) -> None:
        """Leaves out the files that the config excludes, or that were not asked about."""
        paths = {*output.rewritten, *(message.path for message in output.messages)} - {""}
        excluded = set(filter(self._exclude.matches, paths))
        unwanted = excluded | paths.difference(within(paths, self._keep_to))
        if tool.has_unknown_output:
            output.leftovers += following_lines(
                one for one in output.messages if one.path in excluded
            )
        output.rewritten = {
            path: text for path, text in output.rewritten.items() if path not in unwanted
        }
        output.messages = [message for message in output.messages if message.path not in unwanted]


def _activate(pipeline: Pipeline, outputs: Mapping[Tool, Output]) -> None:
    for tool, output in outputs.items():
        for path in output.rewritten.keys() - output.refusals.keys():
            pipeline.active[path].add(tool)
