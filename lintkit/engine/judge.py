"""Carries out a plan: it runs the tools, forgives what is old, and settles each file's fix."""

import collections
from collections.abc import Mapping, Sequence

from lintkit.checkout.tree import Tree
from lintkit.config.settings import Config
from lintkit.engine.base import Base
from lintkit.engine.excerpts import Screened, run_screened
from lintkit.engine.failures import failure
from lintkit.engine.findings import findings_of
from lintkit.engine.old_ahead import OldAhead
from lintkit.engine.on_base import earlier_paths, outputs_on
from lintkit.engine.outputs import Outputs
from lintkit.engine.plan import Plan, is_left_alone
from lintkit.engine.result import Result
from lintkit.model.errors import Refusal, Unfinished
from lintkit.model.findings import Message
from lintkit.model.paths import some_of, within
from lintkit.model.patterns import Patterns
from lintkit.tools.contract import FixIts, Output, Tool
lazy from lintkit.engine.messages import Forgiver
lazy from lintkit.engine.rewrites import Rewrites, is_text
lazy from lintkit.engine.settle import Settler


class Judge:
    """Judges the files of one run, and adds what it finds to the run's result."""

    def __init__(
        self,
        outputs: Outputs,
        config: Config,
        tools: Sequence[Tool],
        bases: Sequence[Base],
        result: Result,
    ) -> None:
        selection = result.selection
        head = bases[0].commit if bases else selection.snapshot.repo.commit("HEAD")
        self._outputs = outputs
        self._config = config
        self._tools = tools
        self._result = result
        self._tree = Tree(selection.snapshot, head)
        #: The bases whose problems are old.
        self._bases = () if selection.whole_files else bases
        self._keep_to = None if bases or selection.paths is None else set(selection.paths)
        self._exclude = Patterns(config.exclude)
        #: The files that fix-its edit, which need not be those that their linter was given.
        self._with_fix_its: Plan = {}

    def judge(self, plan: Plan, declared: Plan) -> None:
        """Runs `plan`.

        `declared` has the files that a runner gives a hook to which `plan` gives all.
        """
        ahead = OldAhead(self._outputs, plan, self._bases)
        screened = ahead.beside(lambda: run_screened(self._outputs, plan, self._tree, self._bases))
        found = screened.outputs
        plan = plan | self._fall_back(plan, declared, found)
        for tool, output in found.items():
            self._narrow(tool, output)
        said = {tool: output.messages for tool, output in found.items()}
        if self._bases and any(said.values()):
            self._forgive(plan, found)
        ahead.note({finding.check for finding in self._result.old})
        for tool, output in found.items():
            self._result.findings += findings_of(tool, output.messages)
        found |= self._run_fixers(plan, found, said)
        for tool, output in found.items():
            self._report_unjudged(tool, output)
        self._settle(plan, screened)
        self._count(plan, found)

    def _fall_back(self, plan: Plan, declared: Plan, found: dict[Tool, Output]) -> Plan:
        """Calls a hook as it was declared if all files are too much for it, on a base too."""
        stuck = {tool: plan[tool] for tool in declared if tool in found and _is_stuck(found[tool])}
        for base in self._bases:
            calls = {tool: earlier_paths(base, tool, paths) for tool, paths in stuck.items()}
            old = outputs_on(base, self._outputs, calls)
            stuck = {tool: paths for tool, paths in stuck.items() if _is_stuck(old[tool])}
        calls = {tool: declared[tool] for tool in stuck if self._bases}
        found |= {tool: Output() for tool in calls}
        found |= self._outputs.of({tool: one for tool, one in calls.items() if one}, self._tree)
        return calls

    def _narrow(self, tool: Tool, output: Output) -> None:
        """Leaves out the files that the config excludes, or that were not asked about."""
        paths = {*output.rewritten, *(message.path for message in output.messages)} - {""}
        wanted = {path for path in paths if self._is_wanted(tool, path)}
        output.rewritten = {path: text for path, text in output.rewritten.items() if path in wanted}
        output.messages = [
            one
            for one in output.messages
            if one.path in wanted or not one.path or one.kind != "problem"
        ]

    def _is_wanted(self, tool: Tool, path: str) -> bool:
        selection = self._result.selection
        is_declared = tool.traits.kind == "hook" and selection.calls_as_declared
        is_asked_about = is_declared or bool(within([path], self._keep_to))
        is_left_out = self._exclude.matches(path) or is_left_alone(path, tool, selection)
        return is_asked_about and not is_left_out

    def _may_edit(self, tool: Tool, path: str) -> bool:
        return self._is_wanted(tool, path) and is_text(self._tree, path)

    def _forgive(self, plan: Plan, found: Mapping[Tool, Output]) -> None:
        forgiver = Forgiver(self._outputs, found, plan, self._tree)
        forgiver.forgive(self._bases, warns_of_tightening=self._config.tightening == "warn")
        self._result.notes += forgiver.notes
        for tool in found:
            self._result.old += findings_of(tool, forgiver.old(tool))

    def _run_fixers(
        self, plan: Plan, found: Mapping[Tool, Output], said: Mapping[Tool, Sequence[Message]]
    ) -> dict[Tool, Output]:
        """Runs each linter's fixer where the linter has something against the change.

        A hook's edits fail under its runner, so they are also sought where all that it `said` is
        old. One old message about unsorted imports may have a new import behind it.
        """
        calls: Plan = {}
        for tool, output in found.items():
            messages = said[tool] if tool.traits.kind == "hook" else output.messages
            named = {message.path for message in messages}
            if isinstance(tool.fixer, FixIts) and named:
                paths = tool.fixer.choose(self._tree, output.messages, self._was_asked_about)
                calls[tool.fixer] = self._with_fix_its[tool.fixer] = paths
            elif tool.fixer and named:
                is_placed = not tool.fixer.traits.is_project_wide and named.issubset(plan[tool])
                calls[tool.fixer] = sorted(named) if is_placed else plan[tool]
        fixed = self._outputs.of(calls, self._tree)
        for fixer, output in fixed.items():
            self._narrow(fixer, output)
        return fixed

    def _was_asked_about(self, path: str) -> bool:
        return bool(within([path], self._result.selection.paths))

    def _report_unjudged(self, tool: Tool, output: Output) -> None:
        result = self._result
        result.failures += [failure(tool.name, *one) for one in output.not_judged.items()]
        if output.error:
            result.failures.append(failure(tool.name, None, output.error))
        if output.skipped:
            skipped = some_of(sorted(output.skipped))
            result.notes.append(f"{tool.name} passed over what is not text: {skipped}.")

    def _settle(self, plan: Plan, screened: Screened) -> None:
        """Gives each file that a tool rewrites its one fix, and makes findings of that."""
        rewriters = collections.defaultdict(list)
        for tool, output in screened.outputs.items():
            paths = {*output.rewritten, *screened.suspects.get(tool, ())}
            for path in paths.difference(output.not_judged):
                rewriters[path].append(tool)
        if not rewriters:
            return
        calls = {
            one: paths for tool, paths in plan.items() for one in self._writers(tool, screened)
        }
        calls |= self._with_fix_its
        settler = Settler(
            self._outputs, calls, self._tree, self._bases, screened.unseen, self._may_edit
        )
        rewrites = Rewrites(settler, self._tree, self._tools, self._result)
        rewrites.add(rewriters, screened.outputs, self._with_fix_its)

    @staticmethod
    def _writers(tool: Tool, screened: Screened) -> list[Tool]:
        """Picks, of a tool and its fixer, those that take part in fixes."""
        if tool.fixer and not screened.outputs[tool].rewritten:
            return [tool.fixer]
        return [tool, tool.fixer] if tool.fixer else [tool]

    def _count(self, plan: Plan, found: Mapping[Tool, Output]) -> None:
        """Counts the files that each tool judged."""
        failed = collections.defaultdict(set)
        for one in self._result.failures:
            failed[one.check].add(one.path)
        for tool, paths in plan.items():
            output = found[tool]
            if tool.traits.kind != "rule" and not output.error:
                judged = set(paths).difference(output.skipped, failed[tool.name])
                is_whole = output.is_complete or not tool.traits.is_project_wide
                self._result.checked[tool.name] = len(judged) if is_whole else 0


def _is_stuck(output: Output) -> bool:
    """Tells whether something in the files, and no want of time, kept a tool from finishing."""
    errors = output.error, *output.not_judged.values()
    return any(isinstance(one, Refusal) and not isinstance(one, Unfinished) for one in errors)
