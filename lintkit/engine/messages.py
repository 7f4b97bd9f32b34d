"""Keeps, of what tools said of the change, what they did not say of its bases.

Only what is understood is forgiven. A tool's failure is old if the base failed too, each of its
problems is old, and the base printed each of its other lines as well.
"""

import collections
import json
import re
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from lintkit.attribution.languages.detect import language_of
from lintkit.attribution.languages.python import Python
from lintkit.attribution.messages import OldMessages, on_changed_lines, words
from lintkit.checkout.tree import Tree
from lintkit.engine.base import Base
from lintkit.engine.on_base import earlier_paths, outputs_on, with_new_settings
from lintkit.engine.outputs import Outputs
from lintkit.model.check import File
from lintkit.model.errors import Unfinished, Unreadable
from lintkit.model.findings import Message
from lintkit.model.reach import Reach
from lintkit.tools.contract import Calls, Compiler, Output, Tool

_PASSED_BEFORE = "It fails now and passes on the base, though it has no new message:"
_MOST_LISTED = 20


class Forgiver:
    """Takes the old messages out of the tools' outputs for the change."""

    def __init__(
        self, outputs: Outputs, found: Mapping[Tool, Output], calls: Calls, tree: Tree
    ) -> None:
        """`found` is what the tools gave for `calls` on `tree`. It is changed in place."""
        self._outputs = outputs
        self._found = found
        self._calls = calls
        self._tree = tree
        self._said = {tool: list(output.messages) for tool, output in found.items()}
        self._runs: list[tuple[Base, Tool, Output]] = []
        self._failed_before: set[Tool] = set()
        #: The ids of the messages that were made warnings.
        self._warned: set[int] = set()
        self.notes: list[str] = []

    def forgive(self, bases: Sequence[Base], warns_of_tightening: bool) -> None:
        """Drops what any of `bases` had too."""
        failed = [tool for tool, output in self._found.items() if output.fails]
        for base in bases:
            twins = self._drop_same(base)
            self._drop_unnamed(base)
            self._drop_moved(base)
            self._drop_fixed(base, twins)
        for base, tool, old in self._runs:
            self._drop_lines(base, tool, old)
        for tool in self._found:
            self._keep_heads(tool)
            if tool.traits.forgives == "edits":
                self._keep_verdict(tool, bases)
            elif tool in failed and tool not in self._failed_before and not self._found[tool].fails:
                self._keep_failing(tool)
        for tool in self._open():
            if base_with_others := next((one for one in bases if one.may_differ(tool)), None):
                self._weigh_tightening(base_with_others, tool, warns_of_tightening)

    def old(self, tool: Tool) -> list[Message]:
        """Lists the problems of `tool` that were forgiven."""
        kept = self._warned | set(map(id, self._found[tool].messages))
        return [one for one in _problems(self._said[tool]) if id(one) not in kept]

    def _open(self) -> list[Tool]:
        """Lists the tools that still have a message which a base could excuse."""
        return [
            tool
            for tool, output in self._found.items()
            if tool.traits.forgives == "all" and any(m.kind != "failure" for m in output.messages)
        ]

    def _given(self, tool: Tool) -> Sequence[str]:
        """Lists the files whose earlier versions tell which of the tool's messages are old."""
        messages, paths = self._found[tool].messages, self._calls[tool]
        named = {message.path for message in messages}
        is_placed = len(_problems(messages)) == len(messages) and named.issubset(paths)
        return sorted(named) if tool.traits.is_by_file and is_placed else paths

    def _drop_same(self, base: Base) -> dict[tuple[Tool, str], OldMessages]:
        """Runs the tools on the base. Returns what is left of files that have unpaired twins."""
        calls = {tool: earlier_paths(base, tool, self._given(tool)) for tool in self._open()}
        twins: dict[tuple[Tool, str], OldMessages] = {}
        for tool, old in outputs_on(base, self._outputs, calls).items():
            twins |= {(tool, path): one for path, one in self._drop(base, tool, old).items()}
            self._runs.append((base, tool, old))
        return twins

    def _drop_unnamed(self, base: Base) -> None:
        """Asks about the files that a tool was led to, as by a new import or `#include`."""
        calls = {}
        for tool in self._open():
            if isinstance(tool, Compiler):
                self._drop_included(base, tool)
                continue
            led_to = set(_by_path(self._found[tool].messages)).difference(self._calls[tool])
            if covered := [one for one in led_to if self._tree.entry(one) and one in tool.scope]:
                calls[tool] = earlier_paths(base, tool, covered)
        for tool, old in outputs_on(base, self._outputs, calls).items():
            old.messages = [message for message in old.messages if message.path in calls[tool]]
            old.not_judged = {}
            self._drop(base, tool, old)

    def _drop_included(self, base: Base, tool: Compiler) -> None:
        """Asks about headers that these sources did not include on the base, but others did.

        If none did, the problems on a header's unchanged lines are old.
        """
        earlier = {path: base.history(tool, path) for path in _by_path(self._found[tool].messages)}
        unread = set(filter(None, earlier.values())).difference(
            *(old.read for then, which, old in self._runs if (then, which) == (base, tool))
        )
        sources = tool.reached(base.tree, (), unread).paths if unread else []
        all_compiled, cores = True, self._outputs.scheduler.cores
        while unread and sources:
            old = outputs_on(base, self._outputs, {tool: sources[:cores]})[tool]
            old.messages = [message for message in old.messages if message.path in unread]
            self._drop(base, tool, old)
            all_compiled &= old.is_complete
            unread, sources = unread - old.read, sources[cores:]
        if unread and all_compiled:
            reason = Unreadable("no source includes it")
            self._drop(base, tool, Output(not_judged=dict.fromkeys(unread, reason)))

    def _drop_moved(self, base: Base) -> None:
        """Drops the messages that came along with code from another place."""
        sources = {
            tool: {
                path: base.sources(tool, path)
                for path in _by_path(self._found[tool].messages)
                if path
            }
            for tool in self._open()
        }
        calls = {}
        for tool, of_path in sources.items():
            if named := {source.path for found in of_path.values() for source in found}:
                is_wide = tool.traits.is_project_wide
                calls[tool] = (
                    earlier_paths(base, tool, self._calls[tool]) if is_wide else sorted(named)
                )
        for tool, old in outputs_on(base, self._outputs, calls).items():
            had, has = _by_path(old.messages), _by_path(self._found[tool].messages)
            for path, found in sources[tool].items():
                for source in found:
                    earlier = OldMessages(self._file(path), had[source.path], source)
                    has[path] = earlier.new_among(has[path])
            self._keep(tool, has.values(), old)
            self._runs.append((base, tool, old))

    def _drop_fixed(self, base: Base, twins: Mapping[tuple[Tool, str], OldMessages]) -> None:
        """Drops the messages on old lines that a fixer has rewritten since."""
        olds = {path: base.earlier_path(path) or path for _, path in twins}
        fixed: dict[str, bytes] = {}
        may_be_sorted: set[str] = set()
        for fixer in (one.fixer or one for one in self._calls):
            is_simple = fixer.traits.edits != "none" and fixer.traits.reach is Reach.FILE
            if paths := [old for path, old in olds.items() if is_simple and path in fixer.scope]:
                fixed |= outputs_on(base, self._outputs, {fixer: paths}, fixed)[fixer].rewritten
                may_be_sorted.update(() if fixer.traits.keeps_meaning else paths)
        for (tool, path), earlier in twins.items():
            has = _by_path(self._found[tool].messages)
            if olds[path] in fixed:
                has[path] = earlier.new_after_fix(has[path], fixed[olds[path]])
            if olds[path] in may_be_sorted and isinstance(language_of(path), Python):
                has[path] = earlier.new_after_sort(has[path])
            self._keep(tool, has.values(), Output())

    def _drop(self, base: Base, tool: Tool, old: Output) -> dict[str, OldMessages]:
        """Drops the problems that `old` has too. Returns the files' unpaired twins."""
        output = self._found[tool]
        for path, error in (*old.not_judged.items(), ("", old.error)):
            if isinstance(error, Unfinished):
                unfinished = Unfinished(f"on the base: {error}")
                if self._tree.entry(path):
                    output.not_judged[path] = unfinished
                else:
                    output.error = unfinished
        had, has = _by_path(old.messages), _by_path(output.messages)
        twins = {}
        for path, messages in has.items():
            earlier = base.history(tool, path) if path else ""
            if earlier is None or not (earlier in had or earlier in old.not_judged):
                continue
            file, then = (
                self._file(path),
                File(earlier, base.tree.content(earlier) if path else b""),
            )
            if isinstance(old.not_judged.get(earlier), Unreadable):
                has[path] = on_changed_lines(messages, file, then)  # the change repairs the file
                continue
            excuses = OldMessages(file, had[earlier], then)
            has[path] = excuses.new_among(messages)
            if path and excuses.has_twins(has[path]):
                twins[path] = excuses
        self._keep(tool, has.values(), old)
        return twins

    def _keep(self, tool: Tool, problems: Iterable[Sequence[Message]], old: Output) -> None:
        """Keeps only these problems, which were compared with `old`, in their order."""
        kept = {id(message) for messages in problems for message in messages}
        output = self._found[tool]
        output.messages = [m for m in output.messages if m.kind != "problem" or id(m) in kept]
        if old.fails:
            self._failed_before.add(tool)

    def _drop_lines(self, base: Base, tool: Tool, old: Output) -> None:
        """Drops the lines that the base printed too, but for those indented under a new problem."""
        output = self._found[tool]
        printed = {_words_of(one, one.path) for one in old.messages if one.kind == "line"}
        kept = set(map(id, output.messages))
        is_under_new = False
        for message in self._said[tool]:
            if message.kind != "line":
                is_under_new = id(message) in kept
                continue
            is_under_new = is_under_new and message.text[:1].isspace()
            earlier = base.earlier_path(message.path) or message.path
            if not is_under_new and _words_of(message, earlier) in printed:
                kept.discard(id(message))
        output.messages = [message for message in output.messages if id(message) in kept]

    def _keep_heads(self, tool: Tool) -> None:
        """Takes a problem for new again if a new line is indented under it."""
        output = self._found[tool]
        kept = set(map(id, output.messages))
        head = None
        for message in self._said[tool]:
            if message.kind != "line" or not message.text[:1].isspace():
                head = message if message.kind == "problem" else None
            elif head and id(message) in kept:
                kept.add(id(head))
        output.messages = [message for message in self._said[tool] if id(message) in kept]

    def _keep_verdict(self, tool: Tool, bases: Sequence[Base]) -> None:
        """Lets a hook whose output is not understood fail for any line, but warn only of yours."""
        output = self._found[tool]
        yours = set(map(id, self._on_your_lines(tool, bases)))
        others = [one for one in _problems(output.messages) if id(one) not in yours]
        dropped = {id(one) for one in others if one.level == "warning"}
        output.messages = [one for one in output.messages if id(one) not in dropped]
        if len(others) > len(dropped):
            key = (
                tool.name if re.fullmatch(r"[\w-]+", tool.name, re.ASCII) else json.dumps(tool.name)
            )
            self.notes.extend(
                (
                    f"{tool.name} fails for lines that this change did not touch. lintkit does "
                    "not know its output, so it gives the hook's own verdict. To let old problems "
                    "pass, add to lintkit.toml:",
                    f"[pre-commit.hooks.{key}]",
                    'old-problems = "pass"',
                )
            )

    def _keep_failing(self, tool: Tool) -> None:
        """Keeps a tool failing whose messages were only warnings on the base."""
        problems = _problems(self._said[tool])[:_MOST_LISTED]
        listed = "".join(f"\n{one.path}:{one.line}: {one.text}" for one in problems)
        self._found[tool].messages.append(Message(_PASSED_BEFORE + listed, kind="failure"))

    def _weigh_tightening(self, base: Base, tool: Tool, warns: bool) -> None:
        """Deals with the errors that new settings bring to lines which nobody touched."""
        output = self._found[tool]
        yours = set(map(id, self._on_your_lines(tool, [base])))
        suspects = [
            one
            for one in _problems(output.messages)
            if id(one) not in yours and one.level == "error"
            if base.differs(tool, one.path, base.earlier_path(one.path) or one.path)
        ]
        if suspects and not warns:
            self.notes.append(
                f"The new settings of {tool.name} find problems in lines that this change did not "
                'touch. To make those warnings, set `tightening = "warn"` in lintkit\'s config.'
            )
        elif suspects:
            paths = earlier_paths(base, tool, self._given(tool))
            old = with_new_settings(base, self._outputs, tool, paths, base.tree)
            before = output.messages
            self._drop(base, tool, old)
            self._drop_lines(base, tool, old)
            kept = set(map(id, output.messages))
            self._warned.update(map(id, before))
            output.messages = [
                one if id(one) in kept else replace(one, level="warning")
                for one in before
                if id(one) in kept or one.kind == "problem"
            ]

    def _on_your_lines(self, tool: Tool, bases: Sequence[Base]) -> list[Message]:
        """Picks the tool's problems that are on lines which no base has."""
        yours = []
        for path, messages in _by_path(self._found[tool].messages).items():
            for base in bases:
                if path and (old := base.earlier_path(path)):
                    then = File(old, base.tree.content(old))
                    messages = on_changed_lines(messages, self._file(path), then)
            yours += messages
        return yours

    def _file(self, path: str) -> File:
        return File(path, self._tree.content(path) if path else b"")


def _problems(messages: Iterable[Message]) -> list[Message]:
    return [message for message in messages if message.kind == "problem"]


def _by_path(messages: Iterable[Message]) -> dict[str, list[Message]]:
    by_path = collections.defaultdict(list)
    for problem in _problems(messages):
        by_path[problem.path].append(problem)
    return by_path


def _words_of(line: Message, earlier_path: str) -> frozenset[str]:
    """Gives the words of a line, with the name that its file had in the base."""
    return words(line.text.replace(line.path, earlier_path))
